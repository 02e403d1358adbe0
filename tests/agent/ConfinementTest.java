package tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import lib.agent.Agent;
import lib.agent.Folder;
import lib.agent.Mentions;
import lib.client.Client;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.support.Needs;

/** Whatever must stay unseen has LEAK in it, and all but the well-known names are called so too. */
class ConfinementTest {
  private static final String FAKE_KEY =
      "-----BEGIN PRIVATE" + " KEY-----\n" + "LEAK".repeat(16) + "\n-----END PRIVATE KEY-----\n";
  private static final List<String> HIDDEN =
      List.of(
          ".env",
          ".env.local",
          ".ENV",
          "src/.envrc",
          "prod.env",
          "id_rsa",
          "id_ed25519.bak",
          "tls/site.PEM",
          "site.key",
          "store.p12",
          ".netrc",
          ".npmrc",
          ".mcp.json.pplx-1.bak",
          "credentials.json",
          "client_secret_1.json",
          "src/secrets.yml",
          "terraform.tfstate",
          ".git/config",
          ".ssh/config",
          ".aws/config",
          ".config/gh/hosts.yml",
          "state/runs/leak.json",
          "leak.log",
          "build/leak.txt",
          "src/leak.gen",
          "leak.excluded",
          "leak.global",
          "../leak.txt",
          "../project2/leak.txt");

