package tests.support;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import lib.core.StopSignal;
import lib.core.Ticker;

/** A clock on which pauses take no real time, and which a test can push ahead. */
public final class DrivenTicker implements Ticker {
  private final AtomicLong skipped = new AtomicLong();

  /** Runs after each pause, so that a test can change the world while pplx waits. */
  public volatile Runnable onPause = () -> {};

  @Override
  public long nanos() {
    return System.nanoTime() + skipped.get();
  }

  @Override
  public void pause(Duration duration, StopSignal stop) {
    stop.check();
    advance(duration);
    onPause.run();
    stop.check();
  }

  public void advance(Duration duration) {
    skipped.addAndGet(duration.toNanos());
  }

  /** The time that has been skipped so far. */
  public Duration skipped() {
    return Duration.ofNanos(skipped.get());
  }
}
