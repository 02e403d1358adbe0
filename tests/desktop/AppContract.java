package tests.desktop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Check;
import lib.core.Citation;
import lib.core.Conversation;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Source;
import lib.core.StopSignal;
import lib.desktop.AppTimeouts;
import lib.desktop.DesktopBackend;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.desktop.StandInApp.Fault;
import tests.mac.StandInClipboard;
import tests.support.Await;
import tests.support.BackendContract;
import tests.support.Sandbox;

/** What holds for both apps. Every test ends by checking the clipboard, and that nothing leaked. */
abstract class AppContract<A extends StandInApp> extends BackendContract {
  /**
   * The stand-in shows each change at once, so short limits only shorten the failures. The limit on
   * silence is long, because the clock races ahead while a test holds an answer back.
   */
  static final AppTimeouts QUICK =
      new AppTimeouts(
          Duration.ofMillis(100),
          Duration.ofMillis(400),
          Duration.ZERO,
          Duration.ofMillis(50),
          Duration.ofHours(1));

  static final List<Map<String, String>> USERS_CLIPBOARD =
      List.of(
          Map.of(
              StandInClipboard.TEXT,
              "mine",
              "public.rtf",
              "{\\rtf1 mine}",
              "org.example.empty",
              ""),
          Map.of("public.png", "\u0089PNG\0\u00ff"));

  Sandbox sandbox;
  A app;
  DesktopBackend backend;

