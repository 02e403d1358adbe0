package tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import lib.api.ApiBackend;
import lib.api.ApiOptions;
import lib.core.Events;
import lib.core.Question;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.Threads;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.WithApi;

/** What pplx does about 429, on a clock that moves only while pplx waits. */
class RateLimitTest extends WithApi {
  private final AtomicLong nanos = new AtomicLong();

  @BeforeEach
  void stopTheClock() {
    pplx.ticker =
        new Ticker() {
          @Override
          public long nanos() {
            return nanos.get();
          }

          @Override
          public void pause(Duration duration, StopSignal stop) {
            nanos.addAndGet(duration.toNanos());
          }
        };
    api.ticker = pplx.ticker;
  }

  private double seconds() {
    return nanos.get() / 1e9;
  }

  private void refuse(int times, String retryAfter) {
    api.fail(
        "POST",
        times,
        exchange ->
            exchange.error(
                429, "request_rate_limit_exceeded", "Slow down", "Retry-After: " + retryAfter));
  }

  private static String ask(ApiBackend backend) {
    return backend.ask(Question.of("q"), Events.NONE, new StopSignal()).text();
  }

  /** The answers a second, from asking without a break for so long. */
  private double rate(ApiBackend backend, int seconds) {
    double start = seconds();
    int answers = 0;
    for (; seconds() - start < seconds; answers++) {
      ask(backend);
    }
    return answers / (seconds() - start);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8, 33})
  void accountsRateIsFoundAndKept(int limit) {
    api.perSecond = limit;
    double rate = rate(new ApiBackend(pplx.host(), ApiOptions.DEFAULT), 30);
    assertTrue(rate >= 0.85 * limit, "reached " + rate);
    assertTrue(api.rateLimited() <= 5, "drew " + api.rateLimited() + " refusals");
  }

  @Test
  void rateFollowsALimitThatChanges() {
    var backend = new ApiBackend(pplx.host(), ApiOptions.DEFAULT);
    api.perSecond = 1;
    rate(backend, 5);
    api.perSecond = 8;
    rate(backend, 35);
    assertTrue(rate(backend, 10) >= 0.85 * 8);
    api.perSecond = 3;
    int before = api.rateLimited();
    assertTrue(rate(backend, 15) >= 0.8 * 3);
    assertTrue(api.rateLimited() - before <= 2);
  }

  @Test
  void overloadSaysNothingAboutTheRate() {
    api.fail("POST", 1, exchange -> exchange.error(429, "overloaded", "Busy", "Retry-After: 2"));
    var backend = new ApiBackend(pplx.host(), ApiOptions.DEFAULT);
    IntStream.range(0, 5).forEach(_ -> ask(backend));
    assertEquals(2, seconds());
  }

  @Test
  void manyCallersAndTheirPollsAllGetThrough() {
    pplx.ticker = Ticker.SYSTEM;
    api.ticker = Ticker.SYSTEM;
    api.perSecond = 17;
    // A stream that is cut makes each caller fetch its run.
    api.otherwise = _ -> Script.standard().with(script -> script.cutAfter = 3);
    var backend = new ApiBackend(pplx.host(), ApiOptions.DEFAULT);
    var callers = IntStream.range(0, 25).mapToObj(_ -> Threads.start(() -> ask(backend))).toList();
    callers.forEach(caller -> assertEquals(Script.standard().text, Threads.await(caller)));
    assertEquals(25, api.runIds().size());
  }

  @Test
  void eightCommandsThatKnowNothingOfEachOtherShareOneRequestASecond() {
    pplx.ticker = Ticker.SYSTEM;
    api.ticker = Ticker.SYSTEM;
    api.perSecond = 1;
    var commands =
        IntStream.range(0, 8).mapToObj(i -> Threads.start(() -> pplx.run("q" + i))).toList();
    commands.forEach(command -> Threads.await(command).ok());
    assertEquals(8, api.runIds().size());
  }

  @Test
  void refusalIsWaitedOutWithinTheTimeOut() {
    refuse(20, "1");
    pplx.run("q").ok();
    assertEquals(21, api.posts().size());

    double before = seconds();
    refuse(100, "1");
    pplx.run("--timeout", "10", "search", "q").expect(1).says("limiting the rate");
    assertEquals(10, seconds() - before, 1);
  }

  @Test
  void givenNumberOfRetriesBoundsRefusalsToo() {
    refuse(20, "1");
    pplx.run("--max-retries", "2", "q").expect(1).says("429");
    assertEquals(3, api.posts().size());
  }

  @Test
  void longWaitIsShown() {
    refuse(1, "45");
    pplx.run("q").ok().says("Trying again in 45 s");
    assertEquals(45, seconds(), 0.1);
    refuse(1, "45");
    pplx.run("search", "q").ok().says("Trying again in 45 s");
  }

  @Test
  void waitPastTheTimeOutIsNamedAtOnce() {
    refuse(1, "7200");
    pplx.run("q").expect(1).says("wait of 120 minutes");
    assertEquals(0, seconds());
  }
}
