package lib.web;

import java.time.Duration;

/** A moment on the steady clock. */
record Deadline(long nanos) {
  static Deadline in(Duration duration) {
    return new Deadline(System.nanoTime() + duration.toNanos());
  }

  static Deadline now() {
    return new Deadline(System.nanoTime());
  }

  boolean passed() {
    return System.nanoTime() - nanos >= 0;
  }
}
