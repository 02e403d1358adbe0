package tests.desktop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Source;
import lib.core.StopSignal;
import lib.desktop.AppTimeouts;
import lib.desktop.DesktopBackend;
import lib.desktop.TreeDump;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.desktop.StandInApp.Fault;
import tests.support.Await;
import tests.support.Sandbox;

class CurrentAppTest extends AppContract<CurrentApp> {
  private static final List<String> URLS = List.of("https://example.org/a");

  @Override
  CurrentApp newApp(Sandbox sandbox) throws IOException {
    return StandInApp.current(sandbox);
  }

  @Override
  protected boolean canStop() {
    return false;
  }

  @Test
  void leavesComputerModeOrSendsNothing() {
    app.choose("computer");
    app.faults.add(Fault.STUCK_IN_COMPUTER_MODE);
    refused("spend credits");
    app.faults.clear();
    ask("q");
    assertEquals("search", app.turns.getFirst().mode);
  }

  @ParameterizedTest
  @ValueSource(ints = {-25200, -25202, -25204})
  void errorInOneAttributeIsReadAgain(int error) {
    app.composer = "half a thought";
    var failures = new AtomicInteger(error == -25200 ? 1 : 3);
    app.slotError =
        (key, name) ->
            key.equals("composer") && name.equals("AXValue") && failures.getAndDecrement() > 0
                ? error
                : 0;
    ask("q");
    assertEquals("half a thought", app.composer);
  }

  @Test
  void researchIsConfirmedAndPutBack() {
    assertEquals(Mode.RESEARCH, ask(Question.builder("deep").mode(Mode.RESEARCH)).mode());
    assertEquals(List.of("research", "search"), List.of(app.turns.getFirst().mode, app.mode));
    app.choose("research");
    ask("plain");
    assertEquals("search", app.turns.getLast().mode);
  }

  @Test
  void modeThatCannotBeConfirmedIsRefused() {
    app.faults.add(Fault.MODES_LEAVE_NO_TRACE);
    refused(Question.builder("q").mode(Mode.LEARN), "did not confirm learn mode");
    assertEquals("search", app.mode);
  }

  @Test
  void sendThatReportsFailureIsNotPressedAgain() {
    app.faults.add(Fault.SEND_REPORTS_FAILURE);
    assertTrue(ask("once").text().contains("once"));
    assertEquals(1, app.sendPresses);
  }

  @Test
  void lingeringCopyButtonIsNotTheEnd() {
    app.faults.add(Fault.OLD_COPY_BUTTON);
    ask("first");
    app.holdAtWord = 3;
    var asking = asking("second").reaches("Writing the answer").keepsWaiting();
    app.finish();
    assertEquals("The answer to “second” is number 1.[1]", asking.answer().text());
  }

  @Test
  void oldButtonBelowTheAnswerIsNeitherTheEndNorTheCopy() {
    app.willAnswer("Penguins live in the southern hemisphere.[1]", URLS);
    ask("first");
    app.faults.add(Fault.OLD_COPY_BUTTON_BELOW);
    app.holdAtWord = 3;
    long changes = app.clipboard.changes();
    var asking = asking("second").reaches("Writing the answer");
    Await.until("the old button is tried", () -> app.clipboard.changes() > changes);
    asking.keepsWaiting();
    app.finish();
    assertEquals("The answer to “second” is number 1.[1]", asking.answer().text());
    assertEquals(List.of(), asking.answer().notes());
  }

  @Test
  void copyOfAnotherAnswerIsRejectedForTheScreen() {
    app.willAnswer("Penguins live in the southern hemisphere.[1]", URLS);
    ask("first");
    app.faults.add(Fault.COPY_GIVES_OLD_ANSWER);
    var answer = ask("second");
    assertEquals("The answer to “second” is number 1.", answer.text());
    assertEquals("https://example.org/1", answer.citations().getFirst().url());
    assertNote(answer, "read off the screen");
  }

  @Test
  void clipboardThatCannotBeSavedIsNotTouched() {
    app.clipboard.unreadable = true;
    long changes = app.clipboard.changes();
    assertNote(ask("q"), "read off the screen");
    assertEquals(changes, app.clipboard.changes());
  }

