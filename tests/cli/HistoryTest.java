package tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import lib.api.ApiOptions;
import lib.client.Client;
import lib.client.Route;
import lib.core.Events;
import lib.core.Question;
import lib.core.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.WithApi;

/** Finding an answer again: by {@code last}, the start of its id, its words or its origin. */
class HistoryTest extends WithApi {
  private String ask(String question) {
    return pplx.run("--json", question).ok().json().get("id").text();
  }

  private String askAs(Run.Origin origin, String id) {
    var client = Client.open(pplx.host(), origin, List.of(), ApiOptions.DEFAULT);
    return client.askOnce(id, Question.of("from " + id), Route.DEFAULT, Events.NONE).await().id();
  }

  private Set<String> listed(String line) {
    return pplx.run((line + " --json").split(" ")).ok().json().items().stream()
        .map(run -> run.get("id").text())
        .collect(Collectors.toSet());
  }

  @Test
  void showHasTheQuestionAndDefaultsToTheUsersOwnLastRun() {
    pplx.run("history", "show").expect(2).says("no saved answer");
    var id = ask("about Rome");
    askAs(Run.Origin.MCP, "run_model");
    pplx.run("history", "show").ok().prints("> about Rome\n\nMCP is").says(id);
    assertEquals(
        "about Rome",
        pplx.run("history", "show", "last", "--json").ok().json().get("question").text());
    assertEquals(Script.standard().text + "\n", pplx.run("history", "show", "-q").ok().out());
  }

  @Test
  void lastIsALaterRunThatStillWaitsForItsAnswer() throws IOException {
    age(ask("first"), 5);
    api.next(Script.standard().held());
    var id = pplx.run("research", "submit", "deep").result().get("job_id").text();
    assertEquals(id, pplx.run("research", "get", "last").ok().result().get("job_id").text());
    pplx.run("research", "cancel", id.substring(5, 13)).ok();
    assertEquals(List.of(id), api.cancelled());
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancelled", "failed"})
  void lastStaysWithARunThatEndedBadlyAndLookingAtItChangesNothing(String end) throws IOException {
    var answered = ask("first");
    age(answered, 10);
    var run = api.next(Script.standard().held().with(script -> script.ending.put("status", end)));
    var id = pplx.run("research", "submit", "deep").result().get("job_id").text();
    if (end.equals("cancelled")) {
      pplx.run("research", "cancel", "last").ok();
    }
    run.release();
    for (int look = 0; look < 2; look++) {
      var result = pplx.run("research", "get", "last", "--wait").expect(1).result();
      assertEquals(id, result.get("job_id").text());
    }
    pplx.run("history").ok().prints("(" + end + ") deep");

    age(id, 5);
    var later = ask("later");
    age(later, 2);
    pplx.run("history", "show", id).expect(1);
    pplx.run("history", "rm", "last").ok().prints(later);
    pplx.run("history", "rm", "last").ok().prints(id);
    assertEquals(Set.of(answered), listed("history"));
  }

  private void age(String id, int seconds) throws IOException {
    Files.setLastModifiedTime(
        pplx.home().resolve("runs/" + id + ".json"),
        FileTime.from(Instant.now().minusSeconds(seconds)));
  }

  @Test
  void searchIsNotMisledByWhatABackendKeepsInItsHandle() throws IOException {
    var id = ask("about Rome");
    var file = pplx.home().resolve("runs/" + id + ".json");
    var data = "\"data\":{\"question\":\"x\",\"origin\":\"x\",";
    Files.writeString(file, Files.readString(file).replace("\"data\":{", data));
    assertEquals(Set.of(id), listed("history search rome --origin cli"));
  }

  @Test
  void startOfAnIdWorksUnlessItIsAmbiguous() {
    askAs(Run.Origin.SCRIPT, "run_abc");
    var sent = api.runIds().iterator().next();
    askAs(Run.Origin.SCRIPT, "run_abcd");
    askAs(Run.Origin.SCRIPT, "run_x1");
    pplx.run("history", "show", "run_ab").expect(2).says("2 ids start with run_ab");
    pplx.run("history", "show", "x").ok().prints("> from run_x1");
    pplx.run("--thread", "run_abc", "more").ok();
    assertEquals(sent, api.sent().get("previous_response_id").text());
  }

  @Test
  void searchShowsTheMatchingWords() {
    api.next(
        new Script(
            "Padding here. ".repeat(20)
                + "It lies on the SEINE, in France. "
                + "More padding. ".repeat(20)));
    var id = ask("about Paris");
    ask("about Rome");
    var out =
        pplx.run("history", "search", "seine", "paris")
            .ok()
            .prints(id, "on the SEINE, in France")
            .out();
    assertTrue(out.length() < 300 && !out.contains("Rome"), out);
    assertEquals(Set.of(), listed("history search snippet"));
    pplx.run("history", "search", " ").expect(2).says("no words");
  }

  @ParameterizedTest
  @ValueSource(strings = {"éCOLE", "ÉCOLE", "οδος", "İstanbul", "москва", "東京", "C++", "🙂"})
  void searchFindsWordsOfAnyScriptInAnyLetterCase(String word) {
    api.next(new Script("An École, ΟΔΟΣ, İstanbul, Москва, 東京タワー, c++ and 🙂."));
    var id = ask("many scripts");
    ask("about Rome");
    assertEquals(Set.of(id), listed("history search " + word));
  }

  @Test
  void batchesDoNotBuryQuestionsAndOriginsCanBeChosen() {
    var own = ask("mine");
    var model = askAs(Run.Origin.MCP, "run_model");
    var row = askAs(Run.Origin.BATCH, "batch_row");
    assertEquals(Set.of(own, model), listed("history"));
    pplx.run("history").ok().says("--origin batch");
    assertEquals(Set.of(row), listed("history --origin batch"));
    assertEquals(Set.of(own), listed("history search MCP --origin cli,chat"));
    assertEquals(Set.of(own, model, row), listed("history --origin all"));
    pplx.run("history", "--origin", "nope").expect(2).says("cli, chat, mcp, script, batch");
  }

  @Test
  void removalIsAllOrNothingAndSparesAnUncollectedRun() throws IOException {
    var kept = ask("about Rome");
    var gone = ask("about Paris");
    api.next(Script.standard().held());
    var going = pplx.run("research", "submit", "deep").result().get("job_id").text();
    pplx.run("history", "rm", gone, "nope").expect(2).says("No saved run");
    pplx.run("history", "rm", gone, going).expect(2).says("--force");
    assertEquals(Set.of(kept, gone, going), listed("history"));
    pplx.run("history", "rm", "--force", gone, going).ok();
    assertEquals(Set.of(kept), listed("history"));
    assertFalse(pplx.stored().contains("Paris"));
    pplx.run("-c", "more").expect(2).says("no earlier answer");
  }
}
