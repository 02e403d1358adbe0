package tests.desktop;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import lib.core.StopSignal;
import lib.core.Ticker;

/**
 * A clock that only pauses move. Unlike the shared driven clock it leaves real time out, so the
 * machine's load cannot change a result.
 */
final class PausedTime implements Ticker {
  /** A look at the window takes no time on this clock, so shorter pauses would only add looks. */
  private static final long SHORTEST_PAUSE = Duration.ofMillis(10).toNanos();

  private final AtomicLong nanos = new AtomicLong();

  @Override
  public long nanos() {
    return nanos.get();
  }

  @Override
  public void pause(Duration duration, StopSignal stop) {
    stop.check();
    nanos.addAndGet(Math.max(duration.toNanos(), SHORTEST_PAUSE));
  }
}
