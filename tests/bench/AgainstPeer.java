package tests.bench;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import lib.host.Json;
import tests.api.StandInApi;
import tests.api.Tls;
import tests.mcp.RawClient;
import tests.support.Child;
import tests.support.Sandbox;

/** pplx and Perplexity's own MCP server in turns, over TLS to one stand-in. */
final class AgainstPeer implements AutoCloseable {
  private static final String PACKAGE = "@perplexity-ai/mcp-server";
  private static final String QUESTION = "what is MCP?";
  private static final Duration ROUND_TRIP = Duration.ofMillis(40);
  private static final int CALLS = 40;
  private static final int WAITING_PAIRS = 5;

  /** A server that has been started and has listed its tools. */
  private record Started(String name, RawClient client, long listedAt) {
    void ask() {
      var result =
          name.equals("node")
              ? client.call(
                  "perplexity_ask",
                  "messages",
                  List.of(Json.object("role", "user", "content", QUESTION)))
              : client.call("search", "query", QUESTION);
      assertTrue(Json.write(result).contains("The end."), () -> Json.write(result));
    }
  }

  private final Bench bench;
  private final Table table;
  private final Path peer;
  private final Tls tls;
  private final Path allRoots;
  private final StandInApi api;
  private final Relay relay;

  AgainstPeer(Bench bench) throws Exception {
    this.bench = bench;
    table = bench.table;
    peer = install(bench).resolve("index.js");
    tls = Tls.create(Files.createTempDirectory(bench.scratch, "tls"));
    allRoots = tls.storeWithUsualRoots();
    api = new StandInApi(tls.context().getServerSocketFactory(), 0);
    var usual = Bench.answer(1200, 10);
    api.otherwise = _ -> usual;
    relay = new Relay(api.port(), ROUND_TRIP);
    // Warms the stand-in and the disk caches, under names that no row shows.
    for (var name : List.of("node", "pplx")) {
      backToBack("unused ", name);
    }
  }

  /** Installs Perplexity's server, once, and returns the folder of its programs. */
  static Path install(Bench bench) throws IOException {
    var folder = bench.scratch.resolve("peer");
    if (!Files.exists(folder)) {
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
    }
    return folder.resolve("node_modules/" + PACKAGE + "/dist");
  }

  /**
   * Calls as an agent makes them. Several servers wait side by side, and are asked one at a time.
   */
  void spacedCalls() throws Exception {
    var servers = new ArrayList<Started>();
    try {
      for (int pair = 0; pair < WAITING_PAIRS; pair++) {
        servers.add(start("node", relay.port()));
        servers.add(start("pplx", relay.port()));
      }
      for (int seconds : List.of(3, 13, 23)) {
        for (var server : servers) {
          TimeUnit.NANOSECONDS.sleep(
              server.listedAt + Duration.ofSeconds(seconds).toNanos() - System.nanoTime());
          long start = System.nanoTime();
          server.ask();
          table.add(server.name + (seconds == 3 ? " early" : " spaced"), Table.since(start));
        }
      }
    } finally {
      servers.forEach(server -> server.client.close());
    }
    table.row("Calls 10 s apart, 40 ms away", "pplx spaced", "`node`", "node spaced");
    table.row(
        "The first call, 3 s after the handshake, 40 ms away",
        "pplx early",
        "`node`",
        "node early");
  }

  void starts() throws Exception {
    for (int round = 0; round < Bench.ROUNDS; round++) {
      backToBack("", "node");
      backToBack("", "pplx");
      bench.time("search", bench.pplx(home(api.port()), "search", QUESTION), "Result 10");
      bench.time("question", bench.pplx(home(api.port()), QUESTION), "The end.");
      for (var name : List.of("node", "pplx")) {
        long start = System.nanoTime();
        var server = start(name, relay.port());
        try (var _ = server.client) {
          server.ask();
          table.add(name + " far first", Table.since(start));
        }
      }
      bench.time("far question", bench.pplx(home(relay.port()), QUESTION), "The end.");
    }
    var first = "Node's first answer";
    table.row("MCP, spawn to tool list", "pplx list", "`node`", "node list");
    table.row("MCP, spawn to first answer", "pplx first", "`node`", "node first");
    table.row("The same, 40 ms away", "pplx far first", "`node`", "node far first");
    table.row("`pplx QUESTION`, start to exit", "question", first, "node first");
    table.row("The same, 40 ms away", "far question", first, "node far first");
    table.row("`pplx search`, start to exit", "search", first, "node first");
    table.row("Calls back to back", "pplx warm", "`node`", "node warm");
    table.row("Resident memory after " + CALLS + " calls", "pplx memory", "`node`", "node memory");
  }

  /** The way that Perplexity's own instructions start its server. */
  void throughNpx() throws Exception {
    for (int round = 0; round <= 5; round++) {
      var tag = round == 0 ? "unused " : "listed by ";
      for (var name : List.of("npx", "pplx")) {
        var home = bench.sandbox(api);
        long start = System.nanoTime();
        try (var client =
            new RawClient(
                name.equals("npx")
                    ? bench.outside(home, "npx", "-y", PACKAGE)
                    : bench.pplx(home, "mcp"))) {
          assertFalse(client.connect(RawClient.CLASSIC).tools().isEmpty());
          table.add(tag + name, Table.since(start));
          client.finish();
        }
      }
    }
    table.row("MCP, spawn to tool list", "listed by pplx", "`npx -y`", "listed by npx");
  }

  private void backToBack(String tag, String name) throws Exception {
    long start = System.nanoTime();
    var server = start(name, api.port());
    try (var client = server.client) {
      table.add(tag + name + " list", Table.since(start));
      for (int call = 0; call < CALLS; call++) {
        long begun = call == 0 ? start : System.nanoTime();
        server.ask();
        table.add(tag + name + (call == 0 ? " first" : " warm"), Table.since(begun));
      }
      var ps = new ProcessBuilder("ps", "-o", "rss=", "-p", "" + client.process.pid());
      table.add(
          tag + name + " memory",
          Long.parseLong(new Child(ps).finish().ok().out().strip()) / 1024.0);
    }
  }

  private Started start(String name, int port) throws IOException {
    var home = home(port);
    var client =
        new RawClient(
            name.equals("node")
                ? home.builder(List.of("node", peer.toString()))
                : bench.pplx(home, "mcp"));
    assertFalse(client.connect(RawClient.CLASSIC).tools().isEmpty());
    return new Started(name, client, System.nanoTime());
  }

  /**
   * Both programs load their usual root certificates besides the stand-in's, as they do for users.
   */
  private Sandbox home(int port) throws IOException {
    var home = bench.sandbox(api);
    home.env.put("PERPLEXITY_BASE_URL", "https://localhost:" + port);
    // Not SSL_CERT_FILE: most users leave it unset, and reading it takes another road.
    home.env.put("JDK_JAVA_OPTIONS", "-Djavax.net.ssl.trustStore=" + allRoots);
    home.env.put("NODE_EXTRA_CA_CERTS", tls.pem().toString());
    return home;
  }

  @Override
  public void close() throws IOException {
    relay.close();
    api.close();
  }
}
