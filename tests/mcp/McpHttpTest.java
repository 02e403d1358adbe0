package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.mcp.RawClient.CLASSIC;
import static tests.mcp.RawClient.MODERN;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.support.Await;

/** Streamable HTTP as its clients use it, in both eras. */
class McpHttpTest extends WithServer {
  @Test
  void theSdksClassicClientAsksAndEndsItsSession() {
    var server = listen();
    var transport =
        HttpClientStreamableHttpTransport.builder(server.url.toString())
            .requestBuilder(
                HttpRequest.newBuilder().header("Authorization", "Bearer " + server.token))
            .build();
    var patience = Duration.ofSeconds(90);
    try (var client =
        McpClient.sync(transport)
            .initializationTimeout(patience)
            .requestTimeout(patience)
            .build()) {
      assertEquals("pplx", client.initialize().serverInfo().name());
      var result =
          client.callTool(new McpSchema.CallToolRequest("search", Map.of("query", "q"), null));
      assertEquals(
          Script.standard().text, new Json(result.structuredContent()).get("answer").text());
      assertTrue(client.closeGracefully());
    }
  }

  @Test
  void progressComesOnAnEventStreamThatEndsWithTheResult() {
    var server = listen();
    for (var version : List.of(CLASSIC, MODERN)) {
      var run = api.next(Script.standard().held());
      var posted =
          server
              .connect(version)
              .request(
                  "tools/call",
                  Json.with("name", "search")
                      .with("arguments", Map.of("query", "q"))
                      .with("_meta", Map.of("progressToken", "t")));
      var heard = new ArrayList<Json>();
      posted.read(message -> {
        heard.add(message);
        run.release();
      });
      assertEquals("t", heard.getFirst().get("params").get("progressToken").text());
      assertEquals(run.text, data("search", heard.getLast().get("result")).get("answer").text());
      assertEquals(
          "no", posted.reply().join().headers().firstValue("X-Accel-Buffering").orElse(""));
    }
  }

  @Test
  void aClientThatTakesNoStreamAndKeepsNoSessionGetsPlainJson() {
    var server = listen();
    api.next(Script.standard().with(run -> run.delay = Duration.ofMillis(700)));
    var curl = new RawHttpClient(server.url, server.token, CLASSIC);
    curl.headers.putAll(Map.of("Accept", "*/*", "MCP-Protocol-Version", ""));
    var posted = curl.begin("search", "query", "naïve 東京 😀");
    assertEquals("completed", data("search", posted.result()).get("status").text());
    assertEquals(
        "application/json", posted.reply().join().headers().firstValue("Content-Type").orElse(""));
    assertEquals("naïve 東京 😀", api.sent().get("input").text());
  }

  @Test
  void aClassicCancelReachesOnlyItsOwnSession() {
    var server = listen();
    var mine = server.connect(CLASSIC);
    var theirs = server.connect(CLASSIC);
    var modern = server.connect(MODERN);
    var run = Script.standard().held();
    api.otherwise = _ -> run;
    var doomed = mine.begin("search", "query", "mine");
    awaitSaved(1);
    var doomedRun = List.copyOf(api.runIds());
    var spared =
        List.of(theirs.begin("search", "query", "theirs"), modern.begin("search", "query", "new"));
    spared.forEach(call -> assertEquals(doomed.id(), call.id(), "the ids collide"));
    awaitSaved(3);

    modern.cancel(doomed);
    new RawHttpClient(server.url, server.token, CLASSIC).cancel(doomed);
    mine.cancel(doomed);
    assertEquals(List.of(), doomed.messages());
    Await.until("the search is cancelled", () -> !api.cancelled().isEmpty());
    run.release();
    spared.forEach(
        call -> assertEquals(run.text, data("search", call.result()).get("answer").text()));
    assertEquals(doomedRun, api.cancelled());
  }

  @Test
  void closingTheStreamCancelsInTheModernEraOnly() throws IOException {
    var server = listen();
    api.next(Script.standard().held());
    var modern = server.connect(MODERN).begin("search", "query", "new");
    awaitSaved(1);
    modern.hangUp();
    Await.until("the search is cancelled", () -> api.cancelled().size() == 1);

    var run = api.next(Script.standard().held());
    var classic = server.connect(CLASSIC);
    var dropped = classic.begin("search", "query", "old");
    awaitSaved(2);
    dropped.hangUp();
    Await.until("the wait has ended", () -> server.child.err().contains("search.success"));
    run.release();
    var again = data("search", classic.begin("search", "query", "old").result());
    assertEquals(run.text, again.get("answer").text());
    assertEquals(2, api.posts().size(), "the repeat joined the run that was left");
    assertEquals(1, api.cancelled().size());
  }

