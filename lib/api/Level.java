package lib.api;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import lib.core.Choice;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Options;
import lib.core.Price;
import lib.core.Text;
import org.jspecify.annotations.Nullable;

/**
 * What a question's mode and model mean on the API.
 *
 * @param effort the level as it is sent, perhaps with {@code @version}
 * @param model a {@code provider/name} that replaces the level's own model, and keeps its search
 */
record Level(String effort, @Nullable String model) {
  static final List<Choice> LEVELS =
      List.of(
          new Choice("fast", "level", "one search, about 2 s; the default"),
          new Choice("low", "level", "a few searches and pages; the mode reason"),
          new Choice("medium", "level", "about a minute"),
          new Choice("high", "level", "minutes, and up to about $1; the mode research"),
          new Choice("xhigh", "level", "the longest research; costs dollars"),
          new Choice("ultra", "level", "as xhigh, and newer"));
  static final List<Choice> ALIASES =
      List.of(
          new Choice("sonar", "alias", "fast"),
          new Choice("sonar-pro", "alias", "fast"),
          new Choice("sonar-reasoning", "alias", "low"),
          new Choice("sonar-reasoning-pro", "alias", "low"),
          new Choice("sonar-deep-research", "alias", "high"));
  private static final Map<String, String> FORMER_NAMES =
      Map.of(
          "fast-search",
          "fast",
          "pro-search",
          "low",
          "deep-research",
          "medium",
          "advanced-deep-research",
          "high",
          "wide-research",
          "xhigh");

  static Level of(Options options) {
    String ofMode =
        options.mode() == Mode.RESEARCH ? "high" : options.mode() == Mode.REASON ? "low" : "fast";
    String typed = options.model();
    if (typed == null) {
      return new Level(ofMode, null);
    }
    String name = typed.toLowerCase(Locale.ROOT);
    // Levels come and go, so any name of the right shape is left for Perplexity to judge.
    if (!name.matches("[a-z0-9][\\w.@:/-]{0,200}")) {
      throw Failure.usage(
          "The API has no model \"" + Text.brief(typed, 60) + "\".",
          "pplx api models lists the levels and models.");
    }
    if (name.contains("/")) {
      return new Level(ofMode, typed);
    }
    String effort = FORMER_NAMES.getOrDefault(name, name);
    for (Choice alias : ALIASES) {
      effort = alias.id().equals(name) ? alias.detail() : effort;
    }
    Level level = new Level(effort, null);
    if (options.mode() != Mode.SEARCH && options.mode() != level.mode()) {
      throw Failure.usage(
          "On the API, the model "
              + typed
              + " is a "
              + level.mode()
              + " level, but the mode is "
              + options.mode()
              + ".",
          "Give the mode or the level, not both.");
    }
    return level;
  }

  String name() {
    int at = effort.indexOf('@');
    return at < 0 ? effort : effort.substring(0, at);
  }

  Mode mode() {
    return isQuick() || name().equals("medium")
        ? (name().equals("fast") ? Mode.SEARCH : Mode.REASON)
        : Mode.RESEARCH;
  }

  /** Any other level runs in the background upstream, so that it outlives our connection. */
  boolean isQuick() {
    return name().equals("fast") || name().equals("low");
  }

  /** Whether paying twice costs at most a cent. */
  boolean isCheap() {
    return isQuick() && model == null;
  }

  /** A level's cost is roughly known. A named model's is not, until it has answered. */
  Price price() {
    double usd = isCheap() ? 0.01 : mode() != Mode.RESEARCH ? 0.05 : name().equals("high") ? 1 : 5;
    String kind = model == null ? name() : name() + " " + model.toLowerCase(Locale.ROOT);
    return new Price(kind, usd, model == null);
  }
}
