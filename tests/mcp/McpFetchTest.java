package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import tests.support.Await;
import tests.support.DrivenTicker;

/** The {@code fetch} tool. */
class McpFetchTest extends WithServer {
  private static final String A = "https://example.org/a,b?next=1,https://example.org/c";
  private static final String B = "https://example.org/b";

  @Test
  void aPageThatFailedIsNamedAndSpoilsNoOther() throws IOException {
    api.pages.add(A, "Owls", "2026-01-31", "Owls hunt at night.\n\nLarks sing at dawn.");
    api.pages.fail(B, "blocked");
    var server = inProcess();
    for (var urls : List.of(List.of(B, A), B + ", " + A, Json.write(List.of(B, A)))) {
      var result = server.call("fetch", "urls", urls);
      var data = data("fetch", result);
      assertEquals(List.of(B, A), api.sent().get("urls").texts());
      assertHolds(data.get("content").text(), "Owls", A, "2026-01-31", "Larks sing at dawn.");
      assertEquals(1, data.get("notes").texts().size());
      assertHolds(data.get("notes").texts().getFirst(), B);
      assertEquals(0.001, data.get("cost_usd").decimalOrNull());
      assertHolds(
          text(result), data.get("content").text(), data.get("notes").texts().getFirst(), "$0.001");
    }
    var passages = data(server, "fetch", "urls", A, "query", "larks").get("content").text();
    assertHolds(passages, "Larks sing");
    assertFalse(passages.contains("hunt"));
    assertError(server.call("fetch", "urls", B), B, "Nothing was billed");
  }

  @Test
  void furtherPagesJoinUpAndCostNothing() throws IOException {
    var page = "A paragraph 😀 of the page.\n\n".repeat(3000).strip();
    api.pages.add(B, null, null, page);
    var server = inProcess();
    var first = data(server, "fetch", "urls", B);
    assertHolds(first.get("next").text(), "fetch", "page 2");
    var joined = new StringBuilder(first.get("content").text());
    for (int number = 2; number <= first.get("pages").number(0); number++) {
      var next = data(server, "fetch", "urls", List.of(B), "page", number);
      assertTrue(next.get("content").text().length() <= 24_000);
      assertEquals(0, next.get("cost_usd").number(-1));
      joined.append(next.get("content").text());
    }
    assertTrue(joined.toString().endsWith("\n\n" + page));
    assertError(server.call("fetch", "urls", B, "page", 9), "last page is 4");
    assertEquals(1, api.posts().size());

    var afterRestart = data(inProcess(), "fetch", "urls", B, "page", 2);
    assertHolds(afterRestart.get("notes").texts().getFirst(), "read anew");
    assertEquals(0.001, afterRestart.get("cost_usd").decimalOrNull());
  }

  @Test
  void aReadingThatOutlastsItsCallIsJoinedByTheNext() throws IOException {
    var gate = new CountDownLatch(1);
    var read = Json.with("url", B).with("status", Map.of("type", "ok")).with("markdown", "Late.");
    api.fail(
        "POST /v1/context",
        1,
        exchange -> {
          gate.await();
          exchange.reply(Map.of("results", List.of(read)));
        });
    var server = inProcess("--wait", "0.3");
    assertError(server.call("fetch", "urls", B), "did not answer", "same call again");
    gate.countDown();
    Await.until("it is read", () -> text(server.call("fetch", "urls", B)).contains("Late."));
    assertEquals(1, api.posts().size());
  }

  @Test
  void badArgumentsAndASpentBudgetSendNothing() throws IOException {
    pplx.run("config", "set", "daily-budget", "0.01").ok();
    var server = inProcess();
    var many = IntStream.range(0, 51).mapToObj(i -> B + i).toList();
    assertError(server.call("fetch"), "No URL");
    assertError(server.call("fetch", "urls", List.of(1)), "urls");
    assertError(server.call("fetch", "urls", many), "50");
    assertError(server.call("fetch", "urls", B, "query", "x".repeat(1025)), "1,024");
    assertError(server.call("fetch", "urls", B, "page", 0), "page");
    assertError(server.call("fetch", "urls", many.subList(0, 11)), "daily-budget");
    assertEquals(List.of(), api.posts());
  }

  @Test
  void aBurstOfCallsDropsNoReadingThatIsOnItsWay() throws IOException {
    var gate = new CountDownLatch(1);
    api.pages.add(A, null, null, "Late.");
    api.pages.add(B, null, null, "Early.");
    api.fail(
        "POST /v1/context",
        1,
        exchange -> {
          gate.await();
          api.route(exchange);
        });
    var server = inProcess();
    var dropped = server.begin("fetch", "urls", A);
    Await.until("it is sent", () -> api.posts().size() == 1);
    server.cancel(dropped);
    for (int i = 0; i < 33; i++) {
      data(server, "fetch", "urls", B, "query", "word" + i);
    }
    gate.countDown();
    assertHolds(data(server, "fetch", "urls", A).get("content").text(), "Late.");
    assertEquals(34, api.posts().size());
  }

  @Test
  void aReadingThatNobodyGotDoesNotPassForANewOneAfterAnHour() throws IOException {
    var ticker = new DrivenTicker();
    pplx.ticker = ticker;
    api.pages.add(B, null, null, "Old.");
    var server = inProcess();
    assertError(server.call("fetch", "urls", B, "page", 2), "past the end");
    api.pages.add(B, null, null, "New.");
    ticker.advance(Duration.ofMinutes(61));
    assertHolds(data(server, "fetch", "urls", B).get("content").text(), "New.");
  }

  @Test
  void aFurtherPageSaysWhenAnotherCallHasReadDifferentTextMeanwhile() throws IOException {
    api.pages.add(B, null, null, "One word. ".repeat(3000));
    var server = inProcess();
    data(server, "fetch", "urls", B);
    data(server, "fetch", "urls", B);
    assertEquals(List.of(), data(server, "fetch", "urls", B, "page", 2).get("notes").texts());

    api.pages.add(B, null, null, "Other words. ".repeat(3000));
    assertEquals(List.of(), data(server, "fetch", "urls", B).get("notes").texts());
    assertHolds(text(server.call("fetch", "urls", B, "page", 2)), "read anew");
  }
}
