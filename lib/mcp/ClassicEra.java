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
final class ClassicEra implements ProtocolEra {
  static final List<String> VERSIONS =
      List.of(
          ProtocolVersions.MCP_2024_11_05,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_11_25);

  private final HandlerSlot slot = new HandlerSlot();

  /** A transport that only holds the handler which the SDK builds. */
  private static final class HandlerSlot implements McpStatelessServerTransport {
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

  ClassicEra(ToolSet offered, RecordMapper mapper) {
    List<AsyncToolSpecification> tools = new ArrayList<>();
    for (McpTool tool : offered.tools()) {
      tools.add(
          new AsyncToolSpecification(
              mapper.convertValue(tool.definition(), McpSchema.Tool.class),
              (context, request) ->
                  Mono.just(
                      result(
                          offered
                              .runner()
                              .run(tool, request.arguments(), (ToolCall) context.get(CALL))))));
    }
    McpServer.async(slot)
        .serverInfo(ToolServer.NAME, Host.VERSION)
        .instructions(offered.instructions())
        .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
        .jsonMapper(mapper)
        .jsonSchemaValidator(TRUSTING)
        .tools(tools)
        .build();
  }

  @Override
  public Object answer(JsonRpc.JSONRPCRequest request, ToolCall call) {
    McpSchema.JSONRPCRequest classic =
        new McpSchema.JSONRPCRequest(
            request.method(), request.id(), Objects.requireNonNullElse(request.params(), Map.of()));
    return Objects.requireNonNull(
        Objects.requireNonNull(slot.handler)
            .handleRequest(McpTransportContext.create(Map.of(CALL, call)), classic)
            .block());
  }

  private static McpSchema.CallToolResult result(ToolResult result) {
    return new McpSchema.CallToolResult(
        List.of(new McpSchema.TextContent(null, result.text(), null)),
        result.isError(),
        result.data(),
        result.meta());
  }
}
