package lib.api;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to talk to the API.
 *
 * @param timeout the longest silence on a connection; zero for no limit
 * @param requestsPerSecond zero for no limit until Perplexity answers 429
 * @param log gets one line for each step, never with the key
 */
public record ApiOptions(
    Duration timeout,
    int maxRetries,
    double requestsPerSecond,
    @Nullable String userAgent,
    Consumer<String> log) {
  public static final ApiOptions DEFAULT =
      new ApiOptions(Duration.ofSeconds(60), 3, 0, null, _ -> {});
}
