package lib.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;

/** The reply to one POST: plain JSON, unless something has to be said before the response. */
final class HttpReply {
  private static final String EVENT_STREAM = "text/event-stream";
  private static final int PIECE_BYTES = 16 << 10;

  private final HttpExchange exchange;
  private boolean streaming;

  HttpReply(HttpExchange exchange) {
    this.exchange = exchange;
  }

  /** Sends a notification, if the client takes an event stream. */
  void notification(byte[] json) throws IOException {
    if (startStream()) {
      event(json);
    }
  }

  /** Sends a comment, if the client takes an event stream. Only a write shows that it has left. */
  void keepAlive() throws IOException {
    if (startStream()) {
      write(":\n\n".getBytes(UTF_8));
      exchange.getResponseBody().flush();
    }
  }

  /** Sends the response. The status counts only if nothing went before. */
  void response(int status, byte[] json) throws IOException {
    if (streaming) {
      event(json);
      return;
    }
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, json.length);
    write(json);
    exchange.getResponseBody().flush();
  }

  /** Ends a request that was cancelled, and so gets no response. */
  void noResponse() throws IOException {
    if (!startStream()) {
      exchange.sendResponseHeaders(204, -1);
    }
  }

  private boolean startStream() throws IOException {
    List<String> accepted = exchange.getRequestHeaders().getOrDefault("Accept", List.of());
    if (!streaming && accepted.toString().toLowerCase(Locale.ROOT).contains(EVENT_STREAM)) {
      streaming = true;
      exchange.getResponseHeaders().set("Content-Type", EVENT_STREAM);
      exchange.getResponseHeaders().set("Cache-Control", "no-cache, no-transform");
      exchange.getResponseHeaders().set("X-Accel-Buffering", "no");
      exchange.sendResponseHeaders(200, 0);
    }
    return streaming;
  }

  private void event(byte[] json) throws IOException {
    write("event: message\ndata: ".getBytes(UTF_8));
    write(json);
    write("\n\n".getBytes(UTF_8));
    exchange.getResponseBody().flush();
  }

  /** In pieces, because a connection keeps a buffer twice the size of its largest write. */
  private void write(byte[] bytes) throws IOException {
    OutputStream body = exchange.getResponseBody();
    for (int at = 0; at < bytes.length; at += PIECE_BYTES) {
      body.write(bytes, at, Math.min(PIECE_BYTES, bytes.length - at));
    }
  }
}
