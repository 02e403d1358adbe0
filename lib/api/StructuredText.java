package lib.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lib.core.Markers;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** An answer that follows a schema: JSON, whose strings Perplexity may have marked like prose. */
final class StructuredText {
  private StructuredText() {}

  /** The JSON without markers. Text that is not JSON stays as it is, and gets a note. */
  static String clean(String text, Set<Long> resultIds, List<String> notes) {
    Markers.Rewriter remove =
        new Markers.Rewriter() {
          @Override
          public @Nullable String rewrite(int number, boolean labelled) {
            return labelled || resultIds.contains((long) number) ? "" : null;
          }

          @Override
          public String list(String written, List<Integer> numbers, boolean sure) {
            return sure && numbers.stream().allMatch(n -> rewrite(n, false) != null) ? "" : written;
          }
        };
    // A fence or markers may also stand around the object.
    int start = text.indexOf('{');
    int end = text.lastIndexOf('}');
    String around =
        start < 0 || end < start ? text : text.substring(0, start) + text.substring(end + 1);
    Json json =
        around.replaceAll("```(json)?|\\[(web:)?\\d+]", "").isBlank() && start >= 0
            ? Json.parseOrAbsent(text.substring(start, end + 1).getBytes(UTF_8))
            : Json.ABSENT;
    if (!json.isObject()) {
      notes.add("The answer is not the JSON that the schema asks for.");
      return text;
    }
    return Json.write(without(json, remove));
  }

  private static @Nullable Object without(Json json, Markers.Rewriter remove) {
    if (json.isObject()) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      json.fields().forEach((name, value) -> fields.put(name, without(value, remove)));
      return fields;
    }
    if (json.isArray()) {
      return json.items().stream().map(item -> new Json(without(item, remove))).toList();
    }
    if (json.value() instanceof String text) {
      String bare = new Markers(remove).finish(text);
      return bare.equals(text) ? text : bare.strip();
    }
    return json.value();
  }
}
