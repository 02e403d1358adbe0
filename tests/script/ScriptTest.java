package tests.script;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import lib.client.Route;
import lib.core.Failure;
import lib.core.Question;
import lib.host.Json;
import lib.script.Pplx;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.support.Await;
import tests.support.Child;
import tests.support.Needs;
import tests.support.PlainJbang;
import tests.support.WithApi;
import tests.web.Rig;
import tests.web.StandInSite;

/** The class for scripts, the examples and plugins; the last two through the real JBang. */
class ScriptTest extends WithApi {
  private static final Path ROOT = Needs.checkout();

  /** A script in a JVM of its own, compiled by Java itself, which is quicker than JBang. */
  private Child example(String name, String... arguments) {
    var command = new ArrayList<>(pplx.command(""));
    command.set(command.size() - 1, ROOT.resolve("examples/" + name).toString());
    command.addAll(List.of(arguments));
    return new Child(pplx.builder(command));
  }

  @Test
  void asksStreamsFollowsUpAndSearches() {
    // Deltas that arrive together are passed on as one.
    api.next(Script.standard().with(played -> played.pace = Duration.ofMillis(200)));
    try (var script = new Pplx(pplx.host(), Route.DEFAULT)) {
      var pieces = new ArrayList<String>();
      var answer = script.stream("jdk?", pieces::add);
      assertTrue(pieces.size() > 1);
      assertEquals(answer.text(), String.join("", pieces));
      assertEquals(answer, script.collect(answer.id()));
      script.followUp(answer, "and?");
      assertEquals(answer.id(), api.sent().get("previous_response_id").text());
      assertFalse(script.search("jdk").isEmpty());
    }
    pplx.run("history").ok().prints("jdk?");
  }

  @Test
  void rewrittenAnswerFollowsWhatWasStreamed() {
    api.next(new Script("Right.").with(script -> script.streamed = "Wrong."));
    var shown = new StringBuilder();
    try (var script = new Pplx(pplx.host(), Route.to("api"))) {
      script.stream("jdk?", shown::append);
    }
    assertEquals("Wrong.\n\n---\n\nRight.", shown.toString());
  }

  @Test
  void builderTakesRecencyDomainsAndFilesAsTheFlagsDo() {
    var first = pplx.write("first.md", "\uFEFFOne note.");
    var second = pplx.write("second.txt", "Another.");
    pplx.run(
            "jdk?",
            "--recency",
            "1w",
            "--domain",
            "openjdk.org",
            "--domain",
            "inside.java",
            "-f",
            "first.md",
            "-f",
            "second.txt")
        .ok();
    var byFlags = Json.write(api.sent());
    var question = Question.builder("jdk?").recency("week").domains("openjdk.org", "inside.java");
    try (var script = new Pplx(pplx.host(), Route.DEFAULT)) {
      script.ask(question.file(first).file(second.toString()).build());
    }
    assertEquals(2, api.posts().size());
    assertEquals(byFlags, Json.write(api.sent()));
    assertThrows(Failure.class, () -> question.file(pplx.root.resolve("missing")));
  }

  @Test
  void budgetHoldsForScripts() {
    pplx.run("config", "set", "daily-budget", "0.001").ok();
    try (var script = new Pplx(pplx.host(), Route.DEFAULT)) {
      assertThrows(Failure.class, () -> script.ask("jdk?"));
      assertThrows(Failure.class, () -> script.search("jdk"));
    }
    assertEquals(List.of(), api.posts());
  }

  /** Starts a question, and ends when its standard input does. */
  static final class StartsAndLeaves {
    static void main() throws IOException {
      try (var script = new Pplx("api")) {
        script.start(Question.of("left going"));
        System.in.read();
      }
      IO.println("leaving");
    }
  }

  @Test
  void scriptThatEndsBeforeItsRunIsNamedStillSavesTheId() {
    var command = new ArrayList<>(pplx.command(""));
    command.set(command.size() - 1, StartsAndLeaves.class.getName());
    var started = new CompletableFuture<Child>();
    api.fail(
        "POST",
        1,
        exchange -> {
          var child = started.get().input("");
          Await.until("the script ends", () -> child.out().contains("leaving"));
          child.process.waitFor(Duration.ofMillis(300));
          api.route(exchange);
        });
    started.complete(new Child(pplx.builder(command)));
    started.join().finish().ok();
    pplx.run("history").ok().prints("left going");
  }

