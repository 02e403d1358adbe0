package tests.desktop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import lib.core.Conversation;
import lib.core.Events;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Question;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.desktop.AppTimeouts;
import lib.desktop.DesktopBackend;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.desktop.StandInApp.Fault;
import tests.support.Sandbox;

/** No answer is cut. The waits are those that users get, on a clock that only pauses move. */
class AnswerEndTest {
  private static final Duration PAUSE = Duration.ofSeconds(5);
  private static final String TEXT =
      "Water boils sooner uphill.[1] The air is thinner there.\n\nSo cook for longer.[1]";
  private static final String CODE =
      "Run this:\n\n```java\nSystem.out.println(everythingThatMatters)\n```\n\nThen read it.[1]";

  private final List<String> previews = new ArrayList<>();
  private Sandbox sandbox;
  private StandInApp app;
  private Handle handle;
  private AppTimeouts timeouts = AppTimeouts.USUAL;

  @BeforeEach
  void start(@TempDir Path folder) {
    sandbox = new Sandbox(folder);
    sandbox.ticker = new PausedTime();
  }

  @AfterEach
  void stop() throws IOException {
    app.close();
    assertEquals(AppContract.USERS_CLIPBOARD, app.clipboard.content());
  }

  /** An app that shows Copy from the first word on. */
  private void play(String which, String busyLabel) throws IOException {
    app = which.equals("legacy") ? StandInApp.legacy(sandbox) : StandInApp.current(sandbox);
    app.clipboard.set(AppContract.USERS_CLIPBOARD);
    // Each look costs a native call for every element, and these tests take thousands of looks.
    app.elements = 0;
    app.busyLabel = busyLabel;
    app.wordDelay = Duration.ofMillis(100);
    app.faults.add(Fault.COPY_BEFORE_LAST_WORD);
  }

  /** Asserts that the text comes back whole, and returns how long after its last word. */
  private Duration comesWhole(String text, Question.Builder question) {
    app.willAnswer(text, List.of("https://example.org/a"));
    var events =
        new Events() {
          @Override
          public void started(Handle now) {
            handle = now;
          }

          @Override
          public void preview(String textSoFar) {
            previews.add(textSoFar);
          }
        };
    var answer =
        new DesktopBackend(app.os(), timeouts).ask(question.build(), events, new StopSignal());
    assertEquals(text, answer.text(), () -> "with pauses " + app.pauses + ", lag " + app.treeLag);
    assertEquals(List.of(), answer.notes());
    return Duration.ofNanos(sandbox.ticker.nanos() - app.turns.getLast().lastWordAt());
  }

  private Duration comesWhole() {
    return comesWhole(TEXT, Question.builder("why?"));
  }

  @Test
  void pauseOnTheRealClockCutsNothing() throws IOException {
    sandbox.ticker = Ticker.SYSTEM;
    // The answer and the waits for its end run five times as fast. The limits stay as they are.
    timeouts =
        new AppTimeouts(
            timeouts.step(),
            timeouts.launch(),
            timeouts.settle().dividedBy(5),
            timeouts.still().dividedBy(5),
            timeouts.silence());
    play("current", "");
    app.wordDelay = app.wordDelay.dividedBy(5);
    app.pauses.put(4, PAUSE.dividedBy(5));
    comesWhole();
  }

  @ParameterizedTest
  @CsvSource({"current,''", "current,stop.fill", "current,square", "legacy,''", "legacy,checkbox"})
  void pausesAnywhereAndALaggingTreeCutNothing(String which, String busyLabel) throws IOException {
    play(which, busyLabel);
    var random = new Random((which + busyLabel).hashCode());
    for (int word : List.of(0, 4, 9, 12)) {
      app.pauses.clear();
      app.pauses.put(random.nextInt(13), Duration.ofMillis(random.nextInt(5000)));
      app.pauses.put(word, PAUSE);
      app.treeLag = Duration.ofMillis(random.nextBoolean() ? 0 : random.nextInt(3000));
      comesWhole();
    }
  }

