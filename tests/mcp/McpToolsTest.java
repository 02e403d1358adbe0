package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import tests.api.Exchange;
import tests.api.Script;
import tests.api.StandInApi;
import tests.support.Await;

/** What each tool sends and returns, and what is logged of it. */
class McpToolsTest extends WithServer {
  private static List<Json> records(RawClient server) {
    assertEquals(0, server.finish());
    return server.err().lines().map(Json::parse).toList();
  }

  @Test
  void searchSendsItsFiltersAndFollowsUp() throws IOException {
    var server = inProcess();
    var first =
        data(
            server,
            "search",
            "query",
            "q",
            "model",
            "sonar-reasoning",
            "recency",
            "week",
            "domains",
            List.of("-example.org"));
    assertHolds(Json.write(api.sent()), "\"low\"", "\"week\"", "\"-example.org\"");
    data(server, "search", "query", "and?", "thread_id", first.get("id").text());
    assertEquals(first.get("id"), api.sent().get("previous_response_id"));
    pplx.run("-c", "and?").expect(2).says("no earlier answer");
  }

  @Test
  void badArgumentsAreNamedAndNothingIsSent() throws IOException {
    var server = inProcess();
    assertError(server.call("search", "query", " "), "query");
    assertError(server.call("search", "query", List.of("q")), "query", "string");
    assertError(server.call("search", "query", "q", "sources", "books"), "sources", "academic");
    assertError(server.call("search", "query", "q", "sources", "[web"), "sources", "array");
    assertError(server.call("search", "query", "q", "sources", List.of(1)), "sources");
    assertError(server.call("search", "query", "q", "recency", "soon"), "recency", "week");
    assertError(server.call("search", "query", "q", "domains", "a b"), "domains");
    assertError(server.call("search", "query", "q", "domains", "a.org,-b.org"), "domains");
    assertError(server.call("search", "query", "q", "thread_id", "resp_x"), "resp_x");
    assertError(server.call("search", "query", "x".repeat(9 << 20)), "8 MiB");
    assertError(server.call("research", "query", "q", "recency", "day"), "no argument \"recency\"");
    assertError(server.call("get_result", "id", "../settings"), "not a run id");
    assertError(server.call("get_result", "id", "run_1"), "run_1");
    assertError(server.call("get_result", "id", "run_1", "page", 0), "page");
    assertError(server.call("perplexity_search", "query", "q", "num_results", 2.5), "num_results");
    assertError(server.call("perplexity_search", "query", "😀".repeat(4097)), "4,096");
    assertEquals(List.of(), api.posts());
  }

  @Test
  void whatClientsAddToCallsIsIgnoredButAMisspeltFilterIsNot() throws IOException {
    var server = inProcess();
    data(server, "search", "query", "q", "wait_for_previous", true, "toolCallId", "call_1");
    assertEquals(List.of("effort", "input", "stream"), List.copyOf(api.sent().fields().keySet()));
    assertError(
        server.call("search", "query", "q", "toolCallId", "call_1", "recensy", "day"), "recensy");
    assertEquals(1, api.posts().size());
  }

  @Test
  void everyModelThatIsListedCanSearch() throws IOException {
    var server = inProcess();
    var ids =
        data(server, "list_models").get("models").items().stream()
            .map(model -> model.get("id").text())
            .toList();
    assertTrue(
        ids.containsAll(List.of("fast", "medium", "sonar", "openai/gpt-6-luna")), ids::toString);
    ids.forEach(id -> data(server, "search", "query", "q", "model", id));
  }

  @Test
  void theInstructionsOfBothErasNameEveryToolAndAreShort() throws IOException {
    var server = inProcess();
    var classic =
        server
            .request("initialize", RawClient.hello(RawClient.CLASSIC))
            .result()
            .get("instructions");
    names(server.tools()).forEach(name -> assertHolds(classic.text(), "Use " + name + " "));
    assertTrue(classic.text().length() < 2000);
    assertEquals(
        classic,
        server
            .connect(RawClient.MODERN)
            .request("server/discover", Map.of())
            .result()
            .get("instructions"));
  }