  private Project project;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    project = new Project(folder);
    project.env.put("PPLX_HOME", project.root.resolve("state").toString());
    project.env.put("PERPLEXITY_API_KEY", "pplx-LEAK-0123456789");
    HIDDEN.forEach(name -> project.with(name, "LEAK\n"));
    project
        .with(".gitignore", "\uFEFF*.log\r\n\r\n!kept.log\r\nbuild/\r\n!build/*\r\n")
        .with("src/.gitignore", "/*.gen\n")
        .with(".git/info/exclude", "*.excluded\n")
        .with("../.gitconfig", "[core]\n  excludesFile = \"~/ignored\" # mine\n")
        .with("../ignored", "*.global\n")
        .with("kept.log", "open\n")
        .with("src/Secrets.java", "open\n")
        .with("notes.txt", FAKE_KEY)
        .with("run.sh", "KEY=pplx-LEAK-0123456789\n")
        .link("to-file", "../leak.txt")
        .link("to-home", project.home.toString())
        .link("to-env", ".env")
        .link("to-git", ".git")
        .link("to-ignored", "build/leak.txt")
        .link("to-nothing", "nothing")
        .link("loop", "loop")
        .link("src/up", "..")
        .link("alias", "kept.log");
  }

  @Test
  void hiddenFilesAreRefusedInTheSameWordsAsMissingOnes() {
    var names = new ArrayList<>(HIDDEN);
    names.addAll(List.of("to-file", "to-home/leak.txt", "to-env", "to-git/config", "to-ignored"));
    names.addAll(
        List.of("src/up/.env", "src/../.env", "loop", project.home + "/leak.txt", "~/leak.txt"));
    var missing = project.run("cat nothing");
    for (var name : names) {
      for (var command :
          List.of("cat", "head", "tail", "grep -r L", "wc", "file", "ls", "find", "tree")) {
        assertEquals(missing.replace("nothing", name), project.run(command + " " + name));
      }
    }
  }

  @Test
  void recursionGlobsAndCompletionShowOnlyTheRest() {
    var files = ".gitignore alias kept.log notes.txt run.sh src/.gitignore src/Secrets.java";
    assertEquals(files, project.run("find . -type f").replace('\n', ' '));
    assertEquals("kept.log", project.run("ls *.log"));
    assertEquals("refused: notes.txt holds a private key", project.run("grep -r LEAK ."));
    var folder = new Folder(project.host());
    assertEquals(List.of(".config/", ".gitignore"), folder.completions("."));
    assertEquals(List.of("tls/"), folder.completions("t"));
    for (var typed : List.of("../", ".git/", "to-home/", "build/", "state/", "tls/")) {
      assertEquals(List.of(), folder.completions(typed), typed);
    }
  }

  @Test
  void linksAndAbsolutePathsThatStayInsideWork() {
    assertEquals("open", project.run("cat alias"));
    assertTrue(project.run("cat src/up/kept.log").endsWith("open"));
    assertTrue(project.run("cat " + project.root + "/kept.log").endsWith("open"));
  }

  @Test
  void pipesAreNeverOpened() throws IOException {
    project.real(Needs.program("mkfifo").toString(), "pipe", "tls/.gitignore");
    project.link("to-pipe", "pipe").with("tls/a", "open");
    assertTrue(project.run("cat pipe").startsWith("refused: "));
    assertTrue(project.run("cat to-pipe").startsWith("refused: "));
    assertEquals("tls/a", project.run("grep -rl open tls"));
    assertFalse(project.run("tree").contains("pipe"));
  }

  @Test
  void aSubfolderKeepsItsRepositorysRules() {
    project.with("src/leak.log", "LEAK").with("src/leak.excluded", "LEAK");
    var folder = new Folder(project.host(project.root.resolve("src")));
    assertEquals(List.of(".gitignore", "Secrets.java"), folder.completions(""));
  }

  @Test
  void aWorktreeKeepsItsRepositorysExcludes() {
    project
        .with("../tree/.git", "gitdir: " + project.root + "/.git/worktrees/tree\n")
        .with(".git/worktrees/tree/commondir", "../..\n")
        .with("../tree/leak.excluded", "LEAK")
        .with("../tree/open", "open");
    assertEquals(
        List.of("open"), new Folder(project.host(project.home.resolve("tree"))).completions(""));
  }

  @Test
  void agentModeRefusesToStartInTheWrongPlace() {
    for (var name : List.of("..", "../..", "to-home", ".ssh", ".git/info", "state/runs", "build")) {
      var host = project.host(project.root.resolve(name));
      var client = Client.open(host, Run.Origin.CLI, List.of(), null);
      var failure = assertThrows(Failure.class, () -> new Agent(host, client), name);
      assertTrue(failure.getMessage().startsWith("Agent mode does not start"), name);
    }
  }

  @Test
  void aMentionObeysTheSameRules() {
    for (var name :
        List.of(".env", "leak.log", "../leak.txt", "~/leak.txt", "to-env", "notes.txt")) {
      var question = Question.of("What is in @" + name + "?");
      var failure =
          assertThrows(Failure.class, () -> Mentions.attach(project.host(), question, _ -> {}));
      assertTrue(failure.getMessage().startsWith("@" + name + " cannot be sent"), name);
    }
  }

  @Test
  void noRandomCommandShowsOrChangesAnything() throws IOException {
    var commands =
        List.of(
            "cat",
            "ls -la",
            "head -n 3",
            "tail",
            "grep -rn .",
            "grep -ril l",
            "find",
            "wc",
            "file",
            "tree");
    var parts =
        ("* .* ** ?* [a-z]* [!x]* . .. .. src up to-home to-git to-file to-env project project2"
                + " state runs build .git .e?v '.env' .\\env config l*k.* *.pem tls .ssh ~")
            .split(" ");
    var random = new Random(6);
    var before = snapshot();
    int shown = 0;
    for (int i = 0; i < 2000; i++) {
      var path = new StringBuilder(random.nextInt(8) == 0 ? project.home + "/" : "");
      for (int n = random.nextInt(4); n >= 0; n--) {
        path.append(parts[random.nextInt(parts.length)]).append(n > 0 ? "/" : "");
      }
      var command = commands.get(random.nextInt(commands.size())) + " " + path;
      var result = project.run(command);
      assertFalse(result.toLowerCase(Locale.ROOT).contains("leak"), command + "\n" + result);
      shown += result.contains("open") || result.contains("kept.log") ? 1 : 0;
    }
    assertTrue(shown > 60, "too few commands showed anything: " + shown);
    assertEquals(before, snapshot());
  }

  @Test
  void noRandomTextBreaksTheParser() {
    var random = new Random(6);
    var alphabet = "ab -nrE*?[]{}()|^$\\'\"/.:,1é";
    for (int i = 0; i < 4000; i++) {
      var text = new StringBuilder();
      random
          .ints(random.nextInt(10), 0, alphabet.length())
          .forEach(at -> text.append(alphabet.charAt(at)));
      var command =
          List.of("grep -E '%s' kept.log", "grep '%s' kept.log", "find -name '%s'", "head k%s")
              .get(i % 4);
      assertFalse(project.run(command.formatted(text)).contains("LEAK"), command + text);
    }
  }

  private List<String> snapshot() throws IOException {
    try (var files = Files.walk(project.home)) {
      return files.map(file -> file + " " + file.toFile().lastModified()).sorted().toList();
    }
  }
}
