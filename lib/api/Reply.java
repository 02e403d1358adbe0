package lib.api;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.Locale;
import java.util.Objects;
import lib.core.StopSignal;
import lib.host.EventStream;
import lib.host.Json;

/** A reply whose body is still to be read. Reading ends when {@code stop} is requested. */
record Reply(int status, HttpURLConnection connection, StopSignal stop) implements AutoCloseable {
  boolean isEventStream() {
    return String.valueOf(connection.getContentType())
        .toLowerCase(Locale.ROOT)
        .contains("event-stream");
  }

  int read(byte[] buffer) throws IOException {
    InputStream in = body();
    // What has arrived already is not worth two changes of thread.
    return !stop.requested() && in.available() > 0
        ? in.read(buffer)
        : Blocking.call(stop, () -> in.read(buffer));
  }

  /** The whole body, or absent if it is not JSON. */
  Json json() throws IOException {
    byte[] bytes = upTo(EventStream.MAX_FRAME_BYTES + 1);
    if (bytes.length > EventStream.MAX_FRAME_BYTES) {
      throw EventStream.tooLarge();
    }
    return Json.parseOrAbsent(bytes);
  }

  byte[] upTo(int limit) throws IOException {
    InputStream in = body();
    byte[] bytes = Blocking.call(stop, () -> in.readNBytes(limit));
    if (bytes.length < Math.min(limit, connection.getContentLengthLong())) {
      throw new IOException("the reply was cut short");
    }
    return bytes;
  }

  private InputStream body() throws IOException {
    return status < 400
        ? connection.getInputStream()
        : Objects.requireNonNullElse(connection.getErrorStream(), InputStream.nullInputStream());
  }

  /** Keeps the connection for the next call if the body was read to its end. */
  @Override
  public void close() {
    if (stop.requested()) {
      Blocking.drop(connection);
      return;
    }
    try {
      body().close();
    } catch (IOException e) {
      connection.disconnect();
    }
  }
}
