package tests.bench;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import lib.host.Json;
import tests.api.StandInApi;
import tests.api.Tls;
import tests.mcp.RawClient;
import tests.support.Child;
import tests.support.Sandbox;

/** pplx and Perplexity's own MCP server in turns, against one stand-in. */
final class AgainstPeer {
  private static final String PACKAGE = "@perplexity-ai/mcp-server";
  private static final String BRIEFLY = "in one sentence, what is MCP?";
  private static final int CALLS = 40;

  private final Bench bench;
  private final Table table;
  private final boolean secure;
  private final String tag;

  AgainstPeer(Bench bench, boolean secure) {
    this.bench = bench;
    this.secure = secure;
    table = bench.table;
    tag = secure ? "tls " : "";
  }

  /** Installs Perplexity's server, and returns the folder of its programs. */
  static Path install(Bench bench) throws IOException {
    var folder = Files.createTempDirectory(bench.scratch, "peer");
    new Child(
            bench.outside(
                bench.sandbox(),
                "npm",
                "install",
                "--silent",
                "--prefix",
                folder.toString(),
                PACKAGE))
        .finish()
        .ok();
    return folder.resolve("node_modules/" + PACKAGE + "/dist");
  }

  void run() throws Exception {
    var folder = install(bench);
    var peer = List.of("node", folder.resolve("index.js").toString());
    var tls = secure ? Tls.create(folder) : null;
    try (var api =
        secure ? new StandInApi(tls.context().getServerSocketFactory(), 0) : new StandInApi()) {
      var usual = Bench.answer(1200, 10);
      var brief = Bench.answer(130, 10);
      api.otherwise = request -> Json.write(request).contains(BRIEFLY) ? brief : usual;
      Callable<Sandbox> homes =
          () -> {
            var sandbox = bench.sandbox(api);
            if (secure) {
              sandbox.env.putAll(
                  Map.of(
                      "SSL_CERT_FILE",
                      tls.pem().toString(),
                      "NODE_EXTRA_CA_CERTS",
                      tls.pem().toString()));
            }
            return sandbox;
          };
      // The first round warms the stand-in and the disk caches, under names that no row shows.
      for (int round = 0; round <= Bench.ROUNDS; round++) {
        var name = round == 0 ? "unused " : tag;
        server(
            name + "node",
            homes.call().builder(peer),
            "perplexity_ask",
            "messages",
            List.of(Json.object("role", "user", "content", "what is MCP?")));
        server(name + "pplx", bench.pplx(homes.call(), "mcp"), "search", "query", "what is MCP?");
        bench.time(
            name + "search", bench.pplx(homes.call(), "search", "what is MCP?"), "Result 10");
        bench.time(name + "question", bench.pplx(homes.call(), "what is MCP?"), "The end.");
        if (!secure) {
          server(
              name + "node brief",
              homes.call().builder(peer),
              "perplexity_ask",
              "messages",
              List.of(Json.object("role", "user", "content", BRIEFLY)));
          server(name + "pplx brief", bench.pplx(homes.call(), "mcp"), "search", "query", BRIEFLY);
          var npx = bench.outside(homes.call(), "npx", "-y", PACKAGE);
          long start = System.nanoTime();
          try (var client = new RawClient(npx).connect(RawClient.CLASSIC)) {
            client.tools();
            table.add(name + "npx", Table.since(start));
            client.finish();
          }
        }
      }
    }
    print();
  }

  private void server(
      String name, ProcessBuilder command, String tool, String argument, Object value)
      throws Exception {
    long start = System.nanoTime();
    try (var client = new RawClient(command).connect(RawClient.CLASSIC)) {
      assertFalse(client.tools().isEmpty());
      table.add(name + " list", Table.since(start));
      for (int call = 0; call < CALLS; call++) {
        long begun = call == 0 ? start : System.nanoTime();
        var result = client.call(tool, argument, value);
        table.add(name + (call == 0 ? " first" : " warm"), Table.since(begun));
        assertTrue(Json.write(result).contains("The end."), () -> Json.write(result));
      }
      var kibibytes =
          new Child(new ProcessBuilder("ps", "-o", "rss=", "-p", "" + client.process.pid()))
              .finish()
              .ok()
              .out();
      table.add(name + " memory", Long.parseLong(kibibytes.strip()) / 1024.0);
    }
  }

  private void print() {
    var over = secure ? ", over TLS" : "";
    if (!secure) {
      table.row("MCP, spawn to tool list", "pplx list", "`npx -y`", "npx");
    }
    table.row("MCP, spawn to tool list" + over, tag + "pplx list", "`node`", tag + "node list");
    table.row(
        "MCP, spawn to first answer" + over, tag + "pplx first", "`node`", tag + "node first");
    table.row("A warm `search` call" + over, tag + "pplx warm", "`node`", tag + "node warm");
    if (!secure) {
      table.row(
          "The same with a one-sentence answer", "pplx brief warm", "`node`", "node brief warm");
    }
    table.row(
        "Resident memory after " + CALLS + " calls" + over,
        tag + "pplx memory",
        "`node`",
        tag + "node memory");
    table.row(
        "`pplx search`, start to exit" + over,
        tag + "search",
        "Node's first answer",
        tag + "node first");
    table.row(
        "`pplx QUESTION`, start to exit" + over,
        tag + "question",
        "Node's first answer",
        tag + "node first");
  }
}