  @Test
  void longSnippetsAreShortenedUntilEveryResultFitsAPage() throws IOException {
    var snippet = "A \"quoted\" line 😀.\n".repeat(200);
    var hits =
        IntStream.range(0, 20)
            .mapToObj(i ->
                Map.of(
                    "title",
                    "T",
                    "url",
                    "https://example.org/" + i,
                    "snippet",
                    i == 0 ? "Short." : snippet))
            .toList();
    api.fail("POST /search", 2, exchange -> exchange.reply(Map.of("results", hits)));
    var result = inProcess().call("perplexity_search", "query", "q", "num_results", 20);
    var data = data("perplexity_search", result);
    var snippets =
        data.get("results").items().stream().map(hit -> hit.get("snippet").text()).toList();
    assertEquals(20, snippets.size());
    assertEquals("Short.", snippets.getFirst());
    assertTrue(snippet.startsWith(snippets.getLast().replaceFirst("…$", "")));
    assertHolds(data.get("note").text(), "shortened");
    var official = inProcess("--tools", "official");
    for (var text : List.of(text(result), text(official.call("perplexity_search", "query", "q")))) {
      assertHolds(text, "example.org/19", "shortened");
      assertTrue(text.length() > 23_000 && text.length() <= 24_000, () -> "" + text.length());
    }
  }

  @Test
  void halfASurrogatePairBreaksNothing() throws IOException {
    api.otherwise = request -> new Script(request.get("input").text());
    var server = inProcess();
    assertHolds(data(server, "search", "query", "a\ud83d b").get("answer").text(), " b");
    assertEquals(2, records(server).size());
  }

  @Test
  void badFlagsEndTheServerBeforeItStarts() {
    pplx.run("mcp", "--wait", "0").expect(2).says("--wait");
    pplx.run("mcp", "--wait", "NaN").expect(2).says("--wait");
    pplx.run("mcp", "--primary", "bing").expect(2).says("bing");
    pplx.run("mcp", "--fallback", "bing").expect(2).says("bing");
    pplx.run("mcp", "--sources", "books").expect(2).says("books");
    pplx.run("mcp", "--primary", "api", "--fallback", "api").expect(2).says("same");
  }

  @Test
  void theDailyBudgetStopsASixthResearch() throws IOException {
    api.otherwise = _ -> Script.standard().with(script -> script.costUsd = 0.9);
    var server = inProcess();
    for (int i = 0; i < 5; i++) {
      data(server, "research", "query", "q");
    }
    assertError(server.call("research", "query", "q"), "daily-budget", "$5.00");
    assertEquals(5, api.posts().size());
  }

  @Test
  void rankedSearchHasSearchMcpsShapeAndLimits() throws IOException {
    var server = inProcess();
    var hits = data(server, "perplexity_search", "query", " q ").get("results").items();
    assertEquals("{\"query\":\"q\",\"max_results\":10}", Json.write(api.sent()));
    assertEquals(
        List.of("title", "url", "last_update", "snippet", "date"),
        List.copyOf(hits.getFirst().fields().keySet()));
    assertEquals("2026-10-01", hits.get(0).get("last_update").text());
    assertEquals("2026-01-31", hits.get(1).get("last_update").text());
    assertFalse(hits.get(2).get("date").isPresent());
    assertEquals("", hits.get(5).get("last_update").textOrNull());
    Map.of(-3, 1, 0, 1, 30, 20, "7.0", 7, new BigDecimal("1e999"), 20)
        .forEach((asked, sent) -> {
          data(server, "perplexity_search", "query", "é".repeat(4096), "num_results", asked);
          assertEquals((long) sent, api.sent().get("max_results").number(0));
        });
    api.fail("POST /search", 1, exchange -> exchange.reply(Map.of("results", List.of())));
    assertEquals("{\"results\":[]}", text(server.call("perplexity_search", "query", "q")));
  }

  @Test
  void rankedSearchRepeatsOnlyAFailedConnectAndOnlyOnce() throws IOException {
    api.fail("POST /search", 1, exchange -> exchange.error(503, "busy", "Busy."));
    assertError(inProcess().call("perplexity_search", "query", "q"), "503");
    assertEquals(1, api.posts().size());

    pplx.env.putAll(Map.of("PERPLEXITY_BASE_URL", "http://127.0.0.1:1", "LOG_LEVEL", "10"));
    var server = inProcess();
    assertError(server.call("perplexity_search", "query", "q"), "Cannot connect");
    assertEquals(
        2,
        records(server).stream().filter(one -> one.get("message").text().contains("POST")).count());
  }

