package tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import lib.store.Ledger;
import lib.store.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.Await;
import tests.support.Child;
import tests.support.Result;
import tests.support.WithApi;

/** What only a real process shows: signals, pipes and locales. */
class ProcessTest extends WithApi {
  private String awaitSaved() {
    var runs = new Runs(pplx.home());
    Await.until("the run is saved", () -> runs.recent(_ -> {}).findAny().isPresent());
    return runs.recent(_ -> {}).findAny().orElseThrow().id();
  }

  private Result shell(String before, String after, String... arguments) {
    var command =
        new ArrayList<>(
            List.of("bash", "-c", "set -o pipefail; " + before + " \"$@\" " + after, "bash"));
    command.addAll(pplx.command("pplx", arguments));
    return new Child(pplx.builder(command)).finish();
  }

  @Test
  void interruptCancelsTheRun() throws Exception {
    api.next(Script.standard().held());
    var child = pplx.start("q");
    var id = awaitSaved();
    child.signal("INT").finish().expect(130).says("cancelled");
    assertEquals(List.of(id), api.cancelled());
  }

  @Test
  void interruptOnlyEndsTheWaitForResearch() throws Exception {
    api.next(Script.standard().held());
    var child = pplx.start("research", "run", "q");
    var id = awaitSaved();
    child.signal("INT").finish().expect(130).says("research get " + id);
    assertEquals(List.of(), api.cancelled());
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL", "TERM"})
  void killedQuestionIsFoundAgain(String signal) throws Exception {
    var script = api.next(Script.standard().held());
    var child = pplx.start("--mode", "research", "q");
    var id = awaitSaved();
    child.signal(signal).finish();
    script.release();
    pplx.run("research", "list").ok().prints(id);
    pplx.run("history", "show", id).ok().prints(script.text);
    assertEquals(1, api.posts().size());
    pplx.run("usage").ok().prints("$0.00101  1 request\n");
  }

  @Test
  void withoutWordsStdinIsTheQuestion() {
    pplx.start("q").finish().ok().prints("MCP is");
    shell("", "</dev/null").expect(2);
    shell("(sleep 1; echo late) |", "").ok();
    assertEquals("late", api.sent().get("input").text());
  }

  @Test
  void textReachesAPipeBeforeTheAnswerEnds() {
    api.next(
        new Script("First words. " + "x".repeat(10_000))
            .with(script -> script.pace = Duration.ofSeconds(1)));
    try (var child = pplx.start("q")) {
      Await.until("the first words show", () -> child.out().contains("First words"));
      assertTrue(child.process.isAlive());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"de", "tr"})
  void localeChangesNothing(String language) throws IOException {
    pplx.env.put("LANG", "C");
    pplx.jvmOptions.add("-Duser.language=" + language);
    api.otherwise = request -> new Script(request.get("input").text());
    pplx.startWithInput(
            "--backend",
            "API",
            "--sources",
            "FINANCE",
            "--country",
            "it",
            "--date-from",
            "2026-01-02")
        .input("naïve 東京 😀")
        .finish()
        .ok()
        .prints("naïve 東京 😀")
        .says("$0.00101");
  }

  @Test
  void closedPipeIsQuietAndTheAnswerIsSaved() {
    api.next(new Script("line\n\n".repeat(50_000)).with(script -> script.deltaChars = 5000));
    assertEquals("line\n", shell("", "| head -1", "q").ok().out());
    assertEquals(
        300_000, pplx.run("history", "show", "--json").ok().json().get("answer").text().length());
  }

  @Test
  void fullDiskUnderStdoutIsAnError() {
    assumeTrue(Files.exists(Path.of("/dev/full")), "needs /dev/full");
    shell("", ">/dev/full", "q").expect(2).says("could not be written");
  }

  @Test
  void sixteenWritersSomeKilledLoseNoFinishedRunAndNoCost() throws Exception {
    pplx.run("config", "set", "daily-budget", "1").ok();
    var children = IntStream.range(0, 16).mapToObj(i -> pplx.start("--json", "q" + i)).toList();
    for (int i = 0; i < 4; i++) {
      int seen = 2 * i + 1;
      Await.until("more have asked", () -> api.posts().size() >= seen);
      children.get(i).process.toHandle().destroyForcibly();
    }
    var finished =
        children.stream().map(Child::finish).filter(result -> result.exitCode() == 0).toList();
    assertTrue(finished.size() >= 12);
    for (var result : finished) {
      var shown = pplx.run("history", "show", "--json", result.json().get("id").text()).ok().json();
      result.json().fields().forEach((key, value) -> assertEquals(value, shown.get(key)));
    }
    assertFalse(pplx.run("history").ok().err().contains("damaged"));
    assertTrue(
        new Ledger(pplx.home()).days().stream().mapToInt(Ledger.Day::requests).sum()
            >= api.posts().size());
  }
}
