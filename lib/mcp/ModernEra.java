package lib.mcp;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpHeaders;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import io.modelcontextprotocol.modern.server.feature.McpAsyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import lib.host.Host;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Protocol version 2026-07-28, where every request says for itself what its client speaks. */
final class ModernEra implements ProtocolEra {
  private final McpServer server;

  private record Repository(Map<String, McpAsyncTool> tools) implements McpAsyncToolRepository {
    @Override
    public Mono<ToolsPage> list(McpRequestContext context, @Nullable String cursor) {
      return Mono.just(
          ToolsPage.of(tools.values().stream().map(McpAsyncTool::definition).toList()));
    }

    @Override
    public Mono<McpAsyncTool> find(McpRequestContext context, String name) {
      return Mono.justOrEmpty(tools.get(name));
    }
  }

  /** No tool asks the client for input, and the SDK's own codec would seed a key at every start. */
  private static final class NoState implements RequestStateCodec {
    @Override
    public String seal(McpRequestContext context, String state) {
      throw new IllegalStateException("no tool keeps state in a request");
    }

    @Override
    public @Nullable String open(McpRequestContext context, String sealed) {
      return null;
    }
  }

  ModernEra(ToolSet offered, RecordMapper mapper) {
    Optional<Tasks> tasks = offered.tasks();
    Map<String, McpAsyncTool> tools = new LinkedHashMap<>();
    for (McpTool tool : offered.tools()) {
      tools.put(
          tool.name(),
          McpAsyncTool.of(
              mapper.convertValue(tool.definition(), McpSchema.Tool.class),
              (context, request) -> {
                ToolCall call = (ToolCall) context.transportContext().get(CALL);
                McpSchema.CallToolOutcome outcome =
                    tasks.isPresent() && tasks.get().appliesTo(tool, context)
                        ? tasks.get().start(request.arguments(), call)
                        : result(offered.runner().run(tool, request.arguments(), call));
                return Mono.just(McpAsyncResponse.result(outcome));
              }));
    }
    McpServer.Builder builder =
        McpServer.builder()
            .serverInfo(
                new McpSchema.Implementation(ToolServer.NAME, null, Host.VERSION, null, null, null))
            .instructions(offered.instructions())
            .jsonMapper(mapper)
            .requestStateCodec(new NoState())
            .feature(
                ToolsFeature.ofAsync(
                    new Repository(tools), mapper, TRUSTING, 0, McpSchema.CacheScope.PRIVATE));
    tasks.ifPresent(builder::feature);
    server = builder.build();
  }

  @Override
  public Object answer(JsonRpc.JSONRPCRequest request, ToolCall call) {
    // No tool mirrors an argument into a header, and HTTP has checked the other headers.
    McpTransportContext context =
        McpTransportContext.create(
            Map.of(CALL, call, McpHeaders.TRANSPORT_CONTEXT_KEY, McpHeaders.NOT_MIRRORED));
    McpTransportResponse response = Objects.requireNonNull(server.handle(context, request).block());
    return response instanceof McpTransportResponse.Result result
        ? result.response()
        : ((McpTransportResponse.Error) response).response();
  }

  static McpSchema.CallToolResult result(ToolResult result) {
    return new McpSchema.CallToolResult(
        List.of(new McpSchema.TextContent(null, result.text(), null)),
        result.data(),
        result.isError(),
        null,
        result.meta());
  }
}
