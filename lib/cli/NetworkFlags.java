package lib.cli;

import java.time.Duration;
import lib.api.ApiOptions;
import lib.core.Failure;
import lib.host.Host;
import lib.render.Messages;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach the API. */
public final class NetworkFlags {
  @Option(
      names = "--dry-run",
      description = "Print the request, without the key, and send nothing.")
  public boolean dryRun;

  @Option(
      names = "--timeout",
      paramLabel = "SEC",
      description = "The longest silence to bear; 0 for no limit. Default on the API: 60.")
  int timeout = 60;

  @Option(
      names = "--max-retries",
      paramLabel = "N",
      description =
          "Retries after 429, 5xx or a failed connect, where that is safe. Default: 3, and a 429 is"
              + " waited out within --timeout.")
  @Nullable Integer maxRetries;

  @Option(
      names = "--user-agent",
      paramLabel = "TEXT",
      description = "The User-Agent header. Default: PERPLEXITY_USER_AGENT, else pplx/VERSION.")
  @Nullable String userAgent;

  @Option(
      names = {"-v", "--verbose"},
      description = "Log each request on stderr.")
  boolean verbose;

  public ApiOptions options(Host host, double requestsPerSecond, boolean quiet) {
    if (timeout < 0 || (maxRetries != null && maxRetries < 0)) {
      throw Failure.usage(
          "--timeout and --max-retries cannot be negative.", "Use 0 to turn one off.");
    }
    return new ApiOptions(
        Duration.ofSeconds(timeout),
        maxRetries,
        requestsPerSecond,
        userAgent,
        line -> {
          if (verbose && !quiet) {
            Messages.aside(host, "perplexity: " + line);
          }
        },
        notice -> {
          if (!quiet) {
            Messages.note(host, notice);
          }
        });
  }
}
