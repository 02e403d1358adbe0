package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.mcp.RawClient.MODERN;
import static tests.mcp.RawClient.TASKS;
import static tests.mcp.RawClient.task;
import static tests.mcp.RawClient.taskCall;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import tests.api.Script;

/** The tasks extension of 2026-07-28. */
class McpTasksTest extends WithServer {
  static String start(RawClient server) {
    return server
        .request("tools/call", taskCall("research", "query", "q"))
        .result()
        .get("taskId")
        .text();
  }

  static Json get(RawClient server, String id) {
    return server.request("tasks/get", task(id)).result();
  }

  private static long code(RawClient.Pending request) {
    return request.response().get("error").get("code").number(0);
  }

  @Test
  void researchIsATaskAtOnceUnderTheRunsIdWhichOutlivesAKill() {
    var run = api.next(Script.standard().held());
    var first = spawn("--wait", "3600").connect(MODERN);
    var offered = first.request("server/discover", Map.of()).result().get("capabilities");
    assertTrue(offered.get("extensions").get(TASKS).isObject());
    var task = first.request("tools/call", taskCall("research", "query", "q")).result();
    first.close();
    var id = task.get("taskId").text();
    assertEquals(Set.of(id), api.runIds());
    assertHolds(
        Json.write(task), "\"resultType\":\"task\"", "\"status\":\"working\"", "\"ttlMs\":null");
    assertFalse(
        Instant.parse(task.get("lastUpdatedAt").text())
            .isBefore(Instant.parse(task.get("createdAt").text())));

    var second = spawn().connect(MODERN);
    var going = get(second, id);
    assertHolds(Json.write(going), "\"resultType\":\"complete\"", "\"working\"", "statusMessage");
    assertEquals(task.get("createdAt"), going.get("createdAt"));
    second.request("tasks/update", task(id)).result();
    run.release();
    var done = second.awaitTask(id);
    assertEquals("completed", done.get("status").text());
    assertEquals(run.text, data("research", done.get("result")).get("answer").text());
    second.close();

    var third = spawn().connect(MODERN);
    third.request("tasks/cancel", task(id)).result();
    assertEquals(done, get(third, id));
    assertEquals(1, api.posts().size());
    assertEquals(List.of(), api.cancelled());
  }

  @Test
  void onlyResearchIsATaskAndOnlyForAClientThatDeclaresThem() throws IOException {
    var server = inProcess().connect(MODERN);
    var id = data(server, "research", "query", "q").get("id").text();
    data("search", server.request("tools/call", taskCall("search", "query", "q")).result());
    assertError(server.request("tools/call", taskCall("research")).result(), "query");
    api.fail("POST", 1, exchange -> exchange.error(401, "invalid_api_key", "No."));
    assertError(server.request("tools/call", taskCall("research", "query", "q")).result(), "key");
    int requests = api.requests().size();
    for (var method : List.of("tasks/get", "tasks/cancel", "tasks/update")) {
      assertEquals(-32021, code(server.request(method, Map.of("taskId", id))));
      for (var unknown : List.of("resp_1234", "../settings", "")) {
        assertEquals(-32602, code(server.request(method, task(unknown))));
      }
    }
    assertEquals(requests, api.requests().size());
    assertEquals(
        -32601,
        code(inProcess("--tools", "search").connect(MODERN).request("tasks/get", task(id))));
  }

  @Test
  void cancellingEndsTheRunEvenAfterARestart() throws IOException {
    api.otherwise = _ -> Script.standard().held();
    var server = inProcess().connect(MODERN);
    var id = start(server);
    assertEquals(id, start(server));
    assertEquals(
        "complete", server.request("tasks/cancel", task(id)).result().get("resultType").text());
    assertEquals(List.of(id), api.cancelled());
    assertEquals("cancelled", get(server, id).get("status").text());

    var anew = start(server);
    assertNotEquals(id, anew);
    server.finish();
    var next = inProcess().connect(MODERN);
    next.request("tasks/cancel", task(anew)).result();
    assertEquals(List.of(id, anew), api.cancelled());
    assertEquals("cancelled", get(next, anew).get("status").text());
  }

