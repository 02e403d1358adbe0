package tests.batch;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lib.host.Json;
import tests.api.Script;

/** A Perplexity whose answer can be told from its question, so that a misplaced one shows. */
public final class Firms {
  public static final String FIRST = "https://example.org/first";
  public static final String SECOND = "https://example.org/second";

  private Firms() {}

  /** The user's words in a request. */
  public static String question(Json request) {
    var input = request.get("input");
    return input.isArray() ? input.items().getLast().get("content").text() : input.text();
  }

  /** Prose that cites the second result, or an object that follows the request's schema. */
  public static Script answer(Json request) {
    var properties =
        request.get("response_format").get("json_schema").get("schema").get("properties");
    if (!properties.isObject()) {
      return saying("Re " + question(request) + "[7]");
    }
    var object = new LinkedHashMap<String, Object>();
    properties
        .fields()
        .forEach((name, property) -> {
          var type = property.get("type");
          object.put(
              name,
              switch (type.isArray() ? type.texts().getFirst() : type.text()) {
                case "array" -> List.of(7);
                case "integer" -> 1200;
                case "number" -> -2.5;
                case "boolean" -> true;
                default ->
                    property.get("description").text().contains("YYYY")
                        ? "2011-08-24"
                        : "Re " + question(request);
              });
        });
    return saying(Json.write(object));
  }

  /** With the results 3 and 7, out of order as the real ones can be. */
  public static Script saying(String text) {
    var script = new Script(text);
    script.deltaChars = 4096;
    script.searches.add(List.of(Script.result(7, SECOND), Script.result(3, FIRST)));
    return script;
  }

  /** A CSV file with the firms {@code F0}, {@code F1} and so on. */
  public static String table(int rows) {
    return IntStream.range(0, rows)
        .mapToObj(row -> "F" + row + ",Oslo\n")
        .collect(Collectors.joining("", "company,city\n", ""));
  }
}
