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
import lib.core.Ticker;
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

  private final ToolSet tools;
  private final Ticker ticker;
  private final Duration limit;
  private final RecordMapper mapper = new RecordMapper();

  /** The calls that are waiting, each with the end of its thread. */
  private final Map<ToolCall, CompletableFuture<Void>> calls = new ConcurrentHashMap<>();

  private @Nullable ProtocolEra classic;
  private @Nullable ProtocolEra modern;

  Dispatcher(ToolSet tools, Ticker ticker, Duration limit) {
    this.tools = tools;
    this.ticker = ticker;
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
  ToolCall dispatch(
      JsonRpc.JSONRPCRequest request,
      boolean isModern,
      @Nullable String session,
      Consumer<Object> out) {
    ToolCall call = new ToolCall(request, session, ticker, limit, out);
    ProtocolEra era = era(isModern);
    if (!request.method().equals("tools/call") && !request.method().startsWith("tasks/")) {
      answer(era, request, call);
      return call;
    }
    // Only tools and tasks wait, so only they leave the reading thread.
    CompletableFuture<Void> ended = new CompletableFuture<>();
    calls.put(call, ended);
    Thread.startVirtualThread(() -> {
      try {
        answer(era, request, call);
      } finally {
        calls.remove(call);
        ended.complete(null);
        HeapTrimmer.trim();
      }
    });
    return call;
  }

  /** Acts on a cancellation, and ignores every other notification. */
  void hear(JsonRpc.JSONRPCNotification notification, String session) {
    if (notification.method().equals("notifications/cancelled")) {
      Object id = McpStdio.idKey(new Json(notification.params()).get("requestId").value());
      calls
          .keySet()
          .forEach(call -> {
            if (session.equals(call.session()) && McpStdio.idKey(call.id()).equals(id)) {
              call.cancel();
            }
          });
    }
  }

  /** Cancels the calls of a session that its client has ended. */
  void endSession(String session) {
    calls
        .keySet()
        .forEach(call -> {
          if (session.equals(call.session())) {
            call.cancel();
          }
        });
  }

  /** Cancels the calls that are still open after the grace, and waits for them to let go. */
  void end(Deadline grace, Deadline deadline) {
    awaitCalls(grace);
    calls.keySet().forEach(ToolCall::cancel);
    awaitCalls(deadline);
  }

  private void awaitCalls(Deadline deadline) {
    for (CompletableFuture<Void> ended : calls.values()) {
      Threads.endsWithin(ended, deadline.left());
    }
  }

  /** Built on first use, since nearly every client speaks one era only. */
  private synchronized ProtocolEra era(boolean isModern) {
    if (isModern) {
      modern = modern != null ? modern : new ModernEra(tools, mapper);
      return modern;
    }
    classic = classic != null ? classic : new ClassicEra(tools, mapper);
    return classic;
  }

  private static void answer(ProtocolEra era, JsonRpc.JSONRPCRequest request, ToolCall call) {
    try {
      call.send(era.answer(request, call));
    } catch (IllegalArgumentException e) {
      call.send(error(call.id(), ErrorCodes.INVALID_PARAMS, "Invalid params: " + e.getMessage()));
    } catch (RuntimeException | Error e) {
      call.send(error(call.id(), ErrorCodes.INTERNAL_ERROR, Failure.of(e).getMessage()));
    }
  }
}
