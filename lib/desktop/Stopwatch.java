package lib.desktop;

import java.time.Duration;

/** Time since it was made or reset, whatever happens to the wall clock. */
final class Stopwatch {
  private long start = System.nanoTime();

  void reset() {
    start = System.nanoTime();
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  boolean passed(Duration duration) {
    return elapsed().compareTo(duration) >= 0;
  }
}