  @Test
  void sourcesFromThePanelAreNeverTiedToMarkers() {
    app.faults.add(Fault.COPY_WITHOUT_SOURCES);
    app.willAnswer("A claim.[1]", URLS);
    var answer = ask("q");
    assertEquals("A claim.[1]", answer.text());
    assertEquals(2, answer.citations().getFirst().index());
    assertEquals(URLS.getFirst(), answer.citations().getFirst().url());
    assertEquals("", app.menu);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "42",
        "**Paris**",
        "- one\n- two",
        "## what now\n\nSee [this](https://example.org/x).",
        "what now\n\nThat.",
        "👍"
      })
  void answersOfAnyShapeComeBackAsCopied(String text) {
    app.willAnswer(text, List.of());
    var answer = ask("what now");
    assertEquals(text, answer.text());
    assertEquals(List.of("The answer came with no sources."), answer.notes());
  }

  @Test
  void longQuestionShownCutShortIsRecognised() {
    app.willAnswer("Short.[1]", URLS);
    var first = asking("Review this: " + "a line of a diff\n".repeat(500));
    assertEquals("Short.[1]", first.answer().text());
    assertTrue(ask(first.followUp("and then?")).text().contains("and then?"));
    assertEquals(1, app.threads.size());
  }

  @Test
  void answerIsFollowedAfterItsQuestionScrollsAway() {
    var text =
        "The first paragraph is long enough to tell this answer from any other.\n\n"
            + "The second ends it.[1]";
    app.willAnswer(text, URLS);
    app.holdAtWord = 14;
    var asking = asking("long").reaches("Writing the answer");
    app.faults.add(Fault.QUESTION_HIDDEN);
    app.finish();
    assertEquals(text, asking.answer().text());
  }

  @Test
  void printedLabelsAreValidOverrideThatCannotForgetCreditModes() {
    var builtIn = TreeDump.labels(app.os());
    var edited = new HashMap<>(builtIn);
    edited.put("credit_modes", List.of());
    sandbox.write("state/labels/current.json", Json.pretty(edited));
    assertEquals(builtIn, TreeDump.labels(app.os()));
  }

  @Test
  void questionDrawnAsMarkdownIsNotTakenForTheAnswer() {
    app.faults.add(Fault.QUESTION_IN_PARAGRAPHS);
    app.willAnswer("It folds a list.", List.of());
    app.holdAtWord = 0;
    var asking =
        asking("What is `reduce`?\n\nSearch in depth, and cite your sources.")
            .reaches("Searching the web")
            .keepsWaiting();
    app.finish();
    assertEquals("It folds a list.", asking.answer().text());
    assertEquals("It folds a list.", asking.preview);
    assertTrue(ask(asking.followUp("more")).text().contains("more"));
  }

  @ParameterizedTest
  @CsvSource({"NO_GROUPS,true", "NO_GROUPS,false", "COMPOSER_APART,true", "COMPOSER_APART,false"})
  void otherNestingsAreRead(Fault layout, boolean headed) {
    app.faults.addAll(headed ? Set.of(layout) : Set.of(layout, Fault.NO_HEADING));
    assertEquals("The answer to “first” is number 0.[1]", ask("first").text());
    app.faults.add(Fault.FIRST_NEW_THREAD_IGNORED);
    var again = asking("first");
    assertEquals("The answer to “first” is number 1.[1]", again.answer().text());
    var more = ask(again.followUp("more"));
    assertEquals("The answer to “more” is number 2.[1]", more.text());
    assertEquals(List.of(), more.notes());
    assertEquals(List.of(1, 2), app.threads.stream().map(List::size).toList());
  }

  @Test
  void knownStopButtonOutlastsAPauseAtTheEndOfASentence() {
    sandbox.write("state/labels/current.json", "{\"stop\": [\"square\"]}");
    app.busyLabel = "square";
    app.faults.add(Fault.COPY_BEFORE_LAST_WORD);
    app.willAnswer("One sentence. And another.[1]", URLS);
    app.holdAtWord = 2;
    var asking = asking("late").reaches("Writing the answer").keepsWaiting();
    app.finish();
    assertEquals("One sentence. And another.[1]", asking.answer().text());
  }

  @ParameterizedTest
  @CsvSource({"FLAT_LAYOUT", "NO_GROUPS", "COMPOSER_APART", "COPY_APART"})
  void titleDoesNotClaimTheOpenThread(Fault layout) {
    app.faults.add(layout);
    assertTrue(ask("first").text().contains("first"));
    app.holdAtWord = 3;
    var asking = asking("second").reaches("Writing the answer");
    app.show(app.threads.getFirst());
    asking.keepsWaiting();
    app.finish();
    app.show(app.threads.getLast());
    assertEquals("The answer to “second” is number 1.[1]", asking.answer().text());
  }

  @Test
  void followUpReopensItsThreadAmongNamesakes() {
    var first = asking("the same");
    first.answer();
    ask("the same");
    ask(first.followUp("more"));
    assertEquals(List.of(2, 1), app.threads.stream().map(List::size).toList());
    app.threads.clear();
    app.show(List.of());
    refused(first.followUp("gone"), "not on screen");
  }

  @Test
  void collectReopensItsThread() {
    app.holdAtWord = 2;
    var asking = asking("first").reaches("Writing the answer");
    asking.stop.detach();
    asking.failure();
    app.finish();
    ask("second");
    assertTrue(
        another().collect(asking.handle, Events.NONE, new StopSignal()).text().contains("first"));
  }

  @Test
  void unsentTextOfTheUserIsPutBack() {
    app.composer = "half a thought";
    ask("q");
    assertEquals(
        List.of("q", "half a thought"), List.of(app.turns.getFirst().question, app.composer));
  }

  @Test
  void sourcesAreSetOnlyWhereTheyCanBeConfirmed() {
    var academic = Question.builder("q").sources(Set.of(Source.ACADEMIC));
    refused(academic, "no way to choose sources");
    app.hasSourceMenu = true;
    refused(Question.builder("q").sources(Set.of(Source.FINANCE)), "only sources are");
    ask(academic);
    assertEquals(Set.of("academic"), app.turns.getFirst().sources);
  }

  @Test
  void quotaIsReadAndRespected() {
    assertEquals(Map.of("search", "200", "research", "available", "council", "0"), backend.quota());
    assertEquals(
        "{mode=search, model=Best, app=ai.perplexity.macv3, running=yes, plan=pro, search_left=200,"
            + " research_left=available, council_left=0}",
        backend.status().toString());
    refused(Question.builder("q").mode(Mode.COUNCIL), "quota is used up");
    app.plan("pro", 0);
    refused("quota is used up");
    app.plan("none", 0);
    assertNote(ask("q"), "basic answer");
    app.preferences.put("remainingUsage", "{\"modes\":{\"research\":{\"available\":false}}}");
    assertEquals(Map.of("research", "0"), backend.quota());
    app.preferences.put("remainingUsage", new byte[] {1, 2});
    assertEquals(Map.of(), backend.quota());
  }

  @Test
  void questionNeedsNeitherThePreferenceFunctionsNorTheLockState() throws IOException {
    app.withoutExtras();
    app.overSsh = true;
    assertEquals(List.of(), ask("q").notes());
    assertEquals(Map.of(), backend.quota());
    app.preferences.put("remainingUsage", "{\"modes\": {\"research\": {\"available\": false}}}");
    assertEquals(Map.of("research", "0"), backend.quota());
  }

  @Test
  void usersLabelsMendRenamedButtonAndTeachStop() {
    app.sendLabel = "paper-plane";
    app.busyLabel = "square";
    refused("no send button");
    assertEquals("", app.composer);
    sandbox.write(
        "state/labels/current.json", "\uFEFF{\"send\": [\"paper-*\"],\r\n\"stop\": [\"square\"]}");
    app.holdAtWord = 2;
    var asking = asking("q").reaches("Writing the answer");
    asking.stop.cancel();
    assertEquals(Failure.Fate.SPENT, asking.failure().fate());
    assertTrue(wasStopped());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{\"sned\": []}",
        "{\"send\": \"x\"}",
        "{\"send\": [\"*\"]}",
        "{\"send\": [1]}"
      })
  void unusableLabelsFileIsNamed(String content) {
    var file = sandbox.write("state/labels/current.json", content);
    refused("Cannot use " + file);
  }

  @Test
  void answerThatNeverComesTimesOutAndCanBeCollected() {
    backend =
        new DesktopBackend(
            app.os(),
            new AppTimeouts(
                QUICK.step(),
                QUICK.launch(),
                Duration.ZERO,
                QUICK.still(),
                Duration.ofMillis(200)));
    app.holdAtWord = 0;
    var failure = asking("q").failure();
    assertEquals(
        List.of(Failure.Kind.NETWORK, Failure.Fate.RUNNING),
        List.of(failure.kind(), failure.fate()));
  }
}
