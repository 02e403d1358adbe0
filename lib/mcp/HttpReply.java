package lib.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;

/** The reply to one POST: plain JSON, or an event stream if it is slow and the client takes one. */
final class HttpReply {
  private static final String JSON = "application/json";
  private static final String EVENT_STREAM = "text/event-stream";
  private static final int PIECE_BYTES = 16 << 10;

  private final HttpExchange exchange;
  private final boolean takesEvents;
  private boolean begun;

  HttpReply(HttpExchange exchange) {
    this.exchange = exchange;
    List<String> accepted = exchange.getRequestHeaders().getOrDefault("Accept", List.of());
    takesEvents = accepted.toString().toLowerCase(Locale.ROOT).contains(EVENT_STREAM);
  }

  /** Sends a notification, if the client takes an event stream. */
  void notification(byte[] json) throws IOException {
    if (takesEvents) {
      begin();
      event(json);
    }
  }

  /**
   * Sends a comment, or a space before plain JSON. Only a write shows that the client has left, and
   * an answer that went to a closed connection would count as delivered.
   */
  void keepAlive() throws IOException {
    begin();
    write((takesEvents ? ":\n\n" : " ").getBytes(UTF_8));
    exchange.getResponseBody().flush();
  }

  /** Sends the response. The status counts only if nothing went before. */
  void response(int status, byte[] json) throws IOException {
    if (begun && takesEvents) {
      event(json);
      return;
    }
    if (!begun) {
      exchange.getResponseHeaders().set("Content-Type", JSON);
      exchange.sendResponseHeaders(status, json.length);
    }
    write(json);
    exchange.getResponseBody().flush();
  }

  /** Ends a request that was cancelled, and so gets no response. */
  void noResponse() throws IOException {
    if (begun || takesEvents) {
      begin();
    } else {
      exchange.sendResponseHeaders(204, -1);
    }
  }

  /** Sends the headers of a reply whose length is not known yet. */
  private void begin() throws IOException {
    if (!begun) {
      begun = true;
      exchange.getResponseHeaders().set("Content-Type", takesEvents ? EVENT_STREAM : JSON);
      exchange.getResponseHeaders().set("Cache-Control", "no-cache, no-transform");
      exchange.getResponseHeaders().set("X-Accel-Buffering", "no");
      exchange.sendResponseHeaders(200, 0);
    }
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
