package tests.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static lib.core.Failure.Fate.SPENT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.web.Rig.assertFailure;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Failure;
import lib.core.Handle;
import lib.host.EventStream;
import lib.host.Json;
import lib.web.AnswerReader;
import lib.web.ThreadEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Needs;

/** Frames to answers, without a browser: the recordings, and every silent failure. */
class WebStreamTest {
  private static final Handle BEST = new Handle("run");

  private static SiteRun run(Script script) {
    var params = Json.object("model_preference", "pplx_pro");
    return new SiteRun(new Json(Json.object("params", params)), null, script);
  }

  private static Json wire(Object frame) {
    return Json.parse(Json.bytes(frame));
  }

  private static Answer judge(ThreadEntry entry, Handle run) {
    return AnswerReader.of(entry, run, "https://example.org", List.of());
  }

  private static Answer answer(Script script, Handle run) {
    var entry = new ThreadEntry();
    entry.add(wire(run(script).last()));
    return judge(entry, run);
  }

  private static void assertFails(Script script, Failure.Kind kind, String words) {
    assertFailure(assertThrows(Failure.class, () -> answer(script, BEST)), kind, SPENT, words);
  }

  private static List<Json> frames(String name) throws IOException {
    var bytes = Files.readAllBytes(Needs.recording("web/sse/" + name));
    if (name.endsWith(".jsonl")) {
      return new String(bytes, UTF_8).lines().map(Json::parse).toList();
    }
    var frames = new ArrayList<Json>();
    var stream = new EventStream(data -> frames.add(Json.parseOrAbsent(data)));
    stream.feed(bytes, bytes.length);
    stream.end();
    return frames;
  }

  static Json recorded(String name) throws IOException {
    return Json.parse(Files.readAllBytes(Needs.recording("web/json/" + name)));
  }

  @ParameterizedTest
  @CsvSource({
    "search-complete-2026-08-04.sse,The capital of Australia is,10",
    "search-complete-2026-07-31.sse,The capital of Australia is,15",
    "legacy-text-2026-05-13.events.jsonl,This domain is for use,12"
  })
  void recordedPatchesBuildTheTextOfTheLastFrame(String name, String start, int sources)
      throws IOException {
    var entry = new ThreadEntry();
    var previews = new LinkedHashSet<String>();
    var patched = "";
    Json last = null;
    for (var frame : frames(name)) {
      if (!entry.isOver()) {
        patched = entry.text();
        previews.add(patched);
        last = frame;
      }
      entry.add(frame);
    }
    assertTrue(entry.isWhole());
    // One recording's last frame reorders the markers of its stream.
    assertEquals(entry.text().replaceAll("\\[\\d+]", ""), patched.replaceAll("\\[\\d+]", ""));
    assertTrue(previews.size() > 10, "the text streams");
    var answer = judge(entry, BEST);
    assertTrue(answer.text().startsWith(start));
    assertEquals(List.of(), answer.notes());
    var urls =
        last.get("blocks").items().stream()
            .flatMap(block -> block.get("web_result_block").get("web_results").items().stream())
            .map(result -> result.get("url").text())
            .toList();
    assertEquals(sources, urls.size());
    assertEquals(
        urls.stream().distinct().toList(), answer.citations().stream().map(Citation::url).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"search-truncated-2026-07-31.sse", "search-truncated-2026-08-04.sse"})
  void truncatedRecordingIsNeverAnAnswer(String name) throws IOException {
    var entry = new ThreadEntry();
    frames(name).forEach(entry::add);
    assertFalse(entry.text().isEmpty());
    assertFalse(entry.isOver());
  }

  @Test
  void recordedThreadsShowAModelSwapAndLapsedQuestions() throws IOException {
    var turn = recorded("thread-multiturn-2026-08-01.json").get("entries").items().getFirst();
    var swapped =
        judge(ThreadEntry.stored(turn), new Handle("run", Map.of("model", "experimental")));
    assertEquals(List.of("You asked for experimental, but turbo answered."), swapped.notes());

    var research = recorded("research-thread-resume-2026-07-31.json").get("entries").items();
    var run = new Handle("run", Map.of("model", "pplx_alpha", "mode", "research"));
    var report = judge(ThreadEntry.stored(research.getFirst()), run);
    assertTrue(report.text().startsWith("Since 2020, both Australia"));
    assertEquals(30, report.citations().size());
    assertEquals(1, report.notes().size());
    assertTrue(report.notes().getFirst().contains("Which policy areas"));
  }

