package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import tests.api.Script;

/** {@code --tools}, and the drop-in for Perplexity's own server, whose 1.2.1 gave these shapes. */
class McpOfficialToolsTest extends WithServer {
  private static final List<Object> QUESTION = List.of(message("user", "q"));

  static Object message(String role, String content) {
    return Json.with("role", role).with("content", content);
  }

  private static Json official(RawClient server, String tool, Object... arguments) {
    var result = server.call(tool, arguments);
    var data = data("official/" + tool, result);
    assertEquals(text(result), data.fields().values().iterator().next().text());
    return data;
  }

  @Test
  void theToolsHaveThatServersNamesAndArguments() throws IOException {
    var tools = inProcess("--tools", "official").tools();
    var filters = " search_recency_filter search_domain_filter";
    assertEquals(
        List.of(
            "perplexity_ask messages" + filters + " search_context_size",
            "perplexity_reason messages" + filters + " search_context_size",
            "perplexity_research messages",
            "get_result id page",
            "perplexity_search query max_results max_tokens_per_page country" + filters),
        tools.stream()
            .map(tool ->
                tool.get("name").text()
                    + " "
                    + String.join(" ", tool.get("inputSchema").get("properties").fields().keySet()))
            .toList());
    tools.forEach(tool ->
        assertMatchesSnapshot(
            tool.get("name").text().equals("get_result") ? "" : "official/", tool));
  }

  @Test
  void eachToolRunsAtItsLevelAndReturnsOneStringThatEndsWithEverySource() throws IOException {
    var server = inProcess("--tools", "official");
    Map.of("perplexity_ask", "fast", "perplexity_reason", "medium", "perplexity_research", "high")
        .forEach((tool, level) -> {
          assertEquals(
              Map.of(
                  "response",
                  """
                  MCP is a protocol.[1] It has tools.[2]

                  Citations:
                  [1] https://example.org/a
                  [2] https://example.org/b
                  [3] https://example.org/c
                  """),
              official(server, tool, "messages", QUESTION).value());
          assertEquals(level, api.sent().get("effort").text());
        });
    api.next(new Script("So.[web:9]", "https://example.org/a"));
    var result = server.call("perplexity_ask", "messages", Json.write(QUESTION));
    assertTrue(
        text(result).matches("(?s)So\\.\\[9]\n\nNote: .*\n\nCitations:\n.*a\n"), text(result));
    var run = result.get("_meta").get("pplx/run");
    assertHolds(Json.write(run), "\"backend\":\"api\"", "\"model\":", "\"cost_usd\":0.00101");
    pplx.run("history", "show", run.get("id").text()).ok().prints("So.");
  }

  @Test
  void aConversationAndItsFiltersAreSentWhole() throws IOException {
    var server = inProcess("--tools", "official", "--model", "sonar");
    var talk =
        List.of(
            message("system", "Be brief."),
            message("user", "a"),
            message("assistant", "b"),
            message("user", "c"));
    official(
        server,
        "perplexity_reason",
        "messages",
        talk,
        "search_recency_filter",
        "week",
        "search_domain_filter",
        List.of("-example.org"),
        "search_context_size",
        "high");
    assertEquals(talk, api.sent().get("input").value());
    assertEquals(
        Json.parse(
            """
            [{"type": "web_search", "max_tokens": 8000, "max_tokens_per_page": 2048,
              "filters": {"search_domain_filter": ["-example.org"], "search_recency_filter": "week"}}]
            """),
        api.sent().get("tools"));
    assertEquals("medium", api.sent().get("effort").text());
  }

  @Test
  void badMessagesAreNamedAndNothingIsSent() throws IOException {
    var server = inProcess("--tools", "official");
    for (var messages :
        List.of(
            "q",
            List.of(),
            List.of("q"),
            List.of(message("tool", "q")),
            List.of(message("user", " ")),
            List.of(Map.of("role", "user", "content", List.of("q"))),
            List.of(message("user", "x".repeat(9 << 20)), message("user", "q")))) {
      assertError(server.call("perplexity_ask", "messages", messages), "messages");
    }
    assertError(
        server.call("perplexity_ask", "messages", QUESTION, "search_context_size", "huge"),
        "search_context_size",
        "medium");
    assertError(
        server.call("perplexity_research", "messages", QUESTION, "search_recency_filter", "day"),
        "no argument");
    assertError(server.call("perplexity_search", "query", "q", "country", "XX"), "country");
    assertEquals(List.of(), api.posts());
  }

  @Test
  void slowResearchGivesAnIdAndALongOneComesInPages() throws IOException {
    var run =
        api.next(
            new Script("A finding.[1]\n\n".repeat(2000).strip(), "https://example.org/a").held());
    run.deltaChars = 4000;
    var server = inProcess("--tools", "official", "--wait", "0.3");
    var going = official(server, "perplexity_research", "messages", QUESTION);
    var id = going.get("id").text();
    assertEquals("running", going.get("status").text());
    assertHolds(going.get("response").text(), "get_result", id);
    awaitSaved(1);
    run.release();

    var first =
        official(inProcess("--tools", "official"), "perplexity_research", "messages", QUESTION);
    assertHolds(first.get("response").text(), "[1] https://example.org/a", "Page 1 of 2", id);
    collected(server, id);
    var second = data(server, "get_result", "id", id, "page", 2).get("answer").text();
    assertEquals(run.text, first.get("response").text().split("\n\nCitations:")[0] + second);
    assertEquals(1, api.posts().size());
  }

