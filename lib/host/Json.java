package lib.host;

import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;

/**
 * A tolerant view of a JSON value: what is absent, null or of another type reads as empty. Built on
 * Jackson's streaming API, because starting its object mapper would double the time of a command.
 *
 * @param value a mutable Map or List, a String, Boolean, Number, or null
 */
public record Json(@Nullable Object value) {
  public static final Json ABSENT = new Json(null);

  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(200)
                  // Tiny values take fifty times their size in memory.
                  .maxTokenCount(2_500_000)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  /** Text that is not exactly one JSON value. The message gives the place and none of the text. */
  public static final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Malformed(String message) {
      super(message);
    }
  }

  /**
   * Bytes to be written as one string of Base64 without ever being held as one. Indented JSON,
   * which is for people, gives only the size of more than a mebibyte.
   *
   * @param prefix plain ASCII that needs no escape
   */
  @SuppressWarnings("ArrayRecordComponent") // Up to 50 MiB, so it is never copied or compared.
  public record Encoded(String prefix, byte[] content) {}

  public static Json parse(String text) {
    return parse(() -> FACTORY.createParser(ObjectReadContext.empty(), text));
  }

  /** Also refuses an object that has a name twice, of which {@link #parse} keeps the last. */
  public static Json parseUnambiguous(String text) {
    return parse(() -> Strict.FACTORY.createParser(ObjectReadContext.empty(), text));
  }

  /** A class of its own, so that only those who use it wait for it to be built. */
  private static final class Strict {
    static final JsonFactory FACTORY =
        Json.FACTORY.rebuild().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
  }

  /** Jackson tells the encoding, and skips a byte order mark. */
  public static Json parse(byte[] bytes) {
    return parse(() -> FACTORY.createParser(ObjectReadContext.empty(), bytes));
  }

  private static Json parse(Supplier<JsonParser> source) {
    try (JsonParser parser = source.get()) {
      if (parser.nextToken() == null) {
        throw new Malformed("it is empty");
      }
      Json json = new Json(read(parser));
      if (parser.nextToken() != null) {
        throw new Malformed(
            "more follows the first value, on line " + parser.currentLocation().getLineNr());
      }
      return json;
    } catch (tools.jackson.core.exc.StreamConstraintsException e) {
      throw new Malformed(
          "it is nested over 200 deep, or has too many values or an overlong name or number");
    } catch (JacksonException | NumberFormatException e) {
      TokenStreamLocation at = e instanceof JacksonException jackson ? jackson.getLocation() : null;
      throw new Malformed(
          "it is not valid JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
    }
  }

  /**
   * The first string under each of these names, in an object or in what it holds under one of the
   * names. Reads no further than it must.
   */
  public static Map<String, String> firstTexts(InputStream in, Set<String> names) {
    Map<String, String> found = new LinkedHashMap<>();
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), in)) {
      while (found.size() < names.size() && parser.nextToken() != null) {
        String name = parser.currentName();
        if (name != null && !names.contains(name)) {
          parser.skipChildren();
        } else if (name != null && parser.hasToken(JsonToken.VALUE_STRING)) {
          found.putIfAbsent(name, parser.getString());
        }
      }
      return found;
    } catch (JacksonException e) {
      throw new Malformed("it is not valid JSON");
    }
  }

  /** For data where anything but JSON is to be skipped. */
  public static Json parseOrAbsent(byte[] bytes) {
    try {
      return parse(bytes);
    } catch (Malformed e) {
      return ABSENT;
    }
  }

  private static @Nullable Object read(JsonParser parser) {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
          parser.nextToken();
          fields.put(name, read(parser));
        }
        yield fields;
      }
      case START_ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser));
        }
        yield items;
      }
      case VALUE_STRING -> parser.getString();
      case VALUE_NUMBER_INT -> parser.getNumberValue();
      // Not getDecimalValue, whose fast parser is slow to load.
      case VALUE_NUMBER_FLOAT -> new BigDecimal(parser.getString());
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> null;
    };
  }

  public Json get(String name) {
    return value instanceof Map<?, ?> fields ? new Json(fields.get(name)) : ABSENT;
  }

  public List<Json> items() {
    List<Json> items = new ArrayList<>();
    if (value instanceof List<?> list) {
      for (Object item : list) {
        items.add(new Json(item));
      }
    }
    return items;
  }

  public Map<String, Json> fields() {
    Map<String, Json> fields = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> field : map.entrySet()) {
        fields.put(String.valueOf(field.getKey()), new Json(field.getValue()));
      }
    }
    return fields;
  }

  public String text() {
    return value instanceof String text ? text : "";
  }

  public @Nullable String textOrNull() {
    return value instanceof String text ? text : null;
  }

  public List<String> texts() {
    return items().stream().map(Json::text).toList();
  }

  public long number(long otherwise) {
    return value instanceof Number number ? number.longValue() : otherwise;
  }

  public @Nullable Double decimalOrNull() {
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? number.doubleValue()
        : null;
  }

  public boolean isTrue() {
    return value instanceof Boolean truth && truth;
  }

  public boolean isPresent() {
    return value != null;
  }

  public boolean isObject() {
    return value instanceof Map;
  }

  public boolean isArray() {
    return value instanceof List;
  }

  /** An ordered JSON object that is written one field a line. */
  public static final class Fields extends LinkedHashMap<String, Object> {
    private static final long serialVersionUID = 1;

    /** Adds the field, unless its value is null. */
    public Fields with(String name, @Nullable Object value) {
      if (value != null) {
        put(name, value);
      }
      return this;
    }
  }

  /** Starts an object of many fields: {@code Json.with("a", 1).with("b", 2)}. */
  public static Fields with(String name, @Nullable Object value) {
    return new Fields().with(name, value);
  }

  /** An ordered, mutable object from names and values in turn. A null value is left out. */
  public static Map<String, Object> object(@Nullable Object... namesAndValues) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Object value = namesAndValues[i + 1];
      if (value != null) {
        fields.put(String.valueOf(namesAndValues[i]), value);
      }
    }
    return fields;
  }

  /** Writes maps, collections, scalars and views; an enum is written by its lower-case name. */
  public static byte[] bytes(@Nullable Object value) {
    return JsonOutput.serialize(value, ObjectWriteContext.empty());
  }

  /** One line, safe for a terminal. */
  public static String write(@Nullable Object value) {
    return JsonOutput.escapeControls(bytes(value));
  }

  /** Indented by two spaces, safe for a terminal. */
  public static String pretty(@Nullable Object value) {
    return JsonOutput.pretty(value);
  }
}
