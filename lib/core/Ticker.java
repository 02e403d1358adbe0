package lib.core;

import java.time.Duration;

/** The steady clock behind every time limit. A test drives its own, and so never has to sleep. */
public interface Ticker {
  Ticker SYSTEM = System::nanoTime;

  /** Nanoseconds since some fixed moment, whatever happens to the wall clock. */
  long nanos();

  /** Lets the time pass, and throws the interruption as soon as a stop is requested. */
  default void pause(Duration duration, StopSignal stop) {
    stop.pause(duration);
  }

  /** The moment that lies so far ahead. */
  default Deadline in(Duration duration) {
    return new Deadline(this, nanos() + duration.toNanos());
  }
}
