package tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Citation;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Question;
import lib.core.StopSignal;
import lib.store.Runs;
import org.junit.jupiter.api.Test;

/** What every backend must do, each against its own stand-in. */
public abstract class BackendContract {
  /** The backend under test, ready to answer. The same one throughout a test. */
  protected abstract Backend backend();

  /** Has the stand-in give this next answer, in which {@code [n]} means the n-th URL. */
  protected abstract void willAnswer(String text, List<String> urls);

  /** Has the stand-in take the next question and then work on it without end. */
  protected abstract void willStall();

  /** How many questions have reached the stand-in during this test. */
  protected abstract int questionsReceived();

  /** Whether the stand-in saw that the stalled run was stopped. */
  protected abstract boolean wasStopped();

  /** False only where the service has no known way to stop a run. */
  protected boolean canStop() {
    return true;
  }

  private Answer ask(String text, Events events) {
    var question = Question.of(text);
    backend().check(question);
    return backend().ask(question, events, new StopSignal());
  }

  @Test
  void everyMarkerMeansItsSourceAndCodeIsUntouched() {
    willAnswer(
        "Naïve 東京 😀 first.[2] Then `a[1]` second.[1]",
        List.of("https://example.org/a", "https://example.org/b"));
    var streamed = new StringBuffer();
    var answer =
        ask(
            "what about 東京?",
            new Events() {
              @Override
              public void text(String more) {
                streamed.append(more);
              }
            });
    assertEquals("Naïve 東京 😀 first.[2] Then `a[1]` second.[1]", answer.text());
    assertTrue(answer.text().startsWith(streamed.toString()));
    assertEquals(List.of(1, 2), answer.citations().stream().map(Citation::index).toList());
    assertEquals(
        List.of("https://example.org/a", "https://example.org/b"),
        answer.citations().stream().map(Citation::url).toList());
    assertEquals(backend().name(), answer.backend());
    assertFalse(answer.model().isBlank());
    assertTrue(Runs.isId(answer.id()));
    assertEquals(1, questionsReceived());
  }

  @Test
  void markerWithoutSourceGetsNote() {
    willAnswer("Known.[1] Unknown.[7]", List.of("https://example.org/a"));
    var answer = ask("which is known?", Events.NONE);
    assertEquals(1, answer.citations().size());
    assertTrue(answer.notes().toString().contains("[7]"), answer::toString);
  }

  @Test
  void secondQuestionNeverGetsTheFirstAnswer() {
    willAnswer("The first answer.[1]", List.of("https://example.org/a"));
    var first = ask("the first question", Events.NONE);
    willAnswer("The second answer.[1]", List.of("https://example.org/b"));
    var second = ask("the second question", Events.NONE);
    assertEquals("The second answer.[1]", second.text());
    assertEquals("https://example.org/b", second.citations().getFirst().url());
    assertNotEquals(first.id(), second.id());
  }

  @Test
  void cancelEndsTheWaitAndTheRun() throws Exception {
    willStall();
    var stop = new StopSignal();
    var asking =
        new FutureTask<>(() ->
            assertThrows(
                Failure.class, () -> backend().ask(Question.of("a slow one"), Events.NONE, stop)));
    Thread.ofVirtual().start(asking);
    Await.until("the question arrives", () -> questionsReceived() == 1);
    stop.cancel();
    assertEquals(Failure.Kind.INTERRUPTED, asking.get(30, TimeUnit.SECONDS).kind());
    if (canStop()) {
      Await.until("the run is stopped", this::wasStopped);
    }
    assertEquals(1, questionsReceived());
  }

  @Test
  void whatItLacksIsRefusedBeforeAnythingIsSent() {
    var refused = new ArrayList<Question.Builder>();
    EnumSet.complementOf(EnumSet.copyOf(backend().modes()))
        .forEach(mode -> refused.add(Question.builder("q").mode(mode)));
    // No backend has both of these, so each has something to refuse.
    refused.add(Question.builder("q").incognito(true).system("Be brief."));
    for (var question : refused) {
      var failure = assertThrows(Failure.class, () -> backend().check(question.build()));
      assertEquals(Failure.Kind.USAGE, failure.kind());
    }
    assertEquals(0, questionsReceived());
  }

  @Test
  void tellsAboutItselfWithoutAsking() {
    assertTrue(backend().status().keySet().containsAll(List.of("mode", "model")));
    assertFalse(backend().models().isEmpty());
    assertFalse(backend().diagnose().isEmpty());
    assertTrue(backend().describe(Question.of("a dry run")).contains("a dry run"));
    assertEquals(0, questionsReceived());
  }
}
