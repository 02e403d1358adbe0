package lib.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import lib.core.Failure;
import lib.core.Filters;
import lib.core.Recency;
import lib.core.Source;
import lib.core.Text;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * A call's arguments, read as models write them: null and blank mean absent, a number may be in
 * quotes, and a list may be JSON text or have commas. What is left is refused by its name.
 */
final class Arguments {
  private static final int MAX_LIST_BYTES = 20_000;

  private final Json values;

  Arguments(ToolSpec tool, Json values) {
    this.values = values;
    Set<String> known = tool.parameters().keySet();
    // Some clients invent an argument for a tool that has none. Elsewhere it may be a lost filter.
    for (String name : values.fields().keySet()) {
      if (!known.isEmpty() && !known.contains(name) && isGiven(name)) {
        throw Failure.usage(
            tool.name() + " has no argument \"" + Text.brief(name, 60) + "\".",
            "It takes: " + String.join(", ", known) + ".");
      }
    }
  }

  String required(String name) {
    String text = text(name);
    if (text == null) {
      throw Failure.usage(name + " is missing or empty.", "Give it as a string.");
    }
    return text;
  }

  @Nullable String text(String name) {
    if (!isGiven(name)) {
      return null;
    }
    Object value = values.get(name).value();
    if (value instanceof String || value instanceof Number) {
      return value.toString().strip();
    }
    throw wrong(name, "a string");
  }

  /** The number, moved into the range. */
  int clamped(String name, int otherwise, int least, int most) {
    if (!isGiven(name)) {
      return otherwise;
    }
    String typed = String.valueOf(values.get(name).value()).strip();
    if (typed.length() > 100 || !typed.matches("[-+]?\\d+(\\.0*)?|[-+]?\\d(\\.\\d+)?E\\+\\d+")) {
      throw wrong(name, "a whole number");
    }
    return (int) Math.clamp(Double.parseDouble(typed), least, most);
  }

  List<String> list(String name) {
    if (!isGiven(name)) {
      return List.of();
    }
    Json value = values.get(name);
    if (Json.bytes(value).length > MAX_LIST_BYTES) {
      throw wrong(name, "a short list");
    }
    if (value.text().strip().startsWith("[")) {
      value = Json.parseOrAbsent(value.text().getBytes(UTF_8));
    }
    List<String> words = new ArrayList<>();
    for (Json item : value.isArray() ? value.items() : List.of(value)) {
      if (item.textOrNull() == null && (item.isPresent() || !value.isArray())) {
        throw wrong(name, "an array of strings");
      }
      for (String word : item.text().split(",", -1)) {
        if (!word.isBlank()) {
          words.add(word.strip());
        }
      }
    }
    return words;
  }

  Set<Source> sources() {
    return named("sources", () -> Source.parse(String.join(",", list("sources"))));
  }

  /** {@code recency} and {@code domains}. */
  Filters filters() {
    String age = text("recency");
    Recency recency = age == null ? null : Recency.parse(Text.brief(age, 60));
    List<String> domains = list("domains");
    return named("domains", () -> new Filters(recency, domains, List.of(), null, null, null));
  }

  private boolean isGiven(String name) {
    Object value = values.get(name).value();
    return value != null
        && !(value instanceof String text && text.isBlank())
        && !(value instanceof List<?> items && items.isEmpty());
  }

  private static <T> T named(String name, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (Failure failure) {
      String cause = Text.brief(failure.getMessage(), 200);
      throw cause.startsWith(name)
          ? failure
          : failure.withText(name + ": " + cause, failure.hint());
    }
  }

  private Failure wrong(String name, String wanted) {
    return Failure.usage(
        name + " must be " + wanted + ", not " + Text.brief(Json.write(values.get(name)), 60) + ".",
        "Correct it and call again. Nothing was sent.");
  }
}
