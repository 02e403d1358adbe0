package lib.web;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import lib.core.StopSignal;

/** A stop that comes by itself, for work that has no user's stop to end it. */
final class Limit {
  private Limit() {}

  static StopSignal of(Duration duration) {
    StopSignal stop = new StopSignal();
    CompletableFuture.delayedExecutor(duration.toMillis(), TimeUnit.MILLISECONDS)
        .execute(stop::detach);
    return stop;
  }
}
