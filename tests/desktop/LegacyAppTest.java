package tests.desktop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Source;
import lib.core.StopSignal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.desktop.StandInApp.Fault;
import tests.support.Sandbox;

class LegacyAppTest extends AppContract<LegacyApp> {
  private static final String LONG =
      IntStream.range(0, 70)
          .mapToObj(
              i -> "Paragraph " + i + " says " + Integer.toHexString(i * 987_654_321) + ".[1]")
          .collect(Collectors.joining("\n\n"));

  @Override
  LegacyApp newApp(Sandbox sandbox) throws IOException {
    var legacy = StandInApp.legacy(sandbox);
    // Each look costs a native call for every element.
    legacy.elements = 30;
    return legacy;
  }

  @Test
  void longAnswerIsScrolledToItsEnd() {
    app.faults.addAll(List.of(Fault.SCROLLER_DROPS_OUT, Fault.QUESTION_HIDDEN));
    app.willAnswer(LONG, List.of("https://example.org/a"));
    var first = asking("long");
    assertEquals(LONG, first.answer().text());
    assertTrue(app.pagesScrolled >= 17);
    app.show(app.threads.getFirst());
    assertEquals(List.of(), ask(first.followUp("more")).notes());
    assertEquals(1, app.threads.size());
  }

  @Test
  void longAnswerIsReadPageByPageWhenTheClipboardCannotBeSaved() {
    app.faults.addAll(List.of(Fault.SCROLLER_DROPS_OUT, Fault.QUESTION_HIDDEN));
    app.clipboard.unreadable = true;
    app.willAnswer(LONG, List.of("https://example.org/a"));
    var first = asking("long");
    assertEquals(LONG.replace("[1]", ""), first.answer().text());
    var second = LONG.replace("Paragraph", "Part") + "\n\nThe end.";
    app.willAnswer(second, List.of("https://example.org/a"));
    assertEquals(second.replace("[1]", ""), ask(first.followUp("more")).text());
  }

  @Test
  void sourcesAreExactlyThoseAskedForAndTheUsersComeBack() {
    app.chinese = true;
    app.sources.add("finance");
    ask(Question.builder("papers").sources(Set.of(Source.ACADEMIC, Source.SOCIAL)));
    ask(Question.builder("only papers").sources(Set.of(Source.ACADEMIC)));
    backend = another();
    ask("as usual");
    assertEquals(
        List.of(Set.of("academic", "social"), Set.of("academic"), Set.of("web", "finance")),
        app.turns.stream().map(turn -> turn.sources).toList());
    assertEquals("", app.menu);
  }

  @Test
  void modelWithAnOpaqueIdIsNotClaimed() {
    var answer = ask(Question.builder("q").model("sonar"));
    assertEquals("experimental", answer.model());
    assertNote(answer, "Sonar was chosen, but");
    assertEquals("Best", app.model);
  }

  @Test
  void otherModesAreRefused() {
    refused(Question.builder("q").mode(Mode.RESEARCH), "cannot choose research mode");
    app.preferences.put("currentSearchModeID", "research");
    refused("\"research\" mode");
    app.preferences.clear();
    var answer = ask("q");
    assertNote(answer, "could not be confirmed");
    assertEquals("unknown", answer.model());
  }

  @Test
  void followUpNeedsItsThreadOnScreen() {
    var first = asking("first");
    first.answer();
    ask("second");
    refused(first.followUp("more"), "not on screen");
  }

  @Test
  void followUpThatLandsInNewThreadSaysSo() {
    app.willAnswer("Penguins live in the southern hemisphere.", List.of());
    var question = asking("first").followUp("more");
    app.faults.add(Fault.URL_STARTS_NEW_THREAD);
    assertNote(ask(question), "may have started a new thread");
  }

  @ParameterizedTest
  @ValueSource(strings = {"COPY_IGNORED", "COPY_GIVES_OLD_ANSWER"})
  void answerThatCannotBeCopiedIsLeftToCollect(Fault fault) {
    app.willAnswer("Penguins live in the southern hemisphere.", List.of());
    ask("first");
    app.faults.add(fault);
    var asking = asking("second");
    assertEquals(Failure.Fate.RUNNING, asking.failure().fate());
    app.faults.clear();
    assertTrue(
        another().collect(asking.handle, Events.NONE, new StopSignal()).text().contains("second"));
  }

  @Test
  void questionTooLongForUrlIsRefused() {
    refused(Question.builder("東".repeat(20_000)), "too long");
  }

  @Test
  void statusComesFromTwoPreferences() {
    assertEquals(
        "{mode=search, model=sonar_pro, app=ai.perplexity.mac, running=yes}",
        backend.status().toString());
    assertEquals(Set.of("currentSearchModeID", "currentSearchModeModelID_v2"), app.preferencesRead);
  }
}
