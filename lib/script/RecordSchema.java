package lib.script;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.net.URI;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import lib.core.Answer;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Json;

/**
 * A record class as a JSON Schema, and the way back from an answer to a record. A value that does
 * not fit exactly is an error: nothing is rounded, and nothing missing becomes zero or null.
 */
final class RecordSchema<R extends Record> {
  /** Makes the Java value at this path of an answer's JSON. */
  private interface Reader {
    Object read(Json value, String path, Answer answer);
  }

  private record Shape(Map<String, Object> schema, Reader reader) {}

  private final Class<R> type;
  private final Set<Class<?>> enclosing = new HashSet<>();
  private final Shape root;
  private boolean holdsAnswer;

  /** Refuses a record with a part that JSON cannot fill. */
  RecordSchema(Class<R> type) {
    this.type = type;
    root = record(type);
  }

  String json() {
    return Json.write(root.schema());
  }

  /** Whether the record is handed the answer itself, and with it the notes. */
  boolean holdsAnswer() {
    return holdsAnswer;
  }

  R fill(Answer answer) {
    Json json;
    try {
      json = Json.parse(answer.text());
    } catch (Json.Malformed e) {
      throw misfit(answer, type.getSimpleName(), String.valueOf(e.getMessage())).causedBy(e);
    }
    return type.cast(root.reader().read(json, type.getSimpleName(), answer));
  }

  private Shape shape(Type part, String name) {
    if (part instanceof ParameterizedType generic && generic.getRawType() == List.class) {
      return list(shape(generic.getActualTypeArguments()[0], name));
    } else if (part instanceof ParameterizedType generic
        && generic.getRawType() == Optional.class) {
      return optional(shape(generic.getActualTypeArguments()[0], name));
    } else if (part instanceof Class<?> plain && plain.isRecord()) {
      return record(plain);
    } else if (part instanceof Class<?> plain && plain.isEnum()) {
      return choice(plain);
    }
    return switch (part.getTypeName().replace("java.lang.", "")) {
      case "String" -> scalar("string", String.class, text -> text);
      case "boolean", "Boolean" -> scalar("boolean", Boolean.class, truth -> truth);
      case "int", "Integer" -> number("integer", BigDecimal::intValueExact);
      case "long", "Long" -> number("integer", BigDecimal::longValueExact);
      case "double", "Double" -> number("number", RecordSchema::finite);
      case "java.math.BigDecimal" -> number("number", number -> number);
      case "java.net.URI" -> text("A whole URL.", URI::create);
      case "java.time.LocalDate" -> text("A date as YYYY-MM-DD.", LocalDate::parse);
      default ->
          throw Failure.usage(
              name + " is a " + part.getTypeName() + ", which an answer cannot fill.",
              "Use String, boolean, int, long, double, BigDecimal, LocalDate, URI, an enum, a"
                  + " record, or a List or an Optional of one.");
    };
  }

  private Shape record(Class<?> record) {
    if (!enclosing.add(record)) {
      throw Failure.usage(
          record.getSimpleName() + " holds itself, so its schema would have no end.",
          "Give each level a record of its own.");
    }
    Map<String, Object> properties = new LinkedHashMap<>();
    List<Reader> parts = new ArrayList<>();
    for (RecordComponent part : record.getRecordComponents()) {
      String name = part.getName();
      if (part.getType() == Answer.class) {
        holdsAnswer = true;
        parts.add((_, _, answer) -> answer);
      } else {
        Shape shape = shape(part.getGenericType(), record.getSimpleName() + "." + name);
        properties.put(name, shape.schema());
        parts.add(
            (all, path, answer) -> shape.reader().read(all.get(name), path + "." + name, answer));
      }
    }
    enclosing.remove(record);
    if (properties.isEmpty()) {
      throw Failure.usage(record.getSimpleName() + " has nothing to fill.", "Add a component.");
    }
    Constructor<?> constructor = constructor(record);
    return new Shape(
        Json.with("type", "object")
            .with("properties", properties)
            .with("required", properties.keySet())
            .with("additionalProperties", false),
        (value, path, answer) -> {
          require(value.isObject(), "an object", value, path, answer);
          Object[] values = parts.stream().map(part -> part.read(value, path, answer)).toArray();
          try {
            return constructor.newInstance(values);
          } catch (ReflectiveOperationException e) {
            Throwable refusal = Objects.requireNonNullElse(e.getCause(), e);
            throw misfit(answer, path, "its constructor threw " + refusal).causedBy(refusal);
          }
        });
  }

  /** A script's records are seldom public. */
  private static Constructor<?> constructor(Class<?> record) {
    try {
      Constructor<?> canonical =
          record.getDeclaredConstructor(
              Stream.of(record.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return canonical;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Shape list(Shape item) {
    return new Shape(
        Json.with("type", "array").with("items", item.schema()),
        (value, path, answer) -> {
          require(value.isArray(), "a list", value, path, answer);
          List<Object> items = new ArrayList<>();
          for (Json next : value.items()) {
            items.add(item.reader().read(next, path + "[" + items.size() + "]", answer));
          }
          return List.copyOf(items);
        });
  }

  private static Shape optional(Shape present) {
    return new Shape(
        Json.with("anyOf", List.of(present.schema(), Json.with("type", "null")))
            .with("description", "Null if the search results do not give it."),
        (value, path, answer) ->
            value.isPresent()
                ? Optional.of(present.reader().read(value, path, answer))
                : Optional.empty());
  }

  private static Shape choice(Class<?> options) {
    Map<String, Object> constants = new LinkedHashMap<>();
    for (Object constant : options.getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    return new Shape(
        Json.with("type", "string").with("enum", constants.keySet()),
        (value, path, answer) -> {
          require(
              constants.containsKey(value.text()),
              "one of " + constants.keySet(),
              value,
              path,
              answer);
          return Objects.requireNonNull(constants.get(value.text()));
        });
  }

  private static Shape text(String description, Function<String, Object> parse) {
    return new Shape(
        Json.with("type", "string").with("description", description),
        scalar("string", String.class, parse).reader());
  }

  private static Shape number(String jsonType, Function<BigDecimal, Object> convert) {
    return scalar(
        jsonType, Number.class, number -> convert.apply(new BigDecimal(number.toString())));
  }

  private static double finite(BigDecimal number) {
    if (Double.isInfinite(number.doubleValue())) {
      throw new ArithmeticException("Overflow");
    }
    return number.doubleValue();
  }

  private static <T> Shape scalar(String jsonType, Class<T> written, Function<T, Object> convert) {
    return new Shape(
        Json.with("type", jsonType),
        (value, path, answer) -> {
          require(
              written.isInstance(value.value()), "of the type " + jsonType, value, path, answer);
          try {
            return convert.apply(written.cast(Objects.requireNonNull(value.value())));
          } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
            throw misfit(answer, path, "it cannot hold " + brief(value)).causedBy(e);
          }
        });
  }

  private static void require(boolean fits, String wanted, Json value, String path, Answer answer) {
    if (!fits) {
      throw misfit(
          answer,
          path,
          value.isPresent()
              ? brief(value) + " is not " + wanted
              : "it is missing, and not an Optional");
    }
  }

  private static String brief(Json value) {
    return Text.brief(Json.write(value), 80);
  }

  private static Failure misfit(Answer answer, String path, String why) {
    return Failure.failed(
            "The answer does not fit " + path + ": " + why + ".",
            "See it as it came: pplx history show " + answer.id())
        .spent(answer.costUsd());
  }
}