  @ParameterizedTest
  @CsvSource({"current,''", "current,square", "legacy,''", "legacy,checkbox"})
  void treeThatShowsOnlyTheStartCutsNothingAndItsThreadCanBeFollowedUp(
      String which, String busyLabel) throws IOException {
    play(which, busyLabel);
    app.treeStopsAtWord = 4;
    app.pauses.put(4, PAUSE);
    app.pauses.put(9, PAUSE);
    comesWhole();
    app.treeStopsAtWord = Integer.MAX_VALUE;
    app.pauses.clear();
    comesWhole(
        "Add a minute.[1]",
        Question.builder("how long?").conversation(new Conversation(handle, List.of())));
    assertEquals(1, app.threads.size());
  }

  @ParameterizedTest
  @CsvSource({"current,stop.fill", "current,square", "legacy,checkbox"})
  void busyControlOutlastsALongerPauseAndItsGoingEndsTheWait(String which, String busyLabel)
      throws IOException {
    play(which, busyLabel);
    app.pauses.put(4, Duration.ofSeconds(15));
    assertEquals(0, comesWhole().toSeconds());
  }

  @ParameterizedTest
  @ValueSource(strings = {"current", "legacy"})
  void withoutABusyControlTheTextIsPreviewedDuringTheWait(String which) throws IOException {
    play(which, "");
    app.faults.add(Fault.NO_HEADING);
    assertEquals(6, comesWhole().toSeconds());
    assertTrue(previews.getLast().contains("So cook for longer."), previews::toString);
  }

  @ParameterizedTest
  @CsvSource({"current,stop.fill", "current,square", "legacy,checkbox"})
  void controlThatGoesWhileTheAnswerGrowsIsNotBelieved(String which, String busyLabel)
      throws IOException {
    play(which, busyLabel);
    app.faults.add(Fault.BUSY_CONTROL_GOES_EARLY);
    app.pauses.put(9, PAUSE);
    comesWhole();
  }

  @ParameterizedTest
  @CsvSource({"current,square", "legacy,checkbox"})
  void controlThatComesBackIsNotBelievedAgain(String which, String busyLabel) throws IOException {
    play(which, busyLabel);
    app.wordDelay = Duration.ofMillis(200);
    app.faults.add(Fault.BUSY_CONTROL_FLICKERS);
    app.pauses.put(9, PAUSE);
    comesWhole();
  }

  @ParameterizedTest
  @CsvSource({"current,stop.fill", "current,square", "legacy,checkbox"})
  void controlThatComesBackDuringTheSecondCopyIsHeeded(String which, String busyLabel)
      throws IOException {
    play(which, busyLabel);
    app.pauses.put(4, PAUSE);
    app.faults.add(Fault.BUSY_CONTROL_GOES_IN_PAUSES);
    var copies = new AtomicInteger();
    app.afterCopy =
        () -> {
          if (copies.incrementAndGet() == 2) {
            app.faults.remove(Fault.BUSY_CONTROL_GOES_IN_PAUSES);
          }
        };
    comesWhole();
  }

  @Test
  void codeBlockInALaggingTreeIsNotTheWholeAnswer() throws IOException {
    play("current", "stop.fill");
    app.faults.clear();
    app.faults.add(Fault.COPY_LAGS_WITH_THE_TREE);
    app.treeLag = Duration.ofSeconds(4);
    app.pauses.put(3, Duration.ofSeconds(3));
    comesWhole(CODE.substring(CODE.indexOf("```")), Question.builder("how?"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"current", "legacy"})
  void pauseAfterWordsThatSoundLikeAnErrorIsNoFailure(String which) throws IOException {
    play(which, "");
    app.faults.clear();
    app.pauses.put(3, PAUSE);
    comesWhole("Something went wrong in 1986.[1]", Question.builder("what happened?"));
  }

  @Test
  void newButtonThatNeverGoesOnlyDelaysTheAnswer() throws IOException {
    play("current", "");
    app.faults.add(Fault.NEW_BUTTON_STAYS);
    assertEquals(18, comesWhole().toSeconds());
    sandbox.write("state/labels/current.json", "{\"furniture\": [\"wand\"]}");
    assertEquals(6, comesWhole().toSeconds());
  }

  @Test
  void researchMayPauseForLonger() throws IOException {
    play("current", "");
    app.pauses.put(4, Duration.ofSeconds(9));
    comesWhole(TEXT, Question.builder("why?").mode(Mode.RESEARCH));
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7})
  void copyButtonOfCodeBlockIsNotTheEnd(int words) throws IOException {
    play("current", "");
    app.faults.clear();
    app.pauses.put(words, PAUSE);
    comesWhole(CODE, Question.builder("how?"));
  }
}