  @Test
  void aSessionOutlivesARestartButNotItsEnd() {
    var first = listen();
    var session = first.connect(CLASSIC).headers.get("Mcp-Session-Id");
    first.close();
    var second = listen();
    assertEquals(first.token, second.token);
    var client = new RawHttpClient(second.url, second.token, CLASSIC);
    client.headers.put("Mcp-Session-Id", session);
    api.next(Script.standard().held());
    var open = client.begin("search", "query", "q");
    awaitSaved(1);

    assertEquals(200, client.raw("DELETE", new byte[0]).status());
    assertEquals(List.of(), open.messages());
    Await.until("the search is cancelled", () -> api.cancelled().size() == 1);
    assertEquals(404, client.request("ping", Map.of()).status());
    client.headers.put("Mcp-Session-Id", "made-up");
    assertEquals(404, client.request("ping", Map.of()).status());
    client.open().request("ping", Map.of()).result();
  }

  @Test
  void eachEraHasItsOwnStatusesAndHeaders() {
    var server = listen();
    var classic = server.connect(CLASSIC);
    assertEquals("200 -32601", classic.request("prompts/list", Map.of()).refusal());
    assertEquals(405, classic.raw("GET", new byte[0]).status());
    classic.headers.put("MCP-Protocol-Version", "1999-01-01");
    assertEquals(400, classic.request("ping", Map.of()).status());
    classic.headers.put("MCP-Protocol-Version", MODERN);
    assertEquals(400, classic.request("tools/list", Map.of()).status());

    var modern = server.connect(MODERN);
    assertEquals("404 -32601", modern.request("prompts/list", Map.of()).refusal());
    assertEquals("400 -32602", modern.begin("no_such_tool").refusal());
    assertEquals(405, modern.raw("DELETE", new byte[0]).status());
    for (var header : List.of("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name")) {
      for (var value : List.of("", "Search", "=?base64?!?=")) {
        var sloppy = new RawHttpClient(server.url, server.token, MODERN);
        sloppy.headers.put(header, value);
        assertEquals("400 -32020", sloppy.begin("search", "query", "q").refusal(), header);
      }
    }
    assertEquals(List.of(), api.posts());
    modern.headers.putAll(Map.of("Mcp-Name", "=?base64?c2VhcmNo?=", "Mcp-Session-Id", "ignored"));
    data("search", modern.begin("search", "query", "q").result());

    modern.headers.put("MCP-Protocol-Version", "2099-01-01");
    var future = Map.of("io.modelcontextprotocol/protocolVersion", "2099-01-01");
    assertEquals("400 -32022", modern.request("tools/list", Map.of("_meta", future)).refusal());
  }

  @Test
  void manyClientsAtOnceEachGetTheirOwnAnswer() {
    var server = listen();
    var gate = new CountDownLatch(1);
    api.otherwise =
        request -> new Script("Re: " + request.get("input").text()).with(run -> run.gate = gate);
    var calls = new ArrayList<RawHttpClient.Posted>();
    for (int i = 0; i < 10; i++) {
      var client = server.connect(i % 2 == 0 ? CLASSIC : MODERN);
      for (int call = 0; call < 5; call++) {
        calls.add(client.begin("search", "query", "q" + calls.size()));
      }
    }
    Await.until("all are upstream at once", () -> api.runIds().size() == calls.size());
    gate.countDown();
    for (int i = 0; i < calls.size(); i++) {
      assertEquals("Re: q" + i, data("search", calls.get(i).result()).get("answer").text());
    }
    assertEquals(calls.size(), api.posts().size());
  }

  @Test
  void sigtermTellsOpenCallsAndLeavesResearchGoing() throws Exception {
    var server = listen();
    var client = server.connect(CLASSIC);
    api.next(Script.standard().held());
    var search = client.begin("search", "query", "quick");
    awaitSaved(1);
    var quick = List.copyOf(api.runIds());
    var run = api.next(Script.standard().held());
    var research = client.begin("research", "query", "deep");
    awaitSaved(2);
    server.child.signal("TERM").finish();
    assertHolds(Json.write(search.messages()), "stopping");
    assertHolds(Json.write(research.messages()), "stopping");
    assertEquals(quick, api.cancelled());

    run.release();
    var again = listen().connect(MODERN).begin("research", "query", "deep").result();
    assertEquals(run.text, data("research", again).get("answer").text());
    assertEquals(2, api.posts().size());
  }

  @Test
  void researchWhosePlainJsonClientLeftIsJoinedByTheSameQuestion() throws IOException {
    var server = listen("--wait", "3600");
    var run = api.next(Script.standard().held());
    var params = Json.with("name", "research").with("arguments", Map.of("query", "q"));
    var body =
        Json.write(
            Json.object("jsonrpc", "2.0", "id", 1, "method", "tools/call", "params", params));
    var head = McpHttpGuardTest.head(server, "Host: localhost", "Content-Length: " + body.length());
    try (var _ = McpHttpGuardTest.open(server, head + body)) {
      awaitSaved(1);
    }
    Await.until("the wait has ended", () -> server.child.err().contains("research.success"));
    run.release();
    var again = server.connect(CLASSIC).begin("research", "query", "q").result();
    assertEquals(run.text, data("research", again).get("answer").text());
    assertEquals(1, api.posts().size());
  }
}
