package lib.desktop;

import java.time.Duration;

/** Time since it was made or reset, whatever happens to the wall clock. */
final class Stopwatch {
  private long start = System.nanoTime();

  void reset() {
    start = System.nanoTime();
  }

  boolean passed(Duration duration) {
    return System.nanoTime() - start >= duration.toNanos();
  }
}
