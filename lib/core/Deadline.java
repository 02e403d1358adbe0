package lib.core;

import java.time.Duration;

/** A moment on a {@link Ticker} at which a wait ends. */
public record Deadline(Ticker ticker, long nanos) {
  public boolean passed() {
    return ticker.nanos() - nanos >= 0;
  }

  /** The time that remains, which is zero once the deadline has passed. */
  public Duration left() {
    return Duration.ofNanos(Math.max(0, nanos - ticker.nanos()));
  }

  /** Waits between two polls: for {@code step}, or until the deadline if that comes first. */
  public void pause(Duration step, StopSignal stop) {
    Duration left = left();
    ticker.pause(step.compareTo(left) < 0 ? step : left, stop);
  }
}
