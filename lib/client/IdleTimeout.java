package lib.client;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import lib.core.Deadline;
import lib.core.Failure;
import lib.core.Reason;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.Threads;

/** Stops waiting for a backend that has told nothing for too long. */
final class IdleTimeout implements AutoCloseable {
  private static final Duration NEVER = Duration.ofDays(365);

  private final Ticker ticker;
  private final Duration limit;
  private final StopSignal stop = new StopSignal();
  private final StopSignal closed = new StopSignal();
  private final StopSignal.Registration forwarding;
  private volatile Deadline deadline;
  private volatile boolean expired;

  /** A zero limit never expires. */
  IdleTimeout(Ticker ticker, Duration limit, StopSignal outer) {
    this.ticker = ticker;
    this.limit = limit;
    deadline = ticker.in(limit);
    forwarding = outer.onRequest(() -> forward(outer));
    if (!limit.isZero()) {
      Threads.inBackground(this::watch);
    }
  }

  /** What the backend obeys: the caller's stop, or the limit. */
  StopSignal stop() {
    return stop;
  }

  void reset() {
    deadline = ticker.in(limit);
  }

  /** Asks the user something, without counting the time that they take against the backend. */
  boolean pausedFor(BooleanSupplier person) {
    deadline = ticker.in(NEVER);
    try {
      return person.getAsBoolean();
    } finally {
      reset();
    }
  }

  /** Turns an interruption that the limit caused into a time-out. Any other failure stays. */
  Failure explain(Failure failure) {
    return expired && failure.kind() == Failure.Kind.INTERRUPTED
        ? Failure.network("Perplexity was silent for " + limit.toSeconds() + " s.", "")
            .because(Reason.TIMED_OUT)
            .withFate(failure.fate())
        : failure;
  }

  private void forward(StopSignal outer) {
    if (outer.endsRun()) {
      stop.cancel();
    } else {
      stop.detach();
    }
  }

  /** Closing makes the pause throw, which ends this thread. */
  private void watch() {
    while (!deadline.passed()) {
      deadline.pause(limit, closed);
    }
    expired = true;
    stop.detach();
  }

  @Override
  public void close() {
    closed.detach();
    forwarding.close();
  }
}