  @Test
  void callsThatCannotBeCollectedFailAtTheWaitAndHangUp() throws IOException {
    api.fail("POST /search", 1, Exchange::stall);
    var server = inProcess("--wait", "1");
    assertError(server.call("perplexity_search", "query", "q"), "did not answer within 1 s");
    Await.until("the connection is closed", () -> api.openConnections() == 0);
    api.fail("GET /v1/models", 1, Exchange::stall);
    assertError(server.call("list_models"), "did not answer");
  }

  @Test
  void eachCallLogsAStartAndAnEnd() throws IOException {
    var server = inProcess();
    server.call("perplexity_search", "query", " 😀 ", "num_results", 99);
    server.call("perplexity_search", "query", "");
    api.fail("POST", 1, exchange -> exchange.error(500, "oops", "Broken."));
    server.call("perplexity_search", "query", "q");
    server.call("search", "query", "my key is " + StandInApi.KEY);
    server.call("list_sources");
    var records = records(server);
    assertEquals(
        List.of(
            "perplexity_search.success info ok",
            "perplexity_search.invalid_input warning invalid_input",
            "perplexity_search.provider_error error provider_error",
            "search.success info ok",
            "list_sources.success info ok"),
        IntStream.range(0, 5)
            .mapToObj(i -> records.get(2 * i + 1))
            .map(end ->
                Stream.of("event", "level", "provider_status")
                    .map(name -> end.get(name).text())
                    .collect(Collectors.joining(" ")))
            .toList());
    var start = records.getFirst();
    var end = records.get(1);
    assertEquals("perplexity_search.start", start.get("event").text());
    assertTrue(start.get("request_id").text().matches("[0-9a-f]{32}"));
    assertEquals(start.get("request_id"), end.get("request_id"));
    assertNotEquals(start.get("request_id"), records.get(2).get("request_id"));
    assertTrue(Instant.parse(start.get("timestamp").text()).isBefore(Instant.now()));
    assertHolds(
        Json.write(end),
        "\"logger\":\"pplx\"",
        "\"query\":\" 😀 \",\"query_length\":3,\"num_results\":99,\"timeout_ms\":5000",
        "\"duration_ms\":",
        "\"result_count\":20");
    assertHolds(records.get(5).get("exception").text(), "Broken.");
    assertFalse(server.err().contains(StandInApi.KEY));
  }

  @Test
  void logFormatAndLevelAreHonoured() throws IOException {
    pplx.env.putAll(Map.of("LOG_FORMAT", " Console ", "LOG_LEVEL", "warning"));
    pplx.env.remove("PERPLEXITY_API_KEY");
    var server = inProcess();
    server.call("perplexity_search", "query", "two\nlines \u001b[2J");
    server.finish();
    assertEquals(1, server.err().lines().count());
    assertHolds(server.err(), "Z [error] perplexity_search.auth_error ", "query=\"two\\nlines");
    assertFalse(server.err().contains("\u001b"));

    pplx.env.putAll(Map.of("LOG_FORMAT", "xml", "LOG_LEVEL", "chatty"));
    server = inProcess();
    server.call("perplexity_search", "query", "q");
    assertEquals(2, records(server).size());
  }

  @Test
  void withHistoryOffNoQuestionOrAnswerIsLogged() throws IOException {
    pplx.run("config", "set", "history", "off").ok();
    pplx.env.put("LOG_LEVEL", "debug");
    api.next(new Script("A secret answer."));
    var server = inProcess();
    data(server, "search", "query", "a secret question");
    data(server, "perplexity_search", "query", "a secret question");
    api.fail("POST", 1, exchange -> exchange.error(400, "invalid", "Bad: a secret question"));
    assertError(server.call("research", "query", "a secret question"), "secret");
    assertError(server.call("perplexity_search", "query", "q", "num_results", "secret"));
    assertEquals(0, server.finish());
    assertHolds(server.err(), "search.success", "research.provider_error", "\"query_length\":17");
    assertFalse((server.err() + pplx.stored()).contains("secret"), server::err);
  }
}
