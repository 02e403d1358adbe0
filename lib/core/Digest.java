package lib.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a record's equality where the record cannot be kept, as in another process. It walks
 * every component, so a new one cannot be forgotten, and skips those that are unset, so a new one
 * leaves the digests that users have stored as they are.
 */
public final class Digest {
  private Digest() {}

  /** 32 hexadecimal digits for a public record, or for a list of such records and plain values. */
  public static String of(Object value) {
    try {
      MessageDigest sum = sha256();
      add(sum, value);
      return HexFormat.of().formatHex(sum.digest(), 0, 16);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A new SHA-256, which every JDK has. */
  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void add(MessageDigest sum, @Nullable Object value)
      throws ReflectiveOperationException {
    switch (value) {
      case Record record -> {
        Map<String, Object> parts = new TreeMap<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
          Object part = component.getAccessor().invoke(record);
          if (part != null && !isUnset(part)) {
            parts.put(component.getName(), part);
          }
        }
        add(sum, parts);
      }
      case Map<?, ?> parts -> add(sum, new TreeMap<>(parts).entrySet());
      case Map.Entry<?, ?> part -> {
        add(sum, part.getKey());
        add(sum, part.getValue());
      }
      case Collection<?> items -> {
        addSize(sum, 'L', items.size());
        for (Object item : items) {
          add(sum, item);
        }
      }
      case byte[] bytes -> {
        addSize(sum, 'B', bytes.length);
        sum.update(bytes);
      }
      case null -> addSize(sum, 'N', 0);
      default -> add(sum, value.toString().getBytes(UTF_8));
    }
  }

  private static boolean isUnset(Object part) {
    return part.equals(false) || (part instanceof Collection<?> items && items.isEmpty());
  }

  /** Without the sizes, "ab" then "c" would give the same bytes as "a" then "bc". */
  private static void addSize(MessageDigest sum, char kind, int size) {
    sum.update(ByteBuffer.allocate(5).put((byte) kind).putInt(size).array());
  }
}
