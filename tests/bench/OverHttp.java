package tests.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import lib.host.Json;
import tests.api.StandInApi;
import tests.mcp.ListeningServer;
import tests.mcp.RawClient;
import tests.mcp.RawHttpClient;
import tests.support.Await;

/** pplx and Perplexity's own MCP server over HTTP, in turns. Both get the very same calls. */
final class OverHttp {
  private static final int ROUNDS = 5;
  private static final int WARM_CALLS = 100;
  private static final int CLIENTS = 20;
  private static final int CALLS_EACH = 10;

  private final Bench bench;

  OverHttp(Bench bench) {
    this.bench = bench;
  }

  void run() throws Exception {
    var peer = AgainstPeer.install(bench).resolve("http.js").toString();
    // The first round warms the stand-in and the client, under names that no row shows.
    for (int round = 0; round <= ROUNDS; round++) {
      var tag = round == 0 ? "unused " : "http ";
      try (var api = new StandInApi()) {
        var sandbox = bench.sandbox(api);
        sandbox.env.put("PORT", "" + freePort());
        measure(tag + "node", sandbox.builder(List.of("node", peer)), api);
      }
      try (var api = new StandInApi()) {
        measure(
            tag + "pplx",
            bench.pplx(bench.sandbox(api), "mcp", "--http", "0", "--tools", "official"),
            api);
      }
    }
    var table = bench.table;
    table.row(
        "A warm `perplexity_ask` call over HTTP", "http pplx warm", "`node`", "http node warm");
    table.row(
        "200 calls at once from 20 HTTP clients", "http pplx burst", "`node`", "http node burst");
    table.row("Peak resident memory for them", "http pplx memory", "`node`", "http node memory");
  }

  private void measure(String name, ProcessBuilder command, StandInApi api) throws Exception {
    try (var server = new ListeningServer(command)) {
      var usual = Bench.answer(1200, 10);
      api.otherwise = _ -> usual;
      var client = server.connect(RawClient.CLASSIC);
      for (int call = 0; call < WARM_CALLS; call++) {
        long start = System.nanoTime();
        var result = ask(client, "what is MCP?").result();
        bench.table.add(name + " warm", Table.since(start));
        assertAnswered(result);
      }
      burst(name, server, api);
      var status = Files.readString(Path.of("/proc/" + server.child.process.pid() + "/status"));
      var kibibytes = Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
      bench.table.add(name + " memory", kibibytes / 1024.0);
    }
  }

  /** No run answers before all have reached the stand-in, so all are open at once. */
  private void burst(String name, ListeningServer server, StandInApi api) {
    var held = Bench.answer(1200, 10).held();
    api.otherwise = _ -> held;
    var clients = new ArrayList<RawHttpClient>();
    while (clients.size() < CLIENTS) {
      clients.add(server.connect(RawClient.CLASSIC));
    }
    int all = WARM_CALLS + CLIENTS * CALLS_EACH;
    long start = System.nanoTime();
    var calls = new ArrayList<RawHttpClient.Posted>();
    for (var client : clients) {
      for (int call = 0; call < CALLS_EACH; call++) {
        calls.add(ask(client, "question " + calls.size()));
      }
    }
    Await.until("all are upstream", () -> api.runIds().size() == all);
    held.release();
    calls.forEach(call -> assertAnswered(call.result()));
    bench.table.add(name + " burst", Table.since(start));
    assertEquals(all, api.posts().size(), "each call is paid for once");
  }

  private static RawHttpClient.Posted ask(RawHttpClient client, String question) {
    return client.begin(
        "perplexity_ask", "messages", List.of(Json.object("role", "user", "content", question)));
  }

  private static void assertAnswered(Json result) {
    assertTrue(Json.write(result).contains("The end."), () -> Json.write(result));
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
