package lib.mcpconfig;

import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.host.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** JSON, with the comments and trailing commas that editors allow. New text is spliced in. */
final class JsonDocument implements ConfigDocument {
  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  /** A value from its first character to just after its last. Only an object has members. */
  private record Node(int start, int end, Map<String, Node> members) {}

  private final String text;
  private final Node root;

  JsonDocument(String given) {
    try (JsonParser parser = LENIENT.createParser(ObjectReadContext.empty(), given.toCharArray())) {
      if (parser.nextToken() == null) {
        text = (given.isBlank() ? "" : given.stripTrailing() + "\n") + "{}\n";
        root = new Node(text.length() - 3, text.length() - 1, Map.of());
      } else {
        text = given;
        root = node(parser);
        if (parser.nextToken() != null) {
          throw new Unfit("more follows its first value, on " + line(parser.currentLocation()));
        }
      }
    } catch (JacksonException e) {
      throw new Unfit("it is not valid JSON at " + line(e.getLocation()));
    }
  }

  private static String line(@Nullable TokenStreamLocation at) {
    return at == null ? "some depth" : "line " + at.getLineNr();
  }

  private static Node node(JsonParser parser) {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    Map<String, Node> members = new HashMap<>();
    if (parser.currentToken() == JsonToken.START_OBJECT) {
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        parser.nextToken();
        members.put(name, node(parser));
      }
    } else {
      parser.skipChildren().finishToken();
    }
    return new Node(start, (int) parser.currentLocation().getCharOffset(), members);
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public Json get(List<String> keys) {
    Node node = root;
    for (String key : keys) {
      node = node.members().get(key);
      if (node == null) {
        return Json.ABSENT;
      }
    }
    return Json.parse(plain(node, JsonReadFeature.ALLOW_JAVA_COMMENTS));
  }

  /** The node as strict JSON, read with trailing commas and whatever else is allowed. */
  private String plain(Node node, JsonReadFeature... allowed) {
    JsonFactory factory =
        JsonFactory.builder().enable(JsonReadFeature.ALLOW_TRAILING_COMMA, allowed).build();
    StringWriter strict = new StringWriter();
    try (JsonParser parser =
            factory.createParser(
                ObjectReadContext.empty(), text.substring(node.start(), node.end()));
        var out = factory.createGenerator(ObjectWriteContext.empty(), strict)) {
      while (parser.nextToken() != null) {
        out.copyCurrentEventExact(parser);
      }
    } catch (NumberFormatException e) {
      throw new Unfit("it has a number that is too large to read");
    }
    return strict.toString();
  }

  @Override
  public ConfigDocument with(List<String> keys, Object value) {
    Node node = root;
    for (int depth = 0; depth < keys.size(); depth++) {
      if (text.startsWith("null", node.start()) && depth > 0) {
        return replace(node, nested(keys.subList(depth, keys.size()), value));
      }
      if (text.charAt(node.start()) != '{') {
        throw new Unfit(
            (depth == 0 ? "it" : "its " + keys.get(depth - 1)) + " is not a JSON object");
      }
      Node member = node.members().get(keys.get(depth));
      if (member == null) {
        return insert(node, keys.get(depth), nested(keys.subList(depth + 1, keys.size()), value));
      }
      node = member;
    }
    if (get(keys).equals(Json.parse(Json.write(value)))) {
      return this;
    }
    try {
      var _ = plain(node);
    } catch (JacksonException e) {
      throw Unfit.comments(keys);
    }
    return replace(node, value);
  }

  private static Object nested(List<String> keys, Object value) {
    return keys.isEmpty()
        ? value
        : Map.of(keys.getFirst(), nested(keys.subList(1, keys.size()), value));
  }

  private ConfigDocument replace(Node node, Object value) {
    return new JsonDocument(
        text.substring(0, node.start())
            + laidOut(value, indentAt(node.start()))
            + text.substring(node.end()));
  }

  /** As the first member, where no comment or trailing comma can be in the way. */
  private ConfigDocument insert(Node object, String name, Object value) {
    String outer = indentAt(object.start());
    String inner = outer + indentStep();
    int at = object.start() + 1;
    String rest = text.substring(at);
    String after = object.members().isEmpty() ? "" : ",";
    if (!rest.startsWith(newline())) {
      after += newline() + (rest.startsWith("}") ? outer : inner);
    }
    return new JsonDocument(
        text.substring(0, at)
            + (newline() + inner + Json.write(name) + ": " + laidOut(value, inner) + after)
            + rest);
  }

  private String laidOut(Object value, String indent) {
    String step = indentStep();
    String newline = newline();
    return Pattern.compile("\n( *)")
        .matcher(Json.pretty(value))
        .replaceAll(line -> newline + indent + step.repeat(line.group(1).length() / 2));
  }

  private String newline() {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }

  private String indentStep() {
    Matcher first = Pattern.compile("\n([ \t]{1,8})\"").matcher(text);
    return first.find() ? first.group(1) : "  ";
  }

  private String indentAt(int offset) {
    int start = text.lastIndexOf('\n', offset) + 1;
    int end = start;
    while (text.charAt(end) == ' ' || text.charAt(end) == '\t') {
      end++;
    }
    return text.substring(start, end);
  }
}
