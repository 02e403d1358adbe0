package tests.bench;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.stream.IntStream;
import lib.host.Json;
import tests.mcp.RawClient;
import tests.support.Await;
import tests.support.Sandbox;
import tests.web.Rig;
import tests.web.Script;
import tests.web.StandInSite;

/** The subscription backends, against the time that the tools they replace spend asleep. */
final class Subscriptions {
  private static final int ROUNDS = 5;

  private final Bench bench;
  private final Table table;

  Subscriptions(Bench bench) {
    this.bench = bench;
    table = bench.table;
  }

  private static void expect(RawClient.Pending call, String words) {
    assertTrue(Json.write(call.result()).contains(words), () -> Json.write(call.result()));
  }

  private static Object ask(RawClient client, int atOnce, String words) {
    IntStream.range(0, atOnce)
        .mapToObj(
            i -> client.begin("search", "query", "question " + i + " at " + System.nanoTime()))
        .toList()
        .forEach(call -> expect(call, words));
    return client;
  }

  void web() throws Exception {
    var home = bench.sandbox();
    try (var site = new StandInSite()) {
      site.signIn(home)
          .hydration(Duration.ofMillis(300))
          .answerWith(
              _ -> Script.answer("From the site.[1]").sources("https://example.org/a").chunks(8));
      for (int round = 0; round <= ROUNDS; round++) {
        bench.time(round == 0 ? "unused" : "web cold", bench.pplx(home, "q"), "From the site.");
      }
      try (var client = new RawClient(bench.pplx(home, "mcp")).connect(RawClient.CLASSIC)) {
        ask(client, 1, "From the site.");
        for (int round = 0; round < ROUNDS; round++) {
          table.time("web warm", () -> ask(client, 1, "From the site."));
        }
        besideAServer(site, home, client);
        site.pace(Duration.ofMillis(350));
        for (int round = 0; round < 3; round++) {
          table.time("web one", () -> ask(client, 1, "From the site."));
          table.time("web three", () -> ask(client, 3, "From the site."));
        }
        client.finish();
      }
      Rig.awaitNoProcesses(home.home());
    }
    table.add("plexcode cold", 5600);
    table.add("plexcode warm", 3600);
    table.row(
        "Web, a cold question, start to exit", "web cold", "PlexCode's sleeps", "plexcode cold");
    table.row("Web, a warm question over MCP", "web warm", "PlexCode's sleeps", "plexcode warm");
    table.row("Web, three slow questions at once", "web three", "one", "web one");
    table.row("Web, a question beside a running server", "web guest", "a cold one", "web cold");
    table.row("The same, during its research", "web busy", "beside an idle one", "web guest");
  }

  /** The command line joins the server's browser, first an idle one and then one in research. */
  private void besideAServer(StandInSite site, Sandbox home, RawClient server) throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      bench.time("web guest", bench.pplx(home, "q"), "From the site.");
    }
    var research = Script.answer("At last.[1]").shape(Script.Shape.REPORT).holdAfter(2);
    int before = site.next(research).asked().size();
    var call = server.begin("research", "query", "a long one");
    Await.until("the research runs", () -> site.asked().size() > before);
    for (int round = 0; round < ROUNDS; round++) {
      bench.time("web busy", bench.pplx(home, "q"), "From the site.");
    }
    research.release();
    call.result();
  }
}
