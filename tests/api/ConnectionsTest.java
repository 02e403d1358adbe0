package tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import lib.api.ApiBackend;
import lib.api.ApiOptions;
import lib.api.ApiSearch;
import lib.core.Failure;
import lib.core.Filters;
import lib.core.StopSignal;
import lib.core.WebSearch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.support.Await;
import tests.support.DrivenTicker;
import tests.support.WithApi;

/** When a connection is kept and used again. The commands here all run in one process. */
class ConnectionsTest extends WithApi {
  private static final byte[] NO_RESULTS = "{\"results\": []}".getBytes(UTF_8);

  private final DrivenTicker ticker = new DrivenTicker();

  @BeforeEach
  void driveTheClock() {
    pplx.ticker = ticker;
  }

  private void search() {
    pplx.run("search", "q").ok();
  }

  @Test
  void connectionIsKeptForAMinute() {
    search();
    ticker.advance(Duration.ofSeconds(40));
    search();
    assertEquals(1, api.connectionsMade());
    ticker.advance(Duration.ofSeconds(60));
    search();
    assertEquals(2, api.connectionsMade());
    Await.until("the old one is closed", () -> api.openConnections() == 1);
  }

  @Test
  void connectionIsKeptWhenAStreamEndsAfterItsLastEvent() throws Exception {
    var script = api.next(Script.standard().with(it -> it.endOfBody = new CountDownLatch(1)));
    var ended = new CountDownLatch(1);
    api.fail(
        "POST",
        1,
        exchange -> {
          api.route(exchange);
          ended.countDown();
        });
    pplx.run("q").ok();
    script.endOfBody.countDown();
    ended.await();
    pplx.run("q").ok();
    assertEquals(1, api.connectionsMade());
  }

  @Test
  void streamThatNeverEndsIsNotWaitedFor() {
    api.next(Script.standard().with(it -> it.endOfBody = new CountDownLatch(1)));
    pplx.run("q").ok();
    pplx.run("q").ok();
    assertEquals(2, api.connectionsMade());
  }

  @Test
  void connectionIsNotTrustedAfterTheMachineSlept() {
    search();
    // In a sleep the steady clock falls behind the wall clock.
    ticker.advance(Duration.ofSeconds(-5));
    search();
    assertEquals(2, api.connectionsMade());
  }

  @Test
  void expensiveRunGetsANewConnection() {
    search();
    pplx.run("--model", "high", "q").ok();
    assertEquals(2, api.connectionsMade());
  }

  @Test
  void serversOwnLimitIsKeptClearOf() {
    api.fail(
        "POST",
        1,
        exchange ->
            exchange.reply(200, "application/json", NO_RESULTS, "Keep-Alive: timeout=5, max=100"));
    search();
    ticker.advance(Duration.ofMillis(4500));
    api.fail(
        "POST",
        1,
        exchange -> exchange.reply(200, "application/json", NO_RESULTS, "Connection: close"));
    search();
    search();
    assertEquals(3, api.connectionsMade());
  }

  @Test
  void replyThatNobodyAskedForIsNotTakenForTheNextOne() throws Exception {
    var read = new CountDownLatch(1);
    var sent = new CountDownLatch(1);
    api.fail(
        "POST",
        1,
        exchange -> {
          api.route(exchange);
          read.await();
          exchange.error(408, "timeout", "Idle for too long");
          sent.countDown();
        });
    search();
    read.countDown();
    sent.await();
    search();
    assertEquals(2, api.connectionsMade());
  }

  @Test
  void connectionThatTheServerClosedIsNotUsed() throws Exception {
    var closed = new CountDownLatch(1);
    api.fail(
        "POST",
        1,
        exchange -> {
          api.route(exchange);
          exchange.hangUp();
          closed.countDown();
        });
    search();
    closed.await();
    pplx.run("--max-retries", "0", "q").ok();
    assertEquals(2, api.connectionsMade());
  }

  @Test
  void secondReplyBehindTheFirstIsNotTakenEither() {
    var reply = "HTTP/1.1 200 OK\r\nContent-Length: 15\r\n\r\n{\"results\": []}";
    api.fail("POST", 1, exchange -> exchange.raw(reply.repeat(2).getBytes(UTF_8)));
    search();
    pplx.run("search", "q").ok().prints("Result 1");
  }

  @Test
  void cancelGetsANewConnection() {
    api.next(Script.standard().held());
    var id = pplx.run("research", "submit", "q").ok().result().get("job_id").text();
    int before = api.connectionsMade();
    pplx.run("research", "cancel", id).ok();
    assertEquals(List.of(id), api.cancelled());
    assertEquals(before + 1, api.connectionsMade());
  }

  private void closeAsTheNextRequestArrives() {
    api.fail(
        "POST",
        1,
        exchange -> {
          api.route(exchange);
          exchange.hangUpOnNextRequest();
        });
    search();
  }

  @Test
  void paidRequestThatCrossesTheServersCloseIsNotSentAgain() {
    closeAsTheNextRequestArrives();
    pplx.run("q").expect(3).says("may have been billed", "not sent again");
    assertEquals(1, api.connectionsMade());
    pplx.run("q").ok();
  }

  @Test
  void freeRequestThatCrossesTheServersCloseIsSentAgain() {
    closeAsTheNextRequestArrives();
    pplx.run("api", "models").ok().prints("perplexity/sonar");
    assertEquals(2, api.connectionsMade());
  }

  @Test
  void warmUpConnectsAndSendsNothing() {
    new ApiBackend(pplx.host(), ApiOptions.DEFAULT).warmUp();
    Await.until("it has connected", () -> api.connectionsMade() == 1);
    assertEquals(List.of(), api.requests());
    search();
    assertEquals(1, api.connectionsMade());
  }

  @Test
  void dryRunMakesNoConnection() throws Exception {
    pplx.start("--dry-run", "q").finish().ok();
    assertEquals(0, api.connectionsMade());
  }

  @Test
  void refusalInTheMiddleOfAnUploadIsReported() throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Thread.ofPlatform()
          .daemon()
          .start(
              new FutureTask<>(() -> {
                try (var socket = server.accept()) {
                  socket
                      .getOutputStream()
                      .write("HTTP/1.1 413 X\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
                  return socket.getInputStream().readNBytes(100_000);
                }
              }));
      pplx.env.put("PERPLEXITY_BASE_URL", "http://127.0.0.1:" + server.getLocalPort());
      pplx.write("big.pdf", "%PDF-" + "x".repeat(16 << 20));
      pplx.run("-f", "big.pdf", "q").expect(1).says("too large");
    }
  }

  @Test
  void interruptingTheThreadEndsTheWaitForAReply() {
    api.fail("POST", 1, Exchange::stall);
    var query = new WebSearch.Query("q", 1, List.of(), Filters.NONE);
    var task =
        new FutureTask<>(
            () -> new ApiSearch(pplx.host(), ApiOptions.DEFAULT).search(query, new StopSignal()));
    var thread = Thread.ofPlatform().start(task);
    Await.until("it is sent", () -> api.posts().size() == 1);
    thread.interrupt();
    var failure = (Failure) assertThrows(ExecutionException.class, task::get).getCause();
    assertEquals(Failure.Kind.INTERRUPTED, failure.kind());
    assertEquals(Failure.Fate.SPENT, failure.fate());
  }
}