  @Test
  void scriptOnTheWebEndsByItselfAndLeavesNoBrowser() {
    try (var site = new StandInSite()) {
      site.signIn(pplx).next(tests.web.Script.answer("From the web."));
      example("ask.java", "jdk?").finish().ok().prints("From the web.");
      Rig.awaitNoProcesses(pplx.home());
    }
  }

  @Test
  void theDiggingExampleAsksWhatEachAnswerLeavesOpen() {
    List.of("First.", "Why so?[1]", "Second.", "NONE")
        .forEach(text -> api.next(new Script(text, "https://example.org/a")));
    example("dig.java", "What?")
        .finish()
        .ok()
        .prints("## What?\n\nFirst.", "## Why so?\n\nSecond.");
    assertEquals(4, api.posts().size());
    assertTrue(api.posts().get(2).json().get("previous_response_id").isPresent());
  }

  @Test
  void templateMakesAPluginThatAsks() {
    PlainJbang.lendCaches(pplx);
    var init =
        List.of(
            ROOT.resolve("jbang").toString(),
            "init",
            "--offline",
            "-t",
            "script@" + ROOT.resolve("jbang-catalog.json"),
            "-Dpplx=" + ROOT,
            pplx.home().resolve("plugins/mine.java").toString());
    new Child(pplx.builder(init)).finish().ok();
    api.next(new Script("From a plugin.[1]", "https://example.org/a"));
    pplx.start("mine", "jdk?")
        .finish()
        .ok()
        .prints("From a plugin.[1]", "Sources:", "https://example.org/a");
  }

  @Test
  void exampleFillsRecords() {
    api.next(
        new Script(
            "{\"releases\": [{\"version\": \"25\", \"date\": \"2025-09-16\"}]}",
            "https://example.org/a"));
    assertEquals("25\t2025-09-16\n", example("releases.java", "the JDK").finish().ok().out());
    assertTrue(Json.write(api.sent()).contains("\"year\""));
  }

  @Test
  void templateAndExamplesSetTheOptionsThatASubProjectCannotPassOn() throws IOException {
    var needed = new ArrayList<String>();
    for (var index : List.of("lib/api/package-info.java", "lib/script/package-info.java")) {
      Files.readAllLines(ROOT.resolve(index)).stream()
          .filter(line -> line.startsWith("//JAVA_OPTIONS "))
          .forEach(line -> Stream.of(line.split(" ")).skip(1).forEach(needed::add));
    }
    assertFalse(needed.isEmpty());
    try (var scripts =
        Stream.concat(
            Files.list(ROOT.resolve("examples")), Files.list(ROOT.resolve("templates")))) {
      for (var script : scripts.toList()) {
        assertTrue(needed.stream().allMatch(Files.readString(script)::contains), script::toString);
      }
    }
  }

  @Test
  void pluginGetsItsArgumentsInputAndExitCodeUnchanged() throws IOException {
    PlainJbang.lendCaches(pplx);
    pplx.write("words", "a file's words");
    pplx.write(
        "state/plugins/echo.java",
        """
        //JAVA 25+
        void main(String[] words) {
          IO.print(List.of(words) + IO.readln());
          System.exit(7);
        }
        """);
    var words =
        List.of(
            "@words", "--help", "it's $HOME", "%" + api.url(), "a%{" + api.url() + "}", "東京", "");
    var command = Stream.concat(Stream.of("echo"), words.stream()).toArray(String[]::new);
    assertEquals(words + "in", pplx.startWithInput(command).input("in\n").finish().expect(7).out());
    assertEquals(List.of(), api.requests());
  }

  @Test
  void pluginNeverComesFromHereNorReplacesACommand() {
    for (var file : List.of("here.java", "plugins/here.java", "state/plugins/version.java")) {
      pplx.write(file, "not Java");
    }
    pplx.run("version").ok().prints("pplx version");
    pplx.run("here").ok();
    pplx.run("../../here").ok();
    pplx.write("state/plugins/here.java", "not Java");
    pplx.run("--", "here").ok();
    assertEquals(3, api.posts().size());
  }
}
