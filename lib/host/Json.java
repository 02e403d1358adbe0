package lib.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import lib.core.Names;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/**
 * A tolerant view of a JSON value: what is absent, null or of another type reads as empty. Built on
 * Jackson's streaming API, because starting its object mapper would double the time of a command.
 *
 * @param value a mutable Map or List, a String, Boolean, Number, or null
 */
public record Json(@Nullable Object value) {
  public static final Json ABSENT = new Json(null);

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(200)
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

  public static Json parse(String text) {
    return parse(() -> FACTORY.createParser(ObjectReadContext.empty(), text));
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
      throw new Malformed("it is nested over 200 deep, or has an overlong name or number");
    } catch (JacksonException | NumberFormatException e) {
      TokenStreamLocation at = e instanceof JacksonException jackson ? jackson.getLocation() : null;
      throw new Malformed(
          "it is not valid JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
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
      case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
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
    return value instanceof Number number ? number.doubleValue() : null;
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
    return serialize(value, ObjectWriteContext.empty());
  }

  /** One line, safe for a terminal. */
  public static String write(@Nullable Object value) {
    return escapeControls(bytes(value));
  }

  /** Indented by two spaces, safe for a terminal. */
  public static String pretty(@Nullable Object value) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
    PrettyPrinter printer =
        new DefaultPrettyPrinter(separators)
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    return escapeControls(
        serialize(
            value,
            new ObjectWriteContext.Base() {
              @Override
              public PrettyPrinter getPrettyPrinter() {
                return printer;
              }
            }));
  }

  /** JSON lets DEL and the C1 controls through, and some terminals obey them. */
  private static String escapeControls(byte[] json) {
    StringBuilder safe = new StringBuilder(json.length);
    for (char c : new String(json, UTF_8).toCharArray()) {
      if (c >= 0x7f && c <= 0x9f) {
        safe.append("\\u00").append(Integer.toHexString(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  private static byte[] serialize(@Nullable Object value, ObjectWriteContext context) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator generator = FACTORY.createGenerator(context, bytes)) {
      emit(generator, value);
    }
    return bytes.toByteArray();
  }

  private static void emit(JsonGenerator out, @Nullable Object value) {
    // An if-chain, since a pattern switch is linked at run time and that slows every start.
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Json json) {
      emit(out, json.value);
    } else if (value instanceof Map<?, ?> fields) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        out.writeName(String.valueOf(field.getKey()));
        emit(out, field.getValue());
      }
      out.writeEndObject();
    } else if (value instanceof Collection<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        emit(out, item);
      }
      out.writeEndArray();
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Double number) {
      out.writeNumber(BigDecimal.valueOf(number).stripTrailingZeros());
    } else if (value instanceof Number number) {
      out.writeNumber(number.toString());
    } else {
      out.writeString(value instanceof Enum<?> constant ? Names.of(constant) : value.toString());
    }
  }
}
