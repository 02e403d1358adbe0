package lib.mcp;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** Splits a stream at newlines, and never holds more of a line than the limit. */
final class BoundedLines {
  private BoundedLines() {}

  /** Returns at the end of the stream. An overlong line is reported at once, then skipped. */
  static void read(InputStream in, int maxBytes, Consumer<byte[]> onLine, Runnable onOverlong) {
    byte[] buffer = new byte[16 << 10];
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int count = fill(in, buffer); count >= 0; count = fill(in, buffer)) {
      int start = 0;
      while (start < count) {
        int end = start;
        while (end < count && buffer[end] != '\n') {
          end++;
        }
        if (line != null && line.size() + end - start > maxBytes) {
          line = null;
          onOverlong.run();
        }
        if (line != null) {
          line.write(buffer, start, end - start);
        }
        if (end < count) {
          byte[] whole = line == null ? null : line.toByteArray();
          line = new ByteArrayOutputStream();
          if (whole != null) {
            onLine.accept(whole);
          }
        }
        start = end + 1;
      }
    }
    if (line != null && line.size() > 0) {
      onLine.accept(line.toByteArray());
    }
  }

  /** A stream that breaks has ended: the client is gone either way. */
  private static int fill(InputStream in, byte[] buffer) {
    try {
      return in.read(buffer);
    } catch (IOException e) {
      return -1;
    }
  }
}