  @Test
  void recordedClarifyingQuestionsShowAndLapse() throws IOException {
    var clarify = recorded("research-clarify-2026-08-01.json");
    var entry = new ThreadEntry();
    entry.add(wire(run(Script.answer("x")).frame(0)));
    entry.add(clarify.get("asked"));
    assertTrue(entry.activity().contains("has questions"));
    entry.add(clarify.get("released"));
    assertFalse(entry.activity().contains("has questions"));
  }

  @Test
  void anyShapeAndChunkingPreviewsAPrefixAndEndsOnlyOnTheLastFrame() {
    var random = new Random(4);
    var pieces = List.of("a", " ", "\n", "[1]", "😀", "\"", "\\", "~1/", "東");
    for (int round = 0; round < 200; round++) {
      var text =
          random
              .ints(1 + random.nextInt(40), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining("", "x", ""));
      var shape = Script.Shape.values()[round % 5];
      var run = run(Script.answer(text).shape(shape).chunks(1 + random.nextInt(9)));
      var entry = new ThreadEntry();
      for (int i = 0; i < run.frameCount() - 1; i++) {
        entry.add(wire(run.frame(i)));
        assertTrue(text.startsWith(entry.text()), shape + " " + text);
        assertFalse(entry.isOver());
      }
      assertEquals(text, entry.text());
      entry.add(wire(run.last()));
      assertTrue(entry.isWhole());
      assertEquals(text, entry.text().replace(SiteRun.COVER_NOTE + "\n\n", ""));
      assertEquals(2, judge(entry, BEST).citations().size());
    }
  }

  @Test
  void afterALostFrameOnlyAFullLastFrameIsTrusted() {
    var run = run(Script.answer("One two three four"));
    for (var last : List.of(run.last(), Json.object("final_sse_message", true))) {
      var entry = new ThreadEntry();
      Stream.of(run.frame(0), run.frame(1), run.frame(3), last).forEach(f -> entry.add(wire(f)));
      assertTrue(entry.isOver());
      assertEquals(last.containsKey("blocks"), entry.isWhole());
    }
  }

  @Test
  void sourcesOfEarlierFramesDoNotSurviveTheLast() {
    var entry = new ThreadEntry();
    entry.add(wire(run(Script.answer("x")).frame(0)));
    entry.add(wire(run(Script.answer("Claim.[1]").sources()).last()));
    assertEquals(List.of(), judge(entry, BEST).citations());
    assertEquals(List.of("Perplexity gave no source for [1]."), judge(entry, BEST).notes());
  }

  @Test
  void markersFollowTheirSourcePastOneWithoutAnAddress() {
    var script =
        Script.answer("A[1] B[2] C[3]")
            .sources("", "https://example.org/b", "https://example.org/b");
    var answer = answer(script, BEST);
    assertEquals("A[1] B[2] C[3]", answer.text());
    assertEquals(List.of(2, 3), answer.citations().stream().map(Citation::index).toList());
  }

  @Test
  void failuresDressedAsAnswersAreErrors() {
    var setup = Failure.Kind.SETUP;
    var failed = Failure.Kind.FAILED;
    assertFails(Script.answer("Hi").upsell("logged_out_thread_sign_in", "LOGIN"), setup, "expired");
    assertFails(
        Script.answer("Sign up and repeat your request.").upsell("fraud_authwall_upsell", "LOGIN"),
        setup,
        "sign-up wall");
    assertFails(Script.answer("").upsell("advanced_models_quota_low", "X"), failed, "used up");
    assertFails(
        Script.answer("").last("status", "failed").last("error_code", "FREE_TIER_RATE_LIMITED"),
        failed,
        "FREE_TIER_RATE_LIMITED");
    assertFails(
        Script.answer("Half").last("status", "FAILED").last("text", "Error in \u001bprocessing."),
        failed,
        "Error in processing.");
    assertFails(Script.answer("Moved").last("blocks", List.of()), failed, "no answer that pplx");
  }

  @Test
  void doubtfulAnswersCarryANote() {
    var stopped = Script.answer("Half[1]").last("text_completed", false);
    assertTrue(answer(stopped, BEST).notes().getFirst().contains("incomplete"));
    var create = new Handle("run", Map.of("mode", "create", "model", "pplx_beta"));
    assertEquals(
        "You asked for create mode, but Perplexity ran search.",
        answer(Script.answer("A[1]"), create).notes().getLast());
    var best = Script.answer("A[1]").last("display_model", "turbo");
    assertEquals(List.of(), answer(best, BEST).notes());
    assertEquals(
        List.of("Perplexity gave no sources for this answer."),
        answer(Script.answer("A").sources(), BEST).notes());
  }
}
