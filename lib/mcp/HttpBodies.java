package lib.mcp;

import com.sun.net.httpserver.HttpExchange;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.Objects;
import java.util.concurrent.Semaphore;

/** Reads the message in a request's body, within limits on size and memory. */
final class HttpBodies {
  private static final int SMALL_BYTES = 64 << 10;

  /** Parsing a body takes several times its size, so large ones are read two at a time. */
  private final Semaphore large = new Semaphore(2, true);

  private final Dispatcher dispatcher;

  HttpBodies(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  JsonRpc.JSONRPCMessage read(HttpExchange exchange) throws HttpRefusal, IOException {
    String type =
        Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Content-Type"), "");
    if (!type.split(";", -1)[0].strip().equalsIgnoreCase("application/json")) {
      throw new HttpRefusal(415, "The Content-Type must be application/json.");
    }
    // The JDK has already refused a length that is no number.
    String length = exchange.getRequestHeaders().getFirst("Content-Length");
    if (length != null && Long.parseLong(length) > Dispatcher.MAX_MESSAGE_BYTES) {
      throw tooLarge(exchange);
    }
    byte[] start = exchange.getRequestBody().readNBytes(SMALL_BYTES);
    if (start.length < SMALL_BYTES) {
      return parse(start);
    }
    large.acquireUninterruptibly();
    try {
      byte[] body =
          new SequenceInputStream(new ByteArrayInputStream(start), exchange.getRequestBody())
              .readNBytes(Dispatcher.MAX_MESSAGE_BYTES + 1);
      if (body.length > Dispatcher.MAX_MESSAGE_BYTES) {
        throw tooLarge(exchange);
      }
      return parse(body);
    } finally {
      HeapTrimmer.trim();
      large.release();
    }
  }

  private JsonRpc.JSONRPCMessage parse(byte[] body) throws HttpRefusal {
    try {
      JsonRpc.JSONRPCMessage message = dispatcher.parse(body);
      if (message == null) {
        throw new HttpRefusal(
            400, Dispatcher.error(null, ErrorCodes.PARSE_ERROR, "The body is empty."));
      }
      return message;
    } catch (Dispatcher.BadMessage bad) {
      throw new HttpRefusal(400, bad.response());
    }
  }

  private static HttpRefusal tooLarge(HttpExchange exchange) {
    exchange.getResponseHeaders().set("Connection", "close");
    return new HttpRefusal(413, "The message is over 16 MiB.");
  }
}