  @Test
  void oneHttpClientCannotCancelARunThatItShares() {
    api.next(Script.standard().held());
    var server = listen();
    var clients = List.of(server.connect(MODERN), server.connect(MODERN));
    var ids =
        clients.stream()
            .map(client ->
                client
                    .request("tools/call", taskCall("research", "query", "q"))
                    .result()
                    .get("taskId")
                    .text())
            .distinct()
            .toList();
    var task = task(ids.getFirst());
    clients.getFirst().request("tasks/cancel", task).result();
    clients.getFirst().request("tasks/cancel", task).result();
    assertEquals(List.of(), api.cancelled());
    var going = clients.getLast().request("tasks/get", task).result();
    assertEquals("working", going.get("status").text());

    api.next(Script.standard().held());
    var own = clients.getFirst().request("tools/call", taskCall("research", "query", "mine"));
    var ownId = own.result().get("taskId").text();
    clients.getFirst().request("tasks/cancel", task(ownId)).result();
    assertEquals(List.of(ownId), api.cancelled());

    clients.getLast().headers.put("Mcp-Name", "another");
    assertEquals("400 -32020", clients.getLast().request("tasks/get", task).refusal());
  }

  @Test
  void aFailedRunIsACompletedTaskWhoseResultIsAnError() throws IOException {
    var run = api.next(Script.standard().held());
    run.ending.putAll(Map.of("status", "failed", "error", Map.of("message", "It broke.")));
    var server = inProcess().connect(MODERN);
    var id = start(server);
    run.release();
    var done = server.awaitTask(id);
    assertEquals("completed", done.get("status").text());
    assertError(done.get("result"), "It broke.");
  }

  @Test
  void theOfficialResearchToolKeepsItsShapeAsATaskWithHistoryOff() throws IOException {
    pplx.run("config", "set", "history", "off").ok();
    var question = List.of(McpOfficialToolsTest.message("user", "q"));
    var server = inProcess("--tools", "official").connect(MODERN);
    var id =
        server
            .request("tools/call", taskCall("perplexity_research", "messages", question))
            .result()
            .get("taskId")
            .text();
    var result = server.awaitTask(id).get("result");
    assertHolds(data("official/perplexity_research", result).get("response").text(), "Citations:");
    assertEquals(result, get(inProcess("--tools", "official").connect(MODERN), id).get("result"));
  }

  @Test
  void aRefusedKeyEndsTheWaitWithItsCauseAndLeavesTheRun() throws IOException {
    var run = api.next(Script.standard().held());
    var first = inProcess().connect(MODERN);
    var id = start(first);
    first.finish();

    var key = pplx.env.put("PERPLEXITY_API_KEY", "pplx-revoked-0123456789");
    var locked = inProcess().connect(MODERN);
    assertError(locked.awaitTask(id).get("result"), "refused the API key", "get_result", id);

    pplx.env.put("PERPLEXITY_API_KEY", key);
    run.release();
    var result = inProcess().connect(MODERN).awaitTask(id).get("result");
    assertEquals(run.text, data("research", result).get("answer").text());
  }

  @Test
  void aTaskThatFailsBeforeItsRunStartsKeepsItsOutcome() throws IOException {
    var gate = new CountDownLatch(1);
    api.fail(
        "POST",
        1,
        exchange -> {
          gate.await();
          exchange.error(400, "invalid_request", "Not this.");
        });
    var server = inProcess("--wait", "0.3").connect(MODERN);
    var id = start(server);
    gate.countDown();
    assertError(server.awaitTask(id).get("result"), "Not this.");
    assertError(get(server, id).get("result"), "Not this.");
  }
}
