package tests.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import lib.api.ApiOptions;
import lib.client.Client;
import lib.client.Route;
import lib.core.Attachment;
import lib.core.Events;
import lib.core.Filters;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Run;
import lib.core.Source;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.WithApi;

/** What a follow-up keeps of its thread, and which answer {@code -c} follows. */
class FollowUpTest extends WithApi {
  private String ask(String line) {
    return pplx.run(("--json " + line).split(" ")).ok().json().get("id").text();
  }

  private String filters() {
    return Json.write(
        api.sent().get("tools").items().stream().map(tool -> tool.get("filters")).toList());
  }

  @Test
  void filtersGuidanceAndLevelCarryOverTurnAfterTurn() {
    ask("--model low --domain sec.gov --system Brief --country GB --max-tokens 99 q1");
    var first = api.sent();
    for (var turn : List.of("q2", "q3")) {
      ask("-c " + turn);
      assertEquals("low", api.sent().get("effort").text());
      assertEquals(first.get("tools"), api.sent().get("tools"));
      assertEquals("Brief", api.sent().get("input").items().getFirst().get("content").text());
      assertFalse(api.sent().get("max_output_tokens").isPresent());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--model medium,,medium,",
    "--mode reason,,low,",
    "--mode research,,fast,",
    "--model high,,fast,",
    "--model xhigh,--mode research,high,",
    "--model low,--mode search,fast,",
    "--model low,--mode research,high,",
    "--model medium,--mode reason,medium,",
    "--mode reason,--model fast,fast,",
    "--mode reason --model perplexity/sonar,,low,perplexity/sonar",
    "--mode research --model perplexity/sonar,,fast,perplexity/sonar",
    "--model perplexity/sonar,--mode reason,low,perplexity/sonar"
  })
  void nothingExpensiveCarriesOverAndWhatIsGivenWins(
      String first, String second, String effort, String model) {
    ask(first + " q1");
    ask(second == null ? "-c q2" : second + " -c q2");
    assertEquals(effort, api.sent().get("effort").text());
    assertEquals(model, api.sent().get("model").textOrNull());
  }

  @Test
  void newFilterReplacesThoseThatItContradicts() {
    ask("--recency 1w --domain a.org q");
    ask("-c --date-from 2026-03-01 --exclude-domain b.org q");
    assertEquals(
        "[{\"search_domain_filter\":[\"-b.org\"],\"search_after_date_filter\":\"03/01/2026\"}]",
        filters());
    ask("-c --date-to 2026-04-01 --sources web q");
    assertEquals(
        "[{\"search_after_date_filter\":\"03/01/2026\",\"search_before_date_filter\":\"04/01/2026\"}]",
        filters());
    ask("-c --recency 1d q");
    assertEquals("[{\"search_recency_filter\":\"day\"}]", filters());
  }

  @Test
  void schemaAndFilesAreForOneTurn() {
    pplx.write("schema.json", "{\"type\": \"object\"}");
    pplx.write("notes.txt", "notes");
    api.next(new Script("{}"));
    ask("--schema schema.json -f notes.txt q1");
    ask("-c q2");
    assertEquals("q2", api.sent().get("input").text());
    assertFalse(api.sent().get("response_format").isPresent());
  }

  @Test
  void withHistoryOffGuidanceAndDomainsAreNotSavedAndANoteSaysSo() throws IOException {
    pplx.run("config", "set", "history", "off").ok();
    ask("--model low --domain secret.org --system secret q1");
    pplx.run("-c", "q2").ok().says("guidance and domains were not kept");
    assertEquals("low", api.sent().get("effort").text());
    assertFalse(pplx.stored().contains("secret"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"history show", "research get"})
  void collectingAnAnswerMakesItTheLastButShowingAnOldOneDoesNot(String collect) {
    var run = api.next(Script.standard().held());
    var later = pplx.run("research", "submit", "b").result().get("job_id").text();
    var old = ask("a");
    run.release();
    pplx.run((collect + " " + later).split(" ")).ok();
    pplx.run((collect + " " + old).split(" ")).ok();
    ask("-c more");
    assertEquals(later, api.sent().get("previous_response_id").text());
  }

  @Test
  void collectingAServersRunLeavesTheUsersThreadAlone() {
    var own = ask("mine");
    var server = Client.open(pplx.host(), Run.Origin.MCP, List.of(), ApiOptions.DEFAULT);
    var theirs = server.submit(Question.of("a model's"), Route.DEFAULT, Events.NONE);
    var _ = theirs.awaitEnd();
    pplx.run("history", "show", theirs.id()).ok();
    ask("-c more");
    assertEquals(own, api.sent().get("previous_response_id").text());
  }

  @Test
  void emptyFileOfAnEarlierTurnDoesNotStopTheThread() {
    var first = ask("one");
    var second = ask("-c two");
    pplx.write("state/runs/" + first + ".json", "");
    ask("-c three");
    assertEquals(second, api.sent().get("previous_response_id").text());
  }

  @Test
  void emptyRecordOfTheLastAnswerDoesNotStopTheThreadEither() {
    var own = ask("mine");
    var server = Client.open(pplx.host(), Run.Origin.MCP, List.of(), ApiOptions.DEFAULT);
    server.ask(Question.of("a model's"), Route.DEFAULT, Events.NONE).await();
    pplx.write("state/last.json", "");
    pplx.run("history", "show").ok().prints("> mine");
    pplx.run("-c", "more").ok().says("last.json");
    assertEquals(own, api.sent().get("previous_response_id").text());
  }

  @Test
  void questionsThatDifferInAnyPartHaveDifferentDigests() {
    var day = LocalDate.of(2026, 1, 1);
    List<UnaryOperator<Question.Builder>> changes =
        List.of(
            same -> same,
            other -> other.text("r"),
            other -> other.model("x"),
            other -> other.system("x"),
            other -> other.schema("x"),
            other -> other.mode(Mode.REASON),
            other -> other.incognito(true),
            other -> other.sources(Set.of(Source.WEB)),
            other -> other.filters(Filters.NONE.withDomains(List.of("ab", "c"))),
            other -> other.filters(Filters.NONE.withDomains(List.of("a", "bc"))),
            other -> other.filters(new Filters(null, List.of(), List.of(), day, null, null)),
            other -> other.filters(new Filters(null, List.of(), List.of(), null, day, null)),
            other -> other.files(List.of(new Attachment("a", "text/plain", new byte[] {1}))),
            other -> other.files(List.of(new Attachment("a", "text/plain", new byte[] {2}))));
    var digests = new HashSet<String>();
    for (var change : changes) {
      var question = change.apply(Question.builder("q")).build();
      var twin = change.apply(Question.builder("q")).build();
      assertEquals(question, twin);
      assertEquals(question.digest(), twin.digest());
      assertTrue(digests.add(question.digest()), question::toString);
    }
  }
}
