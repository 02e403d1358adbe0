package lib.mcp;

import com.sun.net.httpserver.Headers;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.transport.McpHeaderDecoder;
import java.util.List;
import java.util.function.Function;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** The HTTP headers in which a request repeats its version, method and name for proxies. */
final class ProtocolHeaders {
  private static final String VERSION = "MCP-Protocol-Version";

  private ProtocolHeaders() {}

  /** Checks the headers by the rules of the request's era, and says whether that is the modern. */
  static boolean checkIsModern(Headers headers, JsonRpc.JSONRPCRequest request) throws HttpRefusal {
    String version = headers.getFirst(VERSION);
    if (Dispatcher.isModern(request) || McpSchema.LATEST_PROTOCOL_VERSION.equals(version)) {
      checkModern(headers, request);
      return true;
    }
    // In initialize the version is still to be agreed.
    if (version != null
        && !ClassicEra.VERSIONS.contains(version)
        && !request.method().equals("initialize")) {
      throw new HttpRefusal(
          400,
          Dispatcher.error(
              request.id(),
              ErrorCodes.INVALID_REQUEST,
              VERSION + " is none of " + String.join(", ", ClassicEra.VERSIONS) + "."));
    }
    return false;
  }

  /** What the body lacks is left to the SDK, which has a better error for it. */
  private static void checkModern(Headers headers, JsonRpc.JSONRPCRequest request)
      throws HttpRefusal {
    String method = request.method();
    Json params = new Json(request.params());
    String name =
        method.equals("tools/call")
            ? params.get("name").textOrNull()
            : method.startsWith("tasks/") ? params.get("taskId").textOrNull() : null;
    expect(headers, request, VERSION, Dispatcher.versionIn(request).textOrNull(), text -> text);
    expect(headers, request, "Mcp-Method", method, text -> text);
    expect(headers, request, "Mcp-Name", name, McpHeaderDecoder::decodeValue);
  }

  private static void expect(
      Headers headers,
      JsonRpc.JSONRPCRequest request,
      String header,
      @Nullable String inBody,
      Function<String, @Nullable String> decode)
      throws HttpRefusal {
    List<String> values = headers.getOrDefault(header, List.of());
    if (inBody != null && (values.size() != 1 || !inBody.equals(decode.apply(values.getFirst())))) {
      String problem = values.isEmpty() ? " is missing." : " differs from the body.";
      throw new HttpRefusal(
          400,
          Dispatcher.error(
              request.id(), ErrorCodes.HEADER_MISMATCH, "The header " + header + problem));
    }
  }
}
