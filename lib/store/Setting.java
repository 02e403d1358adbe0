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
  BACKEND("backend", "api|web|desktop|ui"),
  FALLBACK("fallback", "api|web|desktop|ui"),
  MODEL_API("model.api", "a model"),
  MODEL_WEB("model.web", "a model"),
  MODEL_DESKTOP("model.desktop", "a model"),
  CHAT_MODE("chat-mode", "search|reason|research|council|learn|create"),
  BROWSER_VISIBLE("browser-visible", "on|off"),
  HISTORY("history", "on|off"),
  DAILY_BUDGET("daily-budget", "US dollars, such as 2.50, or off");

  private final String key;
  private final String takes;

  Setting(String key, String takes) {
    this.key = key;
    this.takes = takes;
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

  /** The value in its one spelling, or a usage error. */
  String normalise(String typed) {
    String value = typed.strip().toLowerCase(Locale.ROOT);
    if (takes.endsWith("off")) {
      value = Map.of("true", "on", "false", "off").getOrDefault(value, value);
    }
    if (key.startsWith("model.") && !value.isEmpty()) {
      return Text.oneLine(typed);
    }
    if (this == DAILY_BUDGET
        ? value.matches("off|\\$?(\\d{1,9}(\\.\\d*)?|\\.\\d+)")
        : List.of(takes.split("\\|")).contains(value)) {
      return value.replace("$", "");
    }
    throw Failure.usage(
        key + " cannot be \"" + Text.brief(typed, 60) + "\".",
        "It takes " + takes.replace("|", ", ") + ".");
  }
}
