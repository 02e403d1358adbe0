package lib.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import lib.core.Names;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * Turns the SDK's records into JSON and back, on {@link Json}. The SDK's own mapper is Jackson's
 * object mapper, which takes longer to start than the rest of the server.
 */
public final class RecordMapper implements McpJsonMapper {
  private static final Map<Class<?>, RecordComponent[]> PARTS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, Executable> MAKERS = new ConcurrentHashMap<>();

  @Override
  public <T> T readValue(String content, Class<T> type) throws IOException {
    return convertValue(parse(content), type);
  }

  @Override
  public <T> T readValue(String content, TypeRef<T> type) throws IOException {
    return convertValue(parse(content), type);
  }

  @Override
  public <T> T readValue(byte[] content, Class<T> type) throws IOException {
    return readValue(new String(content, UTF_8), type);
  }

  @Override
  public <T> T readValue(byte[] content, TypeRef<T> type) throws IOException {
    return readValue(new String(content, UTF_8), type);
  }

  @Override
  public <T> T convertValue(Object value, Class<T> type) {
    return type.cast(read(value instanceof Map ? value : plain(value), type));
  }

  @Override
  @SuppressWarnings("unchecked") // read makes the type that it is given.
  public <T> T convertValue(Object value, TypeRef<T> type) {
    return (T) read(value instanceof Map ? value : plain(value), type.getType());
  }

  @Override
  public String writeValueAsString(Object value) {
    return new String(writeValueAsBytes(value), UTF_8);
  }

  @Override
  public byte[] writeValueAsBytes(Object value) {
    return Json.bytes(plain(value));
  }

  private static Object parse(String content) throws IOException {
    try {
      // A bare null is no message either, and the SDK says so of anything that is not an object.
      return Objects.requireNonNullElse(Json.parse(content).value(), "null");
    } catch (Json.Malformed e) {
      throw new IOException(e.getMessage() + ".", e);
    }
  }

  /** The value as maps, lists and scalars. What is null is left out, unless a Json holds it. */
  private static Object plain(Object value) {
    if (value instanceof Record && !(value instanceof Json)) {
      Map<String, Object> fields = Json.object("type", contentType(value));
      for (RecordComponent part : parts(value.getClass())) {
        Object field = invoke(part.getAccessor(), value);
        if (field != null) {
          fields.put(name(part), plain(field));
        }
      }
      return fields;
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> fields = new LinkedHashMap<>();
      for (Map.Entry<?, ?> field : map.entrySet()) {
        if (field.getValue() != null) {
          fields.put(field.getKey(), plain(field.getValue()));
        }
      }
      return fields;
    }
    if (value instanceof Collection<?> collection) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : collection) {
        items.add(item == null ? null : plain(item));
      }
      return items;
    }
    return value instanceof Enum<?> constant ? Names.of(constant) : value;
  }

  private static @Nullable String contentType(Object value) {
    if (value instanceof io.modelcontextprotocol.modern.McpSchema.Content content) {
      return content.type();
    }
    return value instanceof McpSchema.Content content ? content.type() : null;
  }

  private static Object read(Object value, Type type) {
    Class<?> raw =
        (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    if (raw.isRecord() && value instanceof Map<?, ?> fields) {
      return make(raw, fields);
    }
    if (value instanceof List<?> list
        && raw == List.class
        && type instanceof ParameterizedType of) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : list) {
        items.add(item == null ? null : read(item, of.getActualTypeArguments()[0]));
      }
      return items;
    }
    if (raw.isInstance(value)) {
      return value;
    }
    if (raw == String.class && (value instanceof Number || value instanceof Boolean)) {
      return value.toString();
    }
    if (raw == Boolean.class && (value.equals("true") || value.equals("false"))) {
      return value.equals("true");
    }
    if (raw.isEnum()) {
      for (Object constant : raw.getEnumConstants()) {
        if (plain(constant).equals(value)) {
          return constant;
        }
      }
    }
    throw new IllegalArgumentException("expected a value of type " + raw.getSimpleName());
  }

  private static Object make(Class<?> type, Map<?, ?> fields) {
    RecordComponent[] parts = parts(type);
    @Nullable Object[] values = new Object[parts.length];
    for (int i = 0; i < parts.length; i++) {
      Object field = fields.get(name(parts[i]));
      if (field != null) {
        // Only lists need their generic type, which is slow to look up.
        values[i] =
            read(field, field instanceof List ? parts[i].getGenericType() : parts[i].getType());
      }
    }
    return Objects.requireNonNull(
        invoke(MAKERS.computeIfAbsent(type, RecordMapper::maker), null, values));
  }

  /** The SDK's {@code fromJson} where it has one: that fills in what sloppy clients leave out. */
  private static Executable maker(Class<?> type) {
    RecordComponent[] parts = parts(type);
    Class<?>[] types = new Class<?>[parts.length];
    for (int i = 0; i < parts.length; i++) {
      types[i] = parts[i].getType();
    }
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals("fromJson") && Arrays.equals(method.getParameterTypes(), types)) {
        method.setAccessible(true);
        return method;
      }
    }
    try {
      return type.getConstructor(types);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  private static @Nullable Object invoke(
      Executable code, @Nullable Object target, @Nullable Object... arguments) {
    try {
      return code instanceof Method method
          ? method.invoke(target, arguments)
          : ((Constructor<?>) code).newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw new IllegalArgumentException(Objects.requireNonNull(e.getCause()).getMessage(), e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static RecordComponent[] parts(Class<?> type) {
    return PARTS.computeIfAbsent(type, Class::getRecordComponents);
  }

  private static String name(RecordComponent part) {
    return part.getName().equals("meta") ? "_meta" : part.getName();
  }
}
