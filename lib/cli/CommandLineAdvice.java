package lib.cli;

import java.util.Optional;
import lib.core.Failure;
import lib.core.Feature;

/** Adds to a failure the advice that names flags, which the layers below do not know. */
final class CommandLineAdvice {
  private CommandLineAdvice() {}

  static Failure added(Failure failure) {
    Optional<Feature> feature = failure.unsupportedFeature();
    if (feature.isPresent()) {
      String backend = feature.get() == Feature.INCOGNITO ? "web" : "api";
      return failure.withText(
          failure.getMessage(),
          "Leave out " + feature.get().flag() + ", or use --backend " + backend + ".");
    }
    String more =
        switch (failure.reason()) {
          case RATE_LIMITED -> "A longer --timeout waits longer for a turn.";
          case NO_QUOTA -> "--backend api asks through the paid API instead.";
          case BAD_REQUEST -> "--dry-run shows what is sent.";
          case TIMED_OUT -> "A longer --timeout bears a longer silence.";
          case BUG ->
              failure.getCause() instanceof OutOfMemoryError ? "" : "-v prints where it happened.";
          default -> "";
        };
    // A run's id ends its hint, where it can be copied.
    return more.isEmpty() || failure.runId().isPresent()
        ? failure
        : failure.withText(failure.getMessage(), (failure.hint() + " " + more).strip());
  }
}
