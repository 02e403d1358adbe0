package lib.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lib.core.Citation;
import lib.core.Marker;
import lib.core.Sources;
import lib.core.Text;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** An answer that follows a schema: JSON, whose strings Perplexity may have marked like prose. */
final class StructuredText {
  private static final String RUN = "(?:\\[web: ?\\d{1,9}(?:, ?(?:web: ?)?\\d{1,9}){0,30}])++";

  /** The space that set a marker off goes with it, unless two words would then touch. */
  private static final Pattern WEB_MARKERS =
      Pattern.compile("^" + RUN + " ?| " + RUN + "(?![\\p{L}\\p{N}])|" + RUN);

  private final Set<Integer> indexes;
  private final Set<String> doubtful = new LinkedHashSet<>();

  private StructuredText(List<Citation> citations) {
    indexes = citations.stream().map(Citation::index).collect(Collectors.toSet());
  }

  /**
   * The JSON without its {@code [web:n]}. A bare {@code [n]} may be data, so it stays. Text that is
   * not JSON stays too, and gets a note.
   *
   * @param written the text as Perplexity wrote it
   */
  static Sources.Cited clean(String written, Sources.Cited prose) {
    // The reasoning has had its markers edited, so it is found again by its last tag.
    String text = written.substring(endOfReasoning(written, prose.reasoning()));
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
      String note = "The answer is not the JSON that the schema asks for.";
      return new Sources.Cited(prose.text(), prose.reasoning(), prose.citations(), List.of(note));
    }
    StructuredText cleaner = new StructuredText(prose.citations());
    String cleaned = Json.write(cleaner.withoutMarkers(json));
    return new Sources.Cited(cleaned, prose.reasoning(), prose.citations(), cleaner.notes());
  }

  private static int endOfReasoning(String written, String reasoning) {
    int end = 0;
    for (int i = reasoning.indexOf('>'); i >= 0; i = reasoning.indexOf('>', i + 1)) {
      end = written.indexOf('>', end) + 1;
    }
    return end;
  }

  private @Nullable Object withoutMarkers(Json json) {
    if (json.isObject()) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      json.fields().forEach((name, value) -> fields.put(name, withoutMarkers(value)));
      return fields;
    }
    if (json.isArray()) {
      return json.items().stream().map(item -> new Json(withoutMarkers(item))).toList();
    }
    if (!(json.value() instanceof String text)) {
      return json.value();
    }
    String value = WEB_MARKERS.matcher(text).replaceAll("");
    for (Marker marker : Marker.in(value)) {
      if (marker.numbers().isEmpty() || marker.numbers().stream().anyMatch(indexes::contains)) {
        doubtful.add(value.substring(marker.start(), marker.end()));
      }
    }
    return value;
  }

  private List<String> notes() {
    return doubtful.isEmpty()
        ? List.of()
        : List.of(
            "The values hold "
                + Text.brief(String.join(", ", doubtful), 400)
                + ", which may be data or may cite a source, and was left as written.");
  }
}
