package lib.api;

import java.time.Duration;
import lib.core.StopSignal;

/**
 * Spaces out one process's requests. After a 429 it drops to the slowest tier's rate, one a second,
 * and speeds up again while requests get through. The first request never waits.
 */
final class Pacer {
  private static final long SLOWEST = Duration.ofMillis(1050).toNanos();
  private static final int PASSES_TO_SPEED_UP = 4;

  private final long floor;
  private long interval;
  private long next = System.nanoTime();
  private int passes;

  Pacer(double requestsPerSecond) {
    floor = requestsPerSecond > 0 ? (long) Math.min(1e9 / requestsPerSecond, 1e15) : 0;
    interval = floor;
  }

  void awaitTurn(StopSignal stop) {
    for (long wait = takeTurn(); wait > 0; wait = takeTurn()) {
      stop.pause(Duration.ofNanos(wait));
    }
  }

  synchronized void refused(Duration wait) {
    interval = Math.max(floor, SLOWEST);
    passes = 0;
    long resume = System.nanoTime() + wait.toNanos();
    next = resume - next > 0 ? resume : next;
  }

  synchronized void passed() {
    if (++passes == PASSES_TO_SPEED_UP) {
      passes = 0;
      interval = Math.max(floor, interval < SLOWEST / 40 ? 0 : interval / 2);
    }
  }

  private synchronized long takeTurn() {
    long now = System.nanoTime();
    if (next - now > 0) {
      return next - now;
    }
    next = now + interval;
    return 0;
  }
}
