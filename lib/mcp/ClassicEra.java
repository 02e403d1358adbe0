package lib.mcp;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lib.host.Host;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The protocol versions that open with {@code initialize}. On the SDK's stateless server, because
 * the one with sessions never answers a client that leaves out {@code notifications/initialized}.
 */
final class ClassicEra implements Era {
  static final List<String> VERSIONS =
      List.of(
          ProtocolVersions.MCP_2024_11_05,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_11_25);

  private final Port port = new Port();

  /** Where the SDK plugs its server in. */
  private static final class Port implements McpStatelessServerTransport {
    private @Nullable McpStatelessServerHandler handler;

    @Override
    public void setMcpHandler(McpStatelessServerHandler built) {
      handler = built;
    }

    @Override
    public List<String> protocolVersions() {
      return VERSIONS;
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }

  ClassicEra(Toolbox toolbox, RecordMapper mapper) {
    List<AsyncToolSpecification> tools = new ArrayList<>();
    for (ToolSpec tool : toolbox.tools()) {
      tools.add(
          new AsyncToolSpecification(
              mapper.convertValue(tool.definition(), McpSchema.Tool.class),
              (context, request) ->
                  Mono.just(
                      result(toolbox.run(tool, request.arguments(), (Call) context.get(CALL))))));
    }
    McpServer.async(port)
        .serverInfo(Server.NAME, Host.VERSION)
        .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
        .jsonMapper(mapper)
        .jsonSchemaValidator(TRUSTING)
        .tools(tools)
        .build();
  }

  @Override
  public Object answer(JsonRpc.JSONRPCRequest request, Call call) {
    McpSchema.JSONRPCRequest classic =
        new McpSchema.JSONRPCRequest(
            request.method(), request.id(), Objects.requireNonNullElse(request.params(), Map.of()));
    return Objects.requireNonNull(
        Objects.requireNonNull(port.handler)
            .handleRequest(McpTransportContext.create(Map.of(CALL, call)), classic)
            .block());
  }

  private static McpSchema.CallToolResult result(Outcome outcome) {
    return new McpSchema.CallToolResult(
        List.of(new McpSchema.TextContent(null, outcome.text(), null)),
        outcome.isError(),
        outcome.data(),
        null);
  }
}
