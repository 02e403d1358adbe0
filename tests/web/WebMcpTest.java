package tests.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lib.host.Json;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.mcp.RawClient;
import tests.support.Await;
import tests.support.Sandbox;
import tests.web.StandInSite.Quirk;

/** The MCP server as a real process, answering through a real browser. */
class WebMcpTest {
  private final StandInSite site = new StandInSite();
  private Sandbox pplx;

  @BeforeEach
  void start(@TempDir Path root) {
    pplx = new Sandbox(root);
    site.signIn(pplx);
  }

  @AfterEach
  void stop() {
    site.close();
  }

  private RawClient server(String... flags) {
    return new RawClient(pplx.builder(pplx.command("mcp", flags))).connect(RawClient.CLASSIC);
  }

  /** Closes the server's input, after which its driver and browser must go too. */
  private void assertEndsWithItsInput(RawClient server) {
    assertFalse(Rig.processesOf(pplx.home()).isEmpty());
    assertEquals(0, server.finish(), server::err);
    Rig.awaitNoProcesses(pplx.home());
    assertEquals(List.of(), server.strays());
    assertFalse(server.err().contains("\tat ") || server.err().contains(StandInSite.TOKEN));
  }

  @Test
  void searchAnswersAndFollowsUpAndAnIdleBrowserEndsWithTheInput() {
    try (var server = server()) {
      var first =
          server
              .call("search", "query", "東京?", "model", "grok", "sources", "academic")
              .get("structuredContent");
      assertEquals(
          "You asked: " + site.asked().getFirst().question + " [1]", first.get("answer").text());
      assertTrue(site.asked().getFirst().question.startsWith("東京?"));
      assertEquals("web grok47", first.get("backend").text() + " " + first.get("model").text());
      assertEquals(
          "https://example.org/one", first.get("citations").items().getFirst().get("url").text());
      assertEquals(List.of("scholar"), site.asked().getFirst().params.get("sources").texts());

      site.with(Quirk.SIGNED_OUT);
      var refused = server.call("search", "query", "and?", "thread_id", first.get("id").text());
      assertTrue(refused.get("isError").isTrue());
      assertTrue(Json.write(refused).contains("pplx login"));

      site.without(Quirk.SIGNED_OUT);
      server.call("search", "query", "and?", "thread_id", first.get("id").text());
      assertEquals(2, site.asked().size());
      assertEquals(site.asked().getFirst().thread, site.asked().getLast().thread);
      assertEndsWithItsInput(server);
    }
  }

  @Test
  void questionAtATerminalIsAnsweredDuringAnIncognitoServersResearch() {
    var research = Script.answer("Deep.[1]").holdAfter(2);
    site.next(research);
    try (var server = server("--incognito")) {
      var deep = server.begin("research", "query", "deep");
      Await.until("the research runs", () -> site.asked().size() == 1);
      var browser = Rig.browsersOf(pplx.home());
      pplx.start("quick one").finish().ok().prints("You asked: quick one");
      assertEquals(browser, Rig.browsersOf(pplx.home()));
      research.release();
      assertTrue(Json.write(deep.result()).contains("Deep.[1]"));
      assertEndsWithItsInput(server);
    }
    assertEquals(List.of(true, false), site.asked().stream().map(SiteRun::isIncognito).toList());
  }

  @Test
  void inputClosingDuringQueriesStopsTheSearchAndLeavesTheResearch() {
    site.answerWith(question -> Script.answer("Never whole").holdAfter(2));
    try (var server = server()) {
      server.begin("search", "query", "quick");
      server.begin("research", "query", "deep");
      Await.until("both have arrived", () -> site.asked().size() == 2);
      assertEndsWithItsInput(server);
    }
    for (var run : site.asked()) {
      assertEquals(run.question.startsWith("quick"), run.wasTerminated(), run.question);
    }
  }

  @Test
  void theOfficialToolsAnswerAndTheirResearchIsATaskThatOutlivesARestart() {
    var question = List.of(Map.of("role", "user", "content", "q"));
    var research = Script.answer("Deep.[1]").holdAfter(2);
    String id;
    try (var server = server("--tools", "official").connect(RawClient.MODERN)) {
      for (var tool : List.of("perplexity_ask", "perplexity_reason")) {
        var result = server.call(tool, "messages", question);
        var response = result.get("structuredContent").get("response").text();
        assertTrue(
            response.contains("Citations:\n[1] https://example.org/one"), Json.write(result));
      }
      var refused =
          server.call("perplexity_ask", "messages", question, "search_context_size", "low");
      assertTrue(Json.write(refused).contains("cannot honour"), Json.write(refused));
      assertEquals(2, site.asked().size());

      site.next(Script.answer("Never whole").holdAfter(2), research);
      var doomed = startTask(server, question);
      server.request("tasks/cancel", RawClient.task(doomed)).result();
      assertTrue(site.asked().getLast().wasTerminated());
      assertEquals("cancelled", server.awaitTask(doomed).get("status").text());
      id = startTask(server, question);
      assertEndsWithItsInput(server);
    }
    int asked = site.asked().size();
    research.release();
    try (var server = server("--tools", "official").connect(RawClient.MODERN)) {
      var result = server.awaitTask(id).get("result");
      assertTrue(
          result.get("structuredContent").get("response").text().startsWith("Deep.[1]"),
          Json.write(result));
      assertEndsWithItsInput(server);
    }
    assertEquals(asked, site.asked().size());
  }

  private static String startTask(RawClient server, Object messages) {
    return server
        .request("tools/call", RawClient.taskCall("perplexity_research", "messages", messages))
        .result()
        .get("taskId")
        .text();
  }
}
