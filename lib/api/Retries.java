package lib.api;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Ticker;

/** Decides whether one call is tried again, and after how long. Empty means that it is not. */
final class Retries {
  private static final int USUAL_RETRIES = 3;
  private static final Duration FIRST_WAIT = Duration.ofMillis(250);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  private final ApiOptions options;
  private final Ticker ticker;
  private final long began;
  private int retries;
  private int rateLimits;
  private Duration waitedOut = Duration.ZERO;

  Retries(ApiOptions options, Ticker ticker) {
    this.options = options;
    this.ticker = ticker;
    began = ticker.nanos();
  }

  /** After trouble that may pass, about which the server asked for this wait or for none. */
  Optional<Duration> after(Duration asked) {
    int allowed = options.maxRetries() == null ? USUAL_RETRIES : options.maxRetries();
    return retries < allowed && asked.compareTo(LONGEST_WAIT) <= 0
        ? Optional.of(longer(asked, backoff(retries++)))
        : Optional.empty();
  }

  /**
   * After a 429, which is not billed and so is waited out for as long as the timeout allows. Time
   * in the pacer's queue does not count while other calls are being accepted.
   */
  Optional<Duration> afterRateLimit(Duration asked, Duration sinceAnyAccepted) {
    if (options.maxRetries() != null) {
      return after(asked);
    }
    Duration wait = asked.isZero() ? backoff(rateLimits++) : longer(asked, FIRST_WAIT);
    Duration stuck = Duration.ofNanos(Math.min(ticker.nanos() - began, sinceAnyAccepted.toNanos()));
    Duration total = longer(waitedOut, stuck).plus(wait);
    waitedOut = waitedOut.plus(wait);
    return options.timeout().isZero() || total.compareTo(options.timeout()) <= 0
        ? Optional.of(wait)
        : Optional.empty();
  }

  private static Duration backoff(int attempt) {
    long millis = FIRST_WAIT.toMillis() << Math.min(attempt, 5);
    return Duration.ofMillis(millis + ThreadLocalRandom.current().nextLong(millis / 4));
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }
}
