package lib.client;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import lib.core.Failure;
import lib.core.StopSignal;

/** Stops waiting for a subscription backend that has told nothing for too long. */
final class Silence implements AutoCloseable {
  private final Duration limit;
  private final StopSignal stop = new StopSignal();
  private final StopSignal over = new StopSignal();
  private final StopSignal.Registration forwarding;
  private volatile long deadline;
  private volatile boolean expired;

  /** A zero limit never expires. */
  Silence(Duration limit, StopSignal outer) {
    this.limit = limit;
    forwarding = outer.onRequest(() -> forward(outer));
    reset();
    if (!limit.isZero()) {
      Thread.ofVirtual().start(new FutureTask<>(this::watch, null));
    }
  }

  /** What the backend obeys: the caller's stop, or the limit. */
  StopSignal stop() {
    return stop;
  }

  void reset() {
    deadline = System.nanoTime() + limit.toNanos();
  }

  /** The time that a person takes is no silence of the backend's. */
  boolean excuse(BooleanSupplier person) {
    deadline = System.nanoTime() + Duration.ofDays(365).toNanos();
    try {
      return person.getAsBoolean();
    } finally {
      reset();
    }
  }

  /** An interruption that the limit caused, told as the time-out that it is. */
  Failure explain(Failure failure) {
    return expired && failure.kind() == Failure.Kind.INTERRUPTED
        ? Failure.network(
                "Perplexity was silent for " + limit.toSeconds() + " s.", "Raise --timeout.")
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

  /** Ends by the interruption that closing causes. */
  private void watch() {
    for (long left = limit.toNanos(); left > 0; left = deadline - System.nanoTime()) {
      over.pause(Duration.ofNanos(Math.min(left, limit.toNanos())));
    }
    expired = true;
    stop.detach();
  }

  @Override
  public void close() {
    over.detach();
    forwarding.close();
  }
}
