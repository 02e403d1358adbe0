package lib.mcp;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.modern.McpStdio;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * The transport. It hands each request to the SDK's server for the era that the request is written
 * in, and does for both what the classic one's own transport does not: it honours cancellation and
 * outlives a bad line.
 */
final class Stdio {
  private static final int MAX_LINE_BYTES = 16 << 20;
  private static final int PARSE_ERROR = -32700;
  private static final int INVALID_REQUEST = -32600;
  private static final int INVALID_PARAMS = -32602;
  private static final int INTERNAL_ERROR = -32603;

  private final Host host;
  private final Toolbox toolbox;
  private final Duration limit;
  private final RecordMapper mapper = new RecordMapper();
  private final Map<Call, Thread> calls = new ConcurrentHashMap<>();
  private @Nullable Era classic;
  private @Nullable Era modern;

  Stdio(Host host, Toolbox toolbox, Duration limit) {
    this.host = host;
    this.toolbox = toolbox;
    this.limit = limit;
  }

  /** Returns when the input ends. */
  void serve(Runnable afterFirstLine) {
    AtomicBoolean first = new AtomicBoolean(true);
    Lines.read(
        host.in(),
        MAX_LINE_BYTES,
        line -> {
          receive(line);
          if (first.getAndSet(false)) {
            afterFirstLine.run();
          }
        },
        () -> refuse(null, INVALID_REQUEST, "A line over 16 MiB was skipped."));
  }

  /** Stops the calls that are still open after the grace, and waits for them to let go. */
  void end(Duration grace, long deadline) {
    join(System.nanoTime() + grace.toNanos());
    calls.keySet().forEach(Call::cancel);
    join(deadline);
  }

  private void join(long deadline) {
    try {
      for (Thread thread : calls.values()) {
        thread.join(Duration.ofNanos(deadline - System.nanoTime()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void receive(byte[] line) {
    JsonRpc.JSONRPCMessage message;
    try {
      String text = Disk.text(line, "The line");
      if (text.isBlank()) {
        return;
      }
      message = JsonRpc.deserializeMessage(mapper, text);
    } catch (IOException | Failure e) {
      refuse(null, PARSE_ERROR, "Parse error: " + e.getMessage());
      return;
    } catch (JsonRpc.InvalidMessageException e) {
      refuse(e.id(), INVALID_REQUEST, "Not a JSON-RPC 2.0 request or notification.");
      return;
    }
    if (message instanceof JsonRpc.JSONRPCRequest request) {
      dispatch(request);
    } else if (message instanceof JsonRpc.JSONRPCNotification notification
        && notification.method().equals("notifications/cancelled")) {
      Object key = McpStdio.idKey(new Json(notification.params()).get("requestId").value());
      for (Call call : calls.keySet()) {
        if (McpStdio.idKey(call.id()).equals(key)) {
          call.cancel();
        }
      }
    }
  }

  private void dispatch(JsonRpc.JSONRPCRequest request) {
    Json meta = new Json(request.params()).get("_meta");
    Call call = new Call(request.id(), meta.get("progressToken").value(), limit, this::send);
    Era era =
        era(
            request.method().equals("server/discover")
                || meta.get("io.modelcontextprotocol/protocolVersion").isPresent());
    if (!request.method().equals("tools/call")) {
      answer(era, request, call);
      return;
    }
    // Only tools wait, so only they leave the reading thread.
    Thread thread =
        Thread.ofVirtual()
            .unstarted(() -> {
              try {
                answer(era, request, call);
              } finally {
                calls.remove(call);
                Heap.trim();
              }
            });
    calls.put(call, thread);
    thread.start();
  }

  /** Built on first use, since nearly every client speaks one era only. */
  private Era era(boolean isModern) {
    if (isModern) {
      modern = modern != null ? modern : new ModernEra(toolbox, mapper);
      return modern;
    }
    classic = classic != null ? classic : new ClassicEra(toolbox, mapper);
    return classic;
  }

  private void answer(Era era, JsonRpc.JSONRPCRequest request, Call call) {
    try {
      call.send(era.answer(request, call));
    } catch (IllegalArgumentException e) {
      call.send(error(call.id(), INVALID_PARAMS, "Invalid params: " + e.getMessage()));
    } catch (RuntimeException | Error e) {
      call.send(error(call.id(), INTERNAL_ERROR, Failure.of(e).getMessage()));
    }
  }

  private void refuse(@Nullable Object id, int code, String message) {
    send(error(id, code, message));
  }

  private static Object error(@Nullable Object id, int code, String message) {
    return JsonRpc.JSONRPCResponse.error(id, new JSONRPCError(code, message));
  }

  private void send(Object message) {
    byte[] json = mapper.writeValueAsBytes(message);
    byte[] line = Arrays.copyOf(json, json.length + 1);
    line[json.length] = '\n';
    // One write, which the stream keeps whole among those of other threads.
    host.out().write(line, 0, line.length);
    host.out().flush();
  }
}
