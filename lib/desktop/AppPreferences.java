package lib.desktop;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import lib.core.Mode;
import lib.core.Text;
import lib.host.Json;
import lib.mac.MacOs;

/** The few preferences of the app that pplx reads, each by its name. */
final class AppPreferences {
  static final String UNKNOWN = "unknown";
  private static final Map<Mode, String> ALLOWANCES =
      Map.of(
          Mode.SEARCH, "pro_search", Mode.RESEARCH, "research", Mode.COUNCIL, "agentic_research");

  private final MacOs mac;
  private final PerplexityApp app;

  AppPreferences(MacOs mac, PerplexityApp app) {
    this.mac = mac;
    this.app = app;
  }

  Optional<String> mode() {
    return mac.preference(app.id(), "currentSearchModeID");
  }

  /** The current app's key for this is not known. */
  Optional<String> model() {
    return app.isLegacy()
        ? mac.preference(app.id(), "currentSearchModeModelID_v2")
        : Optional.empty();
  }

  /** The subscription's tier, which is {@code none} on the free plan; empty if unknown. */
  String plan() {
    return Text.brief(json("current_user__data").get("subscription").get("tier").text(), 40);
  }

  /** By mode: a count where the app has an exact one, else {@code available} or {@code 0}. */
  Map<String, String> quota() {
    Json modes = json("remainingUsage").get("modes");
    Map<String, String> quota = new LinkedHashMap<>();
    for (Mode mode : new TreeSet<>(ALLOWANCES.keySet())) {
      Json allowance = modes.get(ALLOWANCES.getOrDefault(mode, ""));
      Json detail = allowance.get("remaining_detail");
      long count =
          detail.get("kind").text().equals("exact") ? detail.get("remaining").number(-1) : -1;
      if (allowance.get("available").value() instanceof Boolean available
          && (!available || count < 0)) {
        quota.put(mode.toString(), available ? "available" : "0");
      } else if (count >= 0) {
        quota.put(mode.toString(), Long.toString(count));
      }
    }
    return quota;
  }

  private Json json(String key) {
    return app.isLegacy() ? Json.ABSENT : Json.parseOrAbsent(mac.data(app.id(), key));
  }
}