  abstract A newApp(Sandbox sandbox) throws IOException;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    sandbox = new Sandbox(folder);
    sandbox.ticker = new PausedTime();
    app = newApp(sandbox);
    app.clipboard.set(USERS_CLIPBOARD);
    backend = another();
  }

  @AfterEach
  void stop() throws IOException {
    app.close();
    assertEquals(USERS_CLIPBOARD, app.clipboard.content());
    assertEquals(List.of(), app.namedPasteboard.content());
    assertFalse(app.preferencesRead.contains("authToken"));
  }

  /** As in another process: it shares nothing with the first but the app and the disk. */
  DesktopBackend another() {
    return new DesktopBackend(app.os(), QUICK);
  }

  @Override
  protected Backend backend() {
    return backend;
  }

  @Override
  protected void willAnswer(String text, List<String> urls) {
    app.willAnswer(text, urls);
  }

  @Override
  protected void willStall() {
    app.holdAtWord = 0;
  }

  @Override
  protected int questionsReceived() {
    return app.turns.size();
  }

  @Override
  protected boolean wasStopped() {
    return app.turns.getLast().stopped;
  }

  @Test
  void runIsNamedBeforeItsQuestionLeaves() {
    var received = new CopyOnWriteArrayList<Integer>();
    var events =
        new Events() {
          @Override
          public void started(Handle handle) {
            received.add(questionsReceived());
          }
        };
    backend.ask(Question.of("q"), events, new StopSignal());
    assertEquals(0, received.getFirst());
  }

  /** A question being answered on a thread of its own. */
  final class Asking implements Events {
    final StopSignal stop = new StopSignal();
    final List<String> progress = new CopyOnWriteArrayList<>();
    volatile Handle handle;
    volatile String preview;
    private final CompletableFuture<Answer> answer;

    Asking(Question question) {
      var asked = backend;
      answer =
          CompletableFuture.supplyAsync(
              () -> asked.ask(question, this, stop), Thread::startVirtualThread);
    }

    @Override
    public void started(Handle now) {
      handle = now;
    }

    @Override
    public void progress(String activity) {
      progress.add(activity);
    }

    @Override
    public void preview(String textSoFar) {
      preview = textSoFar;
    }

    Asking reaches(String activity) {
      Await.until(activity, () -> progress.contains(activity) || answer.isDone());
      assertFalse(answer.isDone(), () -> "ended early with " + answer.join());
      return this;
    }

    /** Lets the driver look at the window for a good while, by the count of its calls. */
    Asking keepsWaiting() {
      int calls = app.accessibilityCalls.get();
      Await.until(
          "it looks again", () -> app.accessibilityCalls.get() > calls + 120 || answer.isDone());
      assertFalse(answer.isDone(), () -> "ended early with " + answer.join());
      return this;
    }

    Answer answer() {
      return answer.join();
    }

    Failure failure() {
      return (Failure) assertThrows(RuntimeException.class, answer::join).getCause();
    }

    Question.Builder followUp(String text) {
      answer();
      return Question.builder(text).conversation(new Conversation(handle, List.of()));
    }
  }

  Asking asking(String text) {
    return new Asking(Question.of(text));
  }

  Answer ask(Question.Builder question) {
    return new Asking(question.build()).answer();
  }

  Answer ask(String text) {
    return asking(text).answer();
  }

  /** The question fails with these words, unsent, in a way that lets a fallback take over. */
  Failure refused(Question.Builder question, String words) {
    int sent = app.sendPresses;
    var failure = new Asking(question.build()).failure();
    assertTrue(failure.getMessage().contains(words), failure::toString);
    assertEquals(Failure.Fate.UNSPENT, failure.fate());
    assertNotEquals(Failure.Kind.USAGE, failure.kind());
    assertEquals(sent, app.sendPresses);
    return failure;
  }

  Failure refused(String words) {
    return refused(Question.builder("anything"), words);
  }

  static void assertNote(Answer answer, String words) {
    assertTrue(answer.notes().toString().contains(words), answer::toString);
  }

  @Test
  void questionArrivesExactlyAndAnswerHasNoNotes() {
    var text = "C++ & 100% \"naïve\" 東京 😀?\n-second line #1=2";
    var asking = asking(text);
    var answer = asking.answer();
    assertEquals(text, app.turns.getFirst().question);
    assertEquals(
        new Citation(1, "Page 1 - Example", "https://example.org/0"),
        answer.citations().getFirst());
    assertEquals(
        List.of("Best", Mode.SEARCH, List.of()),
        List.of(answer.model(), answer.mode(), answer.notes()));
    assertEquals(answer.id(), asking.handle.id());
    assertFalse(asking.handle.toString().contains("naïve"));
  }

  @Test
  void twoHundredQuestionsLeakNoReference() {
    backend =
        new DesktopBackend(
            app.os(),
            new AppTimeouts(
                QUICK.step(), QUICK.launch(), Duration.ZERO, Duration.ZERO, QUICK.silence()));
    // The list of threads is kept short, since each look would read all of it.
    app.elements = 0;
    for (int i = 0; i < 200; i++) {
      assertEquals("The answer to “q” is number " + i + ".[1]", ask("q").text());
      assertEquals(0, app.liveObjects());
      assertEquals(1, app.threads.removeLast().size(), "each question has a thread of its own");
    }
  }

  @Test
  void longListOfThreadsIsNotRead() {
    backend =
        new DesktopBackend(
            app.os(),
            new AppTimeouts(
                AppTimeouts.USUAL.step(),
                AppTimeouts.USUAL.launch(),
                Duration.ZERO,
                Duration.ZERO,
                QUICK.silence()));
    app.elements = 5000;
    ask("a question");
    assertEquals(5000, app.size());
    assertTrue(app.accessibilityCalls.get() < 2500, app.accessibilityCalls + " calls");
  }

  @Test
  void worksInChinese() {
    app.chinese = true;
    app.willAnswer("水在 100 °C 沸腾。[1]", List.of("https://example.org/水"));
    var answer = ask(Question.builder("水的沸点？").model("best"));
    assertEquals("水在 100 °C 沸腾。[1]", answer.text());
    assertEquals("https://example.org/水", answer.citations().getFirst().url());
  }

  @Test
  void startsTheAppAndReopensItsWindow() {
    app.quit();
    var first = asking("first");
    first.answer();
    assertTrue(first.progress.contains("Starting the Perplexity app"));
    app.windowOpen = false;
    assertTrue(ask("second").text().contains("second"));
  }

  @Test
  void survivesStaleElementsAndLoopsAndIgnoredPresses() {
    ask("first");
    app.redrawEvery = 97;
    app.cyclic = true;
    app.faults.addAll(
        List.of(
            Fault.FIRST_NEW_THREAD_IGNORED, Fault.FIRST_COPY_IGNORED, Fault.FIRST_WRITE_VANISHES));
    assertEquals("The answer to “second” is number 1.[1]", ask("second").text());
    assertEquals(List.of(2, 2), List.of(app.threads.size(), app.sendPresses));
  }

  @ParameterizedTest
  @ValueSource(strings = {"AXMainWindow", "AXFocusedWindow"})
  void windowOnAnotherSpaceIsFound(String attribute) {
    app.onAnotherSpace = attribute;
    assertEquals("The answer to “q” is number 0.[1]", ask("q").text());
  }

  @Test
  void attributeThatAlwaysFailsCountsAsAbsent() {
    app.slotError = (_, name) -> name.equals("AXIdentifier") ? -25200 : 0;
    assertEquals(List.of(), ask("q").notes());
  }

  @Test
  void flavourWhoseOwnerNeverAnswersLeavesTheAnswerOnScreen() {
    app.clipboard.unanswered = "public.rtf";
    long changes = app.clipboard.changes();
    try {
      var answer = ask("q");
      assertEquals("The answer to “q” is number 0.", answer.text());
      assertNote(answer, "read off the screen");
      assertEquals(changes, app.clipboard.changes());
    } finally {
      app.clipboard.unanswered = "";
    }
    Await.until("the read has ended", () -> app.liveObjects() == 0);
    assertEquals(List.of(), ask("again").notes());
  }

  @Test
  void passwordOnTheClipboardIsNeitherReadNorMoved() {
    var first = asking("first");
    first.answer();
    app.clipboard.set(
        List.of(Map.of(StandInClipboard.TEXT, "hunter2", "org.nspasteboard.ConcealedType", "")));
    app.clipboard.flavoursRead.clear();
    long changes = app.clipboard.changes();
    var second = new Asking(first.followUp("second").build());
    assertEquals("The answer to “second” is number 1.", second.answer().text());
    assertNote(second.answer(), "password");
    assertEquals(changes, app.clipboard.changes());
    assertEquals(Set.of(), app.clipboard.flavoursRead);
    app.clipboard.set(USERS_CLIPBOARD);
    assertEquals("The answer to “third” is number 2.[1]", ask(second.followUp("third")).text());
    assertEquals(1, app.threads.size());
  }

  @Test
  void bugAfterTheQuestionWasSentLeavesTheRunToCollect() {
    var handles = new CopyOnWriteArrayList<Handle>();
    var bug = new IllegalStateException("a bug");
    var events =
        new Events() {
          @Override
          public void started(Handle handle) {
            handles.add(handle);
          }

          @Override
          public void progress(String activity) {
            throw bug;
          }
        };
    var failure =
        assertThrows(Failure.class, () -> backend.ask(Question.of("q"), events, new StopSignal()));
    assertEquals(List.of(Failure.Fate.RUNNING, bug), List.of(failure.fate(), failure.getCause()));
    var answer = another().collect(handles.getLast(), Events.NONE, new StopSignal());
    assertEquals("The answer to “q” is number 0.[1]", answer.text());
    assertEquals(1, app.sendPresses);
  }

  @Test
  void oldThreadThatWillNotCloseGetsNoQuestion() {
    ask("first");
    app.faults.add(Fault.NEW_THREAD_IGNORED);
    assertTrue(refused("layout").hint().contains("pplx dump"));
  }

  @Test
  void waitsThroughPauseInTheAnswer() {
    app.holdAtWord = 3;
    app.willAnswer("One whole sentence. And then the rest.[1]", List.of("https://example.org/a"));
    var asking = asking("slow").reaches("Writing the answer").keepsWaiting();
    app.finish();
    assertEquals("One whole sentence. And then the rest.[1]", asking.answer().text());
  }

  @Test
  void namesEachCauseAndSendsNothing() {
    app.granted = false;
    refused(
        "Accessibility access is off for "
            + ProcessHandle.current().info().command().orElseThrow().replaceFirst("\\.app/.*", ""));
    sandbox.env.put("SSH_CONNECTION", "192.0.2.1 1 192.0.2.2 22");
    backend = another();
    refused("sshd-keygen-wrapper");
    app.granted = true;
    app.locked = true;
    refused("screen is locked");
    app.overSsh = true;
    refused("screen is locked");
    app.locked = false;
    app.hasDisplay = false;
    refused("has no display");
    app.hasDisplay = true;
    app.hung = true;
    refused("not responding");
    app.hung = false;
    app.faults.add(Fault.SIGNED_OUT);
    refused("signed out");
    app.faults.clear();
    app.faults.add(Fault.UNKNOWN_LAYOUT);
    assertTrue(refused("layout").hint().contains("pplx dump"));
  }

  @Test
  void diagnosisNamesWhatIsWrong() {
    Supplier<List<String>> failed =
        () ->
            backend.diagnose().stream()
                .filter(c -> c.state() == Check.Standing.FAILED)
                .map(Check::name)
                .toList();
    assertTrue(backend.diagnose().stream().allMatch(check -> check.state() == Check.Standing.OK));
    app.hasDisplay = false;
    assertEquals(List.of("display"), failed.get());
    app.granted = false;
    app.locked = true;
    assertEquals(List.of("accessibility", "screen lock"), failed.get());
  }

  @Test
  void quotaScreenIsNoAnswer() {
    app.faults.add(Fault.QUOTA_SCREEN);
    var failure = asking("one too many").failure();
    assertTrue(failure.getMessage().contains("quota is used up"), failure::toString);
    assertEquals(Failure.Fate.SPENT, failure.fate());
  }

  @Test
  void questionThatDoesNotShowIsNeverSentAgain() {
    ask("first");
    app.faults.add(Fault.SEND_IGNORED);
    assertEquals(Failure.Fate.SPENT, asking("lost").failure().fate());
    assertEquals(2, app.sendPresses);
  }

  @Test
  void anotherThreadOpenedMeanwhileIsNotTheAnswer() {
    app.willAnswer("Penguins live in the southern hemisphere.", List.of());
    ask("first");
    app.holdAtWord = 5;
    var asking = asking("second").reaches("Writing the answer");
    app.show(app.threads.getFirst());
    assertEquals(Failure.Fate.RUNNING, asking.failure().fate());
  }

  @Test
  void answerIsCollectedAfterTheScreenLocks() {
    app.holdAtWord = 2;
    var asking = asking("interrupted").reaches("Writing the answer");
    app.locked = true;
    assertTrue(asking.failure().getMessage().contains("locked"));
    assertEquals(Failure.Fate.RUNNING, asking.failure().fate());
    app.locked = false;
    app.finish();
    var answer = another().collect(asking.handle, Events.NONE, new StopSignal());
    assertEquals("The answer to “interrupted” is number 0.[1]", answer.text());
    assertEquals(List.of(asking.handle.id(), 1), List.of(answer.id(), app.sendPresses));
  }

  @Test
  void detachingLeavesTheRunGoing() {
    app.holdAtWord = 2;
    var asking = asking("slow").reaches("Writing the answer");
    asking.stop.detach();
    assertEquals(Failure.Fate.RUNNING, asking.failure().fate());
    assertFalse(wasStopped());
  }

  @Test
  void collectNeverGivesTheAnswerOfAnotherThreadWithTheSameQuestion() {
    app.holdAtWord = 2;
    var asking = asking("the same").reaches("Writing the answer");
    asking.stop.detach();
    asking.failure();
    app.finish();
    ask("the same");
    var failure =
        assertThrows(
            Failure.class, () -> another().collect(asking.handle, Events.NONE, new StopSignal()));
    assertEquals(Failure.Fate.UNSPENT, failure.fate());
    assertThrows(
        Failure.class,
        () -> another().collect(new Handle("resp_1"), Events.NONE, new StopSignal()));
  }

  @Test
  void followUpsStayInTheirThreadEvenWhenTheyRepeat() {
    var last = asking("why?");
    var texts = List.of("why?", "And what about the second one?", "why?");
    for (int i = 0; i < texts.size(); i++) {
      var question = last.followUp(texts.get(i)).build();
      backend = another();
      last = new Asking(question);
      assertEquals(
          "The answer to “" + texts.get(i) + "” is number " + (i + 1) + ".[1]",
          last.answer().text());
      assertEquals(List.of(), last.answer().notes());
    }
    assertEquals(1, app.threads.size());
    refused(last.followUp("narrower").sources(Set.of(Source.SOCIAL)), "cannot change the sources");
  }

  @Test
  void modelIsChosenByPrefixAndPutBack() {
    var answer = ask(Question.builder("q").model("claude son"));
    assertEquals("Claude Sonnet 4.6", answer.model());
    assertEquals("Claude Sonnet 4.6", app.turns.getFirst().model);
    assertEquals(List.of(), answer.notes());
    assertEquals("Best", app.model);
    assertEquals("GPT-5.4 Thinking", ask(Question.builder("q").model("gpt-5.4 t")).model());
  }

  @Test
  void modelThatIsAmbiguousOrAboveThePlanIsRefused() {
    var failure = new Asking(Question.builder("q").model("claude").build()).failure();
    assertEquals("Choose from: Claude Sonnet 4.6, Claude Opus 4.6.", failure.hint());
    refused(Question.builder("q").model("claude opus"), "above your plan");
    assertEquals(7, app.backend().models().size());
    assertEquals(List.of("", "Best", 0), List.of(app.menu, app.model, app.sendPresses));
  }

  @Test
  void questionsQueueAndOneThatIsCancelledInTheQueueIsNeverSent() {
    app.holdAtWord = 0;
    var first = asking("first");
    Await.until("it is sent", () -> first.handle != null);
    var second = asking("second").reaches("Waiting for another question");
    var third = asking("third").reaches("Waiting for another question");
    assertTrue(assertThrows(Failure.class, backend::models).getMessage().contains("busy"));
    second.stop.cancel();
    assertEquals(Failure.Fate.UNSPENT, second.failure().fate());
    app.finish();
    assertEquals("The answer to “first” is number 0.[1]", first.answer().text());
    assertEquals("The answer to “third” is number 1.[1]", third.answer().text());
  }

  @Test
  void whatTheUserCopiesDuringTheSearchIsWhatComesBack() {
    app.clipboard.setText("earlier");
    app.holdAtWord = 2;
    var asking = asking("slow").reaches("Writing the answer");
    app.clipboard.set(USERS_CLIPBOARD);
    app.finish();
    assertEquals(1, asking.answer().citations().size());
  }
}
