package tests.web;

import static lib.host.Json.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The stand-in's model list and quota reports. */
final class SiteData {
  private static final String[][] PICKER = {
    {"GPT-6.2 Sol", "pro", "gpt6_2_sol", "gpt6_2_sol_thinking"},
    {"GPT-6.2 Astra", "max", "gpt6_2_astra", "gpt6_2_astra_thinking"},
    {"Claude Sonnet 5.5", "pro", "comet_browser_agent_sonnet", null},
    {"Claude Sonnet 5.5", "pro", "claude55sonnet", "claude55sonnetthinking"},
    {"Claude Opus 5.5", "max", "claude55opus", "claude55opusthinking"},
    {"Grok 4.7", "pro", "grok47", "grok47thinking"},
    {"Kimi K3", "pro", null, "kimik3thinking"},
  };

  private SiteData() {}

  static Map<String, Object> models() {
    var models = object("pplx_pro", object("mode", "search"), "retired", object("mode", "search"));
    var picker = new ArrayList<Object>();
    for (var row : PICKER) {
      var entry = object("label", row[0], "subscription_tier", row[1]);
      entry.putAll(object("non_reasoning_model", row[2], "reasoning_model", row[3]));
      picker.add(entry);
      Stream.of(row[2], row[3])
          .filter(Objects::nonNull)
          .forEach(id ->
              models.put(id, object("mode", id.startsWith("comet") ? "browser_agent" : "search")));
    }
    return object("models", models, "search_config", picker);
  }

  static Map<String, Object> quota(Predicate<String> available) {
    var modes = object();
    for (var mode : List.of("pro_search", "research", "agentic_research", "labs")) {
      modes.put(mode, allowance(available.test(mode)));
    }
    return object(
        "modes", modes, "sources", object("scholar", allowance(available.test("scholar"))));
  }

  private static Object allowance(boolean available) {
    return object(
        "available",
        available,
        "remaining_detail",
        available ? object("kind", "not_provided") : object("kind", "exact", "remaining", 0));
  }
}
