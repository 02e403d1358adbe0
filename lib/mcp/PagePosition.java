package lib.mcp;

import java.util.Map;
import lib.core.Failure;
import lib.host.Json;

/**
 * Which page of a long result this is, and how a model gets the next.
 *
 * @param call what to call for more, up to the page's number, as in {@code get_result with id "x"}
 */
record PagePosition(int number, int count, String call) {
  PagePosition {
    if (number > count) {
      throw Failure.usage(
          "page " + number + " is past the end.", "The last page is " + count + ".");
    }
  }

  /** Adds {@link #fields} to a result's schema. */
  static ToolSchema describe(ToolSchema result) {
    return result
        .optional("page", ToolSchema.integer())
        .optional("pages", ToolSchema.integer())
        .optional("next", ToolSchema.string().described("What to call next."));
  }

  /** For the structured half. A result of one page has none. */
  Map<String, Object> fields() {
    return count == 1
        ? Map.of()
        : Json.with("page", number)
            .with("pages", count)
            .with("next", number < count ? next() : null);
  }

  /** The same for the text, as a line to append. */
  String line() {
    return count == 1
        ? ""
        : "\nPage " + number + " of " + count + "." + (number < count ? " " + next() : "");
  }

  private String next() {
    return "Call " + call + " and page " + (number + 1) + " for more.";
  }
}
