package tests.mac;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** CoreFoundation values as frameworks.c sends them: four longs, then the payload. */
final class Wire {
  record Ref(long pid, long id) {}

  record AxError(int code) {}

  /** A function's status, and its result. */
  record Reply(int status, Object value) {
    static Reply ok(Object value) {
      return new Reply(0, value);
    }

    static Reply error(int status) {
      return new Reply(status, null);
    }
  }

  private Wire() {}

  static Object read(InputStream in) throws IOException {
    var head = take(in, 32);
    int type = (int) head.getLong();
    long first = head.getLong();
    long second = head.getLong();
    int count = (int) head.getLong();
    return switch (type) {
      case 's' -> take(in, 2 * count).asCharBuffer().toString();
      case 'd' -> take(in, count).array();
      case 'i' -> first;
      case 'e' -> new Ref(first, second);
      case 'a' -> {
        var items = new ArrayList<>();
        for (int i = 0; i < count; i++) {
          items.add(read(in));
        }
        yield items;
      }
      default -> throw new IOException("unexpected type " + type);
    };
  }

  private static ByteBuffer take(InputStream in, int count) throws IOException {
    var bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  static void write(OutputStream out, Object value) throws IOException {
    switch (value) {
      case null -> head(out, 'n', 0, 0, 0);
      case Boolean truth -> head(out, 'b', truth ? 1 : 0, 0, 0);
      case Number number -> head(out, 'i', number.longValue(), 0, 0);
      case Ref ref -> head(out, 'e', ref.pid(), ref.id(), 0);
      case AxError error -> head(out, 'x', error.code(), 0, 0);
      case String text -> {
        head(out, 's', 0, 0, text.length());
        var units = ByteBuffer.allocate(2 * text.length()).order(ByteOrder.nativeOrder());
        units.asCharBuffer().put(text);
        out.write(units.array());
      }
      case byte[] data -> {
        head(out, 'd', 0, 0, data.length);
        out.write(data);
      }
      case URI url -> items(out, 'u', List.of(url.toString()));
      case List<?> list -> items(out, 'a', list);
      case Map<?, ?> map ->
          items(
              out,
              'm',
              map.entrySet().stream().flatMap(e -> Stream.of(e.getKey(), e.getValue())).toList());
      default -> throw new IllegalArgumentException(value.toString());
    }
  }

  private static void items(OutputStream out, char type, List<?> items) throws IOException {
    head(out, type, 0, 0, items.size());
    for (var item : items) {
      write(out, item);
    }
  }

  private static void head(OutputStream out, long... words) throws IOException {
    var head = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
    head.asLongBuffer().put(words);
    out.write(head.array());
  }
}
