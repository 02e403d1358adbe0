package lib.store;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Text;

/** Everything that {@code pplx config} can set, and the values that each takes. */
public enum Setting {
  BACKEND("backend", "api", "web", "desktop", "ui"),
  FALLBACK("fallback", "api", "web", "desktop", "ui"),
  MODEL_API("model.api"),
  MODEL_WEB("model.web"),
  MODEL_DESKTOP("model.desktop"),
  CHAT_MODE("chat-mode", "search", "reason", "research", "council", "learn", "create"),
  BROWSER_VISIBLE("browser-visible", "on", "off"),
  HISTORY("history", "on", "off"),
  DAILY_BUDGET("daily-budget", "off");

  private final String key;

  @SuppressWarnings("ImmutableEnumChecker") // List.of cannot be changed.
  private final List<String> words;

  Setting(String key, String... words) {
    this.key = key;
    this.words = List.of(words);
  }

  public static Setting named(String key) {
    for (Setting setting : values()) {
      if (setting.key.equalsIgnoreCase(key.strip())) {
        return setting;
      }
    }
    throw Failure.usage(
        "Unknown setting \"" + key + "\".",
        "Use one of: "
            + Stream.of(values()).map(Setting::key).collect(Collectors.joining(", "))
            + ".");
  }

  public static Setting modelOf(String backend) {
    return named("model." + backend);
  }

  public String key() {
    return key;
  }

  /** The fixed words that it takes. A model has none, and the budget also takes an amount. */
  public List<String> words() {
    return words;
  }

  /** The value in its one spelling, or a usage error. */
  String normalise(String typed) {
    String value = typed.strip().toLowerCase(Locale.ROOT);
    String word = Map.of("true", "on", "false", "off").getOrDefault(value, value);
    if (words.contains(word)) {
      return word;
    }
    if (words.isEmpty() && !value.isEmpty()) {
      return Text.oneLine(typed);
    }
    if (this == DAILY_BUDGET && value.matches("\\$?(\\d{1,9}(\\.\\d*)?|\\.\\d+)")) {
      return value.replace("$", "");
    }
    String takes =
        this == DAILY_BUDGET
            ? "US dollars, such as 2.50, or off"
            : words.isEmpty() ? "a model" : String.join(", ", words);
    throw Failure.usage(
        key + " cannot be \"" + Text.brief(typed, 60) + "\".", "It takes " + takes + ".");
  }
}
