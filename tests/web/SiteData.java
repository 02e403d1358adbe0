package tests.web;

import static lib.host.Json.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lib.host.Json;

/** The stand-in's model list, quota reports and thread documents. */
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
    return Json.with("modes", modes)
        .with("free_queries", allowance(available.test("free_queries")))
        .with("sources", object("scholar", allowance(available.test("scholar"))));
  }

  static Map<String, Object> counts(boolean signedIn, String plan) {
    return Json.with("remaining_pro", signedIn ? 187 : 0)
        .with("remaining_research", 19)
        .with("model_specific_limits", plan.equals("max") ? object("claude55opus", 40) : object());
  }

  static Map<String, Object> error(String code) {
    return object("detail", object("error_code", code));
  }

  /** One page of a thread: the first ten turns unless the query says otherwise, and 25 at most. */
  static Map<String, Object> thread(List<SiteRun> turns, String query) {
    var words = List.of(query.split("&"));
    boolean schematized = words.contains("with_schematized_response=true");
    boolean withAssets = words.contains("supported_block_use_cases=unified_assets");
    var done = turns.stream().filter(run -> schematized && !run.isHeld()).toList();
    int skipped = number(words, "cursor=after ", number(words, "offset=", 0));
    int end = Math.min(done.size(), skipped + Math.min(25, number(words, "limit=", 10)));
    var page =
        words.contains("from_first=false")
            ? done.reversed().subList(skipped, end).reversed()
            : done.subList(skipped, end);
    return Json.with("status", "success")
        .with("entries", page.stream().map(run -> run.stored(withAssets)).toList())
        .with("has_next_page", end < done.size())
        .with("next_cursor", end < done.size() ? "after " + end : null);
  }

  private static int number(List<String> words, String start, int otherwise) {
    return words.stream()
        .map(word -> word.replace('+', ' '))
        .filter(word -> word.startsWith(start))
        .map(word -> Integer.valueOf(word.substring(start.length())))
        .findFirst()
        .orElse(otherwise);
  }

  private static Object allowance(boolean available) {
    return object(
        "available",
        available,
        "remaining_detail",
        available ? object("kind", "not_provided") : object("kind", "exact", "remaining", 0));
  }
}
