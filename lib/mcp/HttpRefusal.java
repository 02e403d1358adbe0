package lib.mcp;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;

/** An HTTP request that is turned away before any tool sees it. */
final class HttpRefusal extends Exception {
  private static final long serialVersionUID = 1;

  private final int status;
  private final transient JsonRpc.JSONRPCResponse response;

  HttpRefusal(int status, String message) {
    this(status, Dispatcher.error(null, ErrorCodes.INVALID_REQUEST, message));
  }

  HttpRefusal(int status, JsonRpc.JSONRPCResponse response) {
    super(response.error().message());
    this.status = status;
    this.response = response;
  }

  int status() {
    return status;
  }

  JsonRpc.JSONRPCResponse response() {
    return response;
  }
}
