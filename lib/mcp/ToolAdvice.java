package lib.mcp;

import java.util.Optional;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Text;
import lib.host.Host;
import lib.host.Invocation;

/** Words a failure for a model, which can call tools and talk to its user but has no flags. */
final class ToolAdvice {
  private ToolAdvice() {}

  /** What happened, and on the next line what to do. */
  static String explain(Host host, Failure failure, boolean offersGetResult) {
    String advice = Invocation.inHint(host, advice(failure, offersGetResult));
    return (Text.oneLine(failure.getMessage()) + "\n" + Text.oneLine(advice)).strip();
  }

  private static String advice(Failure failure, boolean offersGetResult) {
    Optional<String> id = failure.runId();
    if (id.isPresent()) {
      return offersGetResult
          ? "Call get_result with the id " + id.get() + " rather than asking again."
          : "Make the same call again. It joins that run, for free.";
    }
    Optional<Feature> feature = failure.unsupportedFeature();
    if (feature.isPresent()) {
      return switch (feature.get()) {
        case INCOGNITO ->
            "Ask the user to start the server without --incognito, or on the web backend.";
        case MESSAGES -> "Put everything into one user message, and call again.";
        default -> "Leave it out, or ask the user to start the server with --primary api.";
      };
    }
    String free = failure.fate() == Failure.Fate.UNSPENT ? "Nothing was billed. " : "";
    return switch (failure.reason()) {
      case RATE_LIMITED -> free + failure.hint() + " Then make one call at a time.";
      case BAD_REQUEST -> free + "The same call would fail again, so change its arguments.";
      default -> failure.hint();
    };
  }
}
