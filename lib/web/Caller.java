package lib.web;

import java.time.Duration;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Ticker;
import org.jspecify.annotations.Nullable;

/** Whoever waits for the browser: where they hear of progress, and what ends their wait. */
final class Caller {
  static final Duration POLL = Duration.ofMillis(25);

  final Events events;
  final StopSignal stop;
  private final Ticker ticker;
  private final Duration limit;
  private final @Nullable Deadline deadline;

  /** A caller who waits until the stop is requested. */
  Caller(Ticker ticker, Events events, StopSignal stop) {
    this(ticker, events, stop, Duration.ZERO);
  }

  /** A caller with no stop signal, who gives up at the limit. */
  Caller(Ticker ticker, Events events, Duration limit) {
    this(ticker, events, new StopSignal(), limit);
  }

  private Caller(Ticker ticker, Events events, StopSignal stop, Duration limit) {
    this.ticker = ticker;
    this.events = events;
    this.stop = stop;
    this.limit = limit;
    deadline = limit.isZero() ? null : ticker.in(limit);
  }

  /** A caller for work that must still be done after this one was stopped, such as a cancel. */
  Caller afterwards(Duration newLimit) {
    return new Caller(ticker, Events.NONE, newLimit);
  }

  Deadline in(Duration duration) {
    return ticker.in(duration);
  }

  boolean hasLimit() {
    return deadline != null;
  }

  /** Throws if the wait is over. */
  void check() {
    stop.check();
    if (deadline != null && deadline.passed()) {
      throw Failure.network(
          "The browser gave no result within " + limit.toSeconds() + " s.",
          "Another pplx may be using it: try again when that has finished.");
    }
  }

  /** Waits between two polls. In real time, because it is another process that must get on. */
  void pause() {
    stop.pause(POLL);
    check();
  }
}
