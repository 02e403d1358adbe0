package lib.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lib.core.Failure;
import lib.core.Text;

/** Gets a user's JSON Schema into the shape that Perplexity takes. */
public final class JsonSchema {
  private static final int MOST_HOPS = 32;

  private JsonSchema() {}

  /**
   * The schema as text, with an object as its root. Generators write a recursive or named model as
   * a root that only refers to its definition, and that definition then becomes the root.
   *
   * @param name where the schema came from, for the error
   */
  public static String withObjectRoot(Json schema, String name) {
    Map<String, Json> root = new LinkedHashMap<>(schema.fields());
    for (int hop = 0; hop < MOST_HOPS && !root.containsKey("properties"); hop++) {
      List<Json> allOf = root.getOrDefault("allOf", Json.ABSENT).items();
      Json target =
          allOf.size() == 1
              ? allOf.getFirst()
              : pointedAt(schema, root.getOrDefault("$ref", Json.ABSENT).text());
      if (!target.isObject()) {
        break;
      }
      root.remove(allOf.size() == 1 ? "allOf" : "$ref");
      target.fields().forEach(root::putIfAbsent);
    }
    Json type = root.getOrDefault("type", Json.ABSENT);
    boolean isObject =
        type.isPresent()
            ? type.text().equals("object")
            : root.getOrDefault("properties", Json.ABSENT).isObject();
    if (!isObject) {
      throw Failure.usage(
          "The schema in "
              + Text.brief(name, 80)
              + " does not describe an object, as Perplexity requires.",
          "Give its root \"type\": \"object\" and \"properties\".");
    }
    return Json.write(root);
  }

  /** What a reference within the document, such as {@code #/$defs/Part}, names. */
  private static Json pointedAt(Json document, String reference) {
    if (!reference.startsWith("#/")) {
      return Json.ABSENT;
    }
    try {
      Json found = document;
      for (String step :
          URLDecoder.decode(reference.substring(2).replace("+", "%2B"), UTF_8).split("/", -1)) {
        found = found.get(step.replace("~1", "/").replace("~0", "~"));
      }
      return found;
    } catch (IllegalArgumentException badEscape) {
      return Json.ABSENT;
    }
  }
}
