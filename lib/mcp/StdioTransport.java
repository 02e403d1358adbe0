package lib.mcp;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import lib.host.Host;

/** One JSON-RPC message a line, on standard input and output. A bad line does not end it. */
final class StdioTransport {
  /** There is one client, so any of its calls is its own to cancel. */
  private static final String SESSION = "stdio";

  private final Host host;
  private final Dispatcher dispatcher;

  StdioTransport(Host host, Dispatcher dispatcher) {
    this.host = host;
    this.dispatcher = dispatcher;
  }

  /** Returns when the input ends. */
  void serve(Runnable afterFirstLine) {
    AtomicBoolean first = new AtomicBoolean(true);
    BoundedLines.read(
        host.in(),
        Dispatcher.MAX_MESSAGE_BYTES,
        line -> {
          receive(line);
          if (first.getAndSet(false)) {
            afterFirstLine.run();
          }
        },
        () ->
            send(
                Dispatcher.error(
                    null, ErrorCodes.INVALID_REQUEST, "A line over 16 MiB was skipped.")));
  }

  private void receive(byte[] line) {
    try {
      JsonRpc.JSONRPCMessage message = dispatcher.parse(line);
      if (message instanceof JsonRpc.JSONRPCRequest request) {
        dispatcher.dispatch(request, Dispatcher.isModern(request), SESSION, this::send);
      } else if (message instanceof JsonRpc.JSONRPCNotification notification) {
        dispatcher.hear(notification, SESSION);
      }
    } catch (Dispatcher.BadMessage bad) {
      send(bad.response());
    }
  }

  private void send(Object message) {
    byte[] json = dispatcher.encode(message);
    byte[] line = Arrays.copyOf(json, json.length + 1);
    line[json.length] = '\n';
    // One write, which the stream keeps whole among those of other threads.
    host.out().write(line, 0, line.length);
    host.out().flush();
  }
}
