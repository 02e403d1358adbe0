package lib.cli;

import lib.client.Route;
import lib.core.Failure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which backends to ask. */
public final class RouteFlags {
  @Option(
      names = {"--backend", "--primary"},
      paramLabel = "NAME",
      description =
          "web, desktop, api, or ui for either of the first two. Default: ui if set up, else api.")
  public @Nullable String backend;

  @Option(
      names = "--fallback",
      paramLabel = "NAME",
      description = "A second backend, for when the first cannot answer.")
  public @Nullable String fallback;

  @Option(
      names = {"--model", "--primary-model"},
      paramLabel = "MODEL",
      description =
          "A model or level from pplx models. On a subscription, the start of its name is enough."
              + " The API also takes provider/name.")
  public @Nullable String model;

  @Option(names = "--fallback-model", paramLabel = "MODEL", description = "The fallback's model.")
  public @Nullable String fallbackModel;

  public Route route(Context context) {
    String first = context.backend(backend);
    if (first != null && fallback != null && first.strip().equalsIgnoreCase(fallback.strip())) {
      throw Failure.usage(
          "The fallback is the same as the first backend.",
          "Name another, or leave out --fallback.");
    }
    return Route.to(first).orElse(fallback, fallbackModel);
  }
}
