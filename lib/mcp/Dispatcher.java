package lib.mcp;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse.JSONRPCError;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpStdio;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import lib.core.Deadline;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Json;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/**
 * What both transports do with a message. A request goes to the SDK's server for the protocol era
 * that it is written in. Cancellation is handled here, because the SDK's classic server ignores it.
 */
final class Dispatcher {
  static final int MAX_MESSAGE_BYTES = 16 << 20;

  /** A call that is waiting. Request ids are unique only within one client's session. */
  private record Open(@Nullable String session, CompletableFuture<Void> ended) {}

  /** A message that is no JSON-RPC, with the response that says so. */
  static final class BadMessage extends Exception {
    private static final long serialVersionUID = 1;

    private final transient JsonRpc.JSONRPCResponse response;

    private BadMessage(@Nullable Object id, int code, String message, Throwable cause) {
      super(message, cause);
      response = error(id, code, message);
    }

    JsonRpc.JSONRPCResponse response() {
      return response;
    }
  }

  private final Toolbox toolbox;
  private final Duration limit;
  private final RecordMapper mapper = new RecordMapper();
  private final Map<Call, Open> calls = new ConcurrentHashMap<>();
  private @Nullable Era classic;
  private @Nullable Era modern;

  Dispatcher(Toolbox toolbox, Duration limit) {
    this.toolbox = toolbox;
    this.limit = limit;
  }

  static JsonRpc.JSONRPCResponse error(@Nullable Object id, int code, String message) {
    return JsonRpc.JSONRPCResponse.error(id, new JSONRPCError(code, message));
  }

  /** The version that a 2026-07-28 request names in itself. A classic request has none. */
  static Json versionIn(JsonRpc.JSONRPCRequest request) {
    return new Json(request.params()).get("_meta").get("io.modelcontextprotocol/protocolVersion");
  }

  static boolean isModern(JsonRpc.JSONRPCRequest request) {
    return request.method().equals("server/discover") || versionIn(request).isPresent();
  }

  /** Returns null if there is nothing but white space. */
  JsonRpc.@Nullable JSONRPCMessage parse(byte[] message) throws BadMessage {
    try {
      String text = Disk.text(message, "The message");
      return text.isBlank() ? null : JsonRpc.deserializeMessage(mapper, text);
    } catch (IOException | Failure e) {
      throw new BadMessage(null, ErrorCodes.PARSE_ERROR, "Parse error: " + e.getMessage(), e);
    } catch (JsonRpc.InvalidMessageException e) {
      throw new BadMessage(
          e.id(), ErrorCodes.INVALID_REQUEST, "Not a JSON-RPC 2.0 request or notification.", e);
    }
  }

  byte[] encode(Object message) {
    return mapper.writeValueAsBytes(message);
  }

  /**
   * Starts to answer a request. {@code out} gets any progress and then the response, on any thread.
   *
   * @param session the only session that may cancel the call by a notification; null for none
   */
  Call dispatch(
      JsonRpc.JSONRPCRequest request,
      boolean isModern,
      @Nullable String session,
      Consumer<Object> out) {
    Object progressToken = new Json(request.params()).get("_meta").get("progressToken").value();
    Call call = new Call(request.id(), progressToken, limit, out);
    Era era = era(isModern);
    if (!request.method().equals("tools/call") && !request.method().startsWith("tasks/")) {
      answer(era, request, call);
      return call;
    }
    // Only tools and tasks wait, so only they leave the reading thread.
    Open open = new Open(session, new CompletableFuture<>());
    calls.put(call, open);
    Thread.startVirtualThread(() -> {
      try {
        answer(era, request, call);
      } finally {
        calls.remove(call);
        open.ended().complete(null);
        Heap.trim();
      }
    });
    return call;
  }

  /** Acts on a cancellation, and ignores every other notification. */
  void hear(JsonRpc.JSONRPCNotification notification, String session) {
    if (notification.method().equals("notifications/cancelled")) {
      Object id = McpStdio.idKey(new Json(notification.params()).get("requestId").value());
      calls.forEach((call, open) -> {
        if (session.equals(open.session()) && McpStdio.idKey(call.id()).equals(id)) {
          call.cancel();
        }
      });
    }
  }

  /** Cancels the calls of a session that its client has ended. */
  void endSession(String session) {
    calls.forEach((call, open) -> {
      if (session.equals(open.session())) {
        call.cancel();
      }
    });
  }

  /** Cancels the calls that are still open after the grace, and waits for them to let go. */
  void end(Deadline grace, Deadline deadline) {
    awaitCalls(grace);
    calls.keySet().forEach(Call::cancel);
    awaitCalls(deadline);
  }

  private void awaitCalls(Deadline deadline) {
    for (Open open : calls.values()) {
      Threads.endsWithin(open.ended(), deadline.left());
    }
  }

  /** Built on first use, since nearly every client speaks one era only. */
  private synchronized Era era(boolean isModern) {
    if (isModern) {
      modern = modern != null ? modern : new ModernEra(toolbox, mapper);
      return modern;
    }
    classic = classic != null ? classic : new ClassicEra(toolbox, mapper);
    return classic;
  }

  private static void answer(Era era, JsonRpc.JSONRPCRequest request, Call call) {
    try {
      call.send(era.answer(request, call));
    } catch (IllegalArgumentException e) {
      call.send(error(call.id(), ErrorCodes.INVALID_PARAMS, "Invalid params: " + e.getMessage()));
    } catch (RuntimeException | Error e) {
      call.send(error(call.id(), ErrorCodes.INTERNAL_ERROR, Failure.of(e).getMessage()));
    }
  }
}