  @Test
  void theBudgetHolds() throws IOException {
    pplx.run("config", "set", "daily-budget", "0.5").ok();
    assertError(
        inProcess("--tools", "official").call("perplexity_research", "messages", QUESTION),
        "daily-budget");
    assertEquals(List.of(), api.posts());
  }

  @Test
  void rankedSearchReturnsOneStringAndOurOwnTakesTheSameArguments() throws IOException {
    Object[] arguments = {
      "query",
      "q",
      "max_results",
      3,
      "max_tokens_per_page",
      256,
      "country",
      "gb",
      "search_recency_filter",
      "day",
      "search_domain_filter",
      List.of("example.org")
    };
    var sent =
        Json.parse(
            """
            {"query": "q", "max_results": 3, "max_tokens_per_page": 256, "country": "GB",
             "search_domain_filter": ["example.org"], "search_recency_filter": "day"}
            """);
    var text =
        official(inProcess("--tools", "official"), "perplexity_search", arguments)
            .get("results")
            .text();
    assertEquals(sent, api.sent());
    assertTrue(
        text.startsWith(
            """
            Found 3 search results:

            1. **Result 1**
               URL: https://www.example.org:8443/1
               About <q> & more
               Date: 2026-01-31

            2. **\
            """),
        text);
    assertTrue(text.endsWith("8443/3\n   About <q> & more\n\n"), text);

    var own = inProcess();
    assertEquals(3, data(own, "perplexity_search", arguments).get("results").items().size());
    assertEquals(sent, api.sent());
    assertError(
        own.call("perplexity_search", "query", "q", "num_results", 2, "max_results", 3), "differ");
  }

  @Test
  void onlyTheNamedToolsAreOfferedOrSpokenOf() throws IOException {
    assertEquals(6, inProcess("--tools", "Official, fetch").tools().size());
    var server = inProcess("--tools", "fetch,search");
    assertEquals(List.of("search", "fetch"), names(server.tools()));
    assertEquals(
        -32602,
        server.begin("research", "query", "q").response().get("error").get("code").number(0));
    var instructions =
        server
            .request("initialize", RawClient.hello(RawClient.CLASSIC))
            .result()
            .get("instructions")
            .text();
    assertHolds(instructions, "Use search", "Use fetch");
    assertFalse(
        (instructions + Json.write(server.tools())).matches("(?s).*(get_result|research).*"));
    Stream.of("serch", "", "search,")
        .forEach(
            list -> pplx.run("mcp", "--tools=" + list).expect(2).says("no tool").says("official"));
  }

  @Test
  void withoutGetResultTheSameCallCollectsTheWholeAnswer() throws IOException {
    var run = api.next(new Script("word ".repeat(6000).strip()).held());
    run.deltaChars = 4000;
    var going = data(inProcess("--tools", "research", "--wait", "0.3"), "research", "query", "q");
    assertHolds(going.get("next").text(), "same call again");
    awaitSaved(1);
    run.release();
    assertEquals(
        run.text,
        data(inProcess("--tools", "research"), "research", "query", "q").get("answer").text());
    assertEquals(1, api.posts().size());
  }

  @Test
  void adviceAfterABadRequestNamesNoToolThatIsMissing() throws IOException {
    var server = inProcess("--tools", "official");
    api.fail("POST", 1, exchange -> exchange.error(400, "invalid_request", "Bad filter."));
    var bad = server.call("perplexity_search", "query", "q");
    assertError(bad, "Bad filter.", "Nothing was billed");
    assertFalse(text(bad).contains("list_models"), text(bad));
  }

  @Test
  void aRateLimitsAdvicePassesOnTheWait() throws IOException {
    api.fail(
        "POST",
        1,
        exchange -> exchange.error(429, "rate_limit_exceeded", "Slow down.", "Retry-After: 600"));
    var limited = inProcess("--tools", "official").call("perplexity_ask", "messages", QUESTION);
    assertError(limited, "Nothing was billed", "10 minutes");
  }

  @Test
  void aRefusalAfterATryThatMayHaveBeenBilledDoesNotClaimToBeFree() throws IOException {
    api.fail("POST", 1, exchange -> exchange.error(500, "internal_error", "Oops."));
    api.fail(
        "POST",
        1,
        exchange -> exchange.error(429, "rate_limit_exceeded", "Slow down.", "Retry-After: 600"));
    var limited = inProcess("--tools", "official").call("perplexity_ask", "messages", QUESTION);
    assertError(limited, "Slow down.");
    assertFalse(text(limited).contains("Nothing was billed"), text(limited));
  }
}
