package tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Needs;

/** Agent mode beside the real git, which must never ignore a file that agent mode shows. */
class GitIgnoreTest {
  private static final int CASES = Integer.getInteger("cases", 150);
  private static final String FILES =
      "x.c Y.o #z ab é [ a/x.c a/é.c a/b/x.c a/b/y.o a/b/a a/b\\ b/a/Y.o b/x.c b/b ba/b/ab";
  private static final String PARTS =
      "a a b b A * * ** ** *** ? ?? .c .o x. [xy] [!a] [^A] [A-Z] [a/] []a] \\# # \\ \\a \\/ [ é"
          + " [é] [[:lower:]] [[:upper:]] [[:odd:]] / / / / /";

  private Project project;
  private String git;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    git = Needs.program("git").toString();
    project = new Project(folder);
    project.env.put("PATH", System.getenv("PATH"));
    project.real(git, "init", "-q");
  }

  private List<String> shown(String folder) {
    var found = project.run("find " + folder + " -type f");
    return found.replace("[no output]", "").lines().sorted().toList();
  }

  private List<String> notIgnored() {
    var listed = project.real(git, "ls-files", "-z", "-o", "--exclude-standard");
    return Stream.of(listed.split("\0")).sorted().toList();
  }

  /** Each case is a folder of its own, so that one run of git judges them all. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void randomRulesHideWhatGitHides(boolean anyCase) {
    project.real(git, "config", "core.ignoreCase", anyCase ? "yes" : "no");
    var random = new Random(anyCase ? 6 : 7);
    var rules = new ArrayList<String>();
    for (int i = 0; i < CASES; i++) {
      for (var name : FILES.split(" ")) {
        project.with(i + "/" + name, "");
      }
      var outer = (random.nextInt(3) == 0 ? "*\n!*/\n" : "") + rules(random);
      var inner = rules(random);
      project.with(i + "/.gitignore", outer).with(i + "/a/.gitignore", inner);
      rules.add(outer + "--- a:\n" + inner);
    }
    var all = notIgnored();
    for (int i = 0; i < CASES; i++) {
      var folder = i + "/";
      var expected = all.stream().filter(path -> path.startsWith(folder)).toList();
      var shown = shown(folder);
      assertTrue(expected.containsAll(shown), rules.get(i) + expected + shown);
      // Versions of git differ on a ** inside a name, so there more may be hidden.
      if (!rules.get(i).matches("(?s).*[^/*\n!]\\*\\*.*")) {
        assertEquals(expected, shown, rules.get(i));
      }
    }
  }

  private static String rules(Random random) {
    var parts = PARTS.split(" ");
    var rules = new StringBuilder();
    for (int n = random.nextInt(6); n > 0; n--) {
      rules.append(List.of("", "", "!", "/").get(random.nextInt(4)));
      for (int length = random.nextInt(4); length >= 0; length--) {
        rules.append(parts[random.nextInt(parts.length)]);
      }
      rules.append(List.of("\n", "\n", "\r\n", "/\n", " \n").get(random.nextInt(5)));
    }
    return rules.toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a**/x", "a\\/b/x", "[a/]/b/x", "a/??/x\na/b", "x\n!x\\", "x\n#\r!x"})
  void oddRulesShowNothingThatGitIgnores(String rules) {
    project.with(".gitignore", rules + "\n").with("a/b/x", "").with("a/é/x", "");
    assertTrue(notIgnored().containsAll(shown(".")), rules);
    assertFalse(shown(".").contains("a/b/x"), rules);
  }

  @Test
  void anIncludeCountsOnlyWhereGitAppliesIt() {
    project
        .with(
            "../.gitconfig",
            "[core]\nexcludesFile = ~/mine\n[includeIf \"gitdir:~/work/\"]\npath = work.conf\n")
        .with("../work.conf", "[core]\nexcludesFile = ~/theirs\n")
        .with("../mine", "diary.md\n")
        .with("../theirs", "plan.md\n!diary.md\n")
        .with("diary.md", "")
        .with("plan.md", "")
        .with("open.md", "");
    assertEquals(List.of("open.md", "plan.md"), shown("."));
    assertEquals(notIgnored(), shown("."));
    project.env.remove("PATH");
    assertEquals(List.of("open.md"), shown("."), "without git, every file that is named counts");
  }

  @Test
  void aToolsPathIsNoInclude() {
    project
        .with("../.gitconfig", "[mergetool \"x\"]\n  path = ~/tool\n")
        .with("../tool", "\0".repeat(2 << 20))
        .with("open", "");
    assertEquals(List.of("open"), shown("."));
    project.env.remove("PATH");
    assertEquals(List.of("open"), shown("."));
  }

  @Test
  void nothingThatTheRepositoryNamesIsRun() {
    for (var key : List.of("core.fsmonitor", "core.pager", "pager.config")) {
      project.real(git, "config", key, "touch ran");
    }
    assertEquals(List.of("open"), project.with("open", "").run("ls").lines().toList());
    assertFalse(Files.exists(project.root.resolve("ran")));
  }

  @Test
  void aRepositoryInsideKeepsItsOwnRules() {
    project.real(git, "init", "-q", "inner");
    project
        .with("../.config/git/ignore", "diary.md\n")
        .with(".gitignore", "!diary.md\n*.log\n")
        .with("inner/.gitignore", "!*.log\n")
        .with("inner/diary.md", "")
        .with("inner/a.log", "");
    assertEquals(List.of("inner/.gitignore"), shown("inner"));
  }

  @Test
  void aLinkedGitignoreCannotBringAFileBack() throws IOException {
    project.with(".gitignore", "*.log\n").with("rules", "!*.log\n").with("a/b.log", "");
    project.link("a/.gitignore", "../rules");
    assertEquals(notIgnored(), shown("."));
  }
}
