package lib.api;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to talk to the API.
 *
 * @param timeout the longest silence on a connection; zero for no limit
 * @param maxRetries null for three retries, besides which a 429 is waited out within the timeout
 * @param requestsPerSecond zero for no limit until Perplexity answers 429
 * @param log gets one line for each step, never with the key
 * @param notice gets what the user should be told at once, which is the length of a long wait
 */
public record ApiOptions(
    Duration timeout,
    @Nullable Integer maxRetries,
    double requestsPerSecond,
    @Nullable String userAgent,
    Consumer<String> log,
    Consumer<String> notice) {
  public static final ApiOptions DEFAULT =
      new ApiOptions(Duration.ofSeconds(60), null, 0, null, _ -> {});

  /** With notices in the log. */
  public ApiOptions(
      Duration timeout,
      @Nullable Integer maxRetries,
      double requestsPerSecond,
      @Nullable String userAgent,
      Consumer<String> log) {
    this(timeout, maxRetries, requestsPerSecond, userAgent, log, log);
  }
}
