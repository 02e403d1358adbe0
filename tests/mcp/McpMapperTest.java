package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.modern.McpSchema.CacheScope;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.modern.McpSchema.DiscoverResult;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.McpSchema.ListToolsResult;
import io.modelcontextprotocol.modern.McpSchema.ProgressParams;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import lib.host.Json;
import lib.mcp.RecordMapper;
import lib.mcp.ToolServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Our mapper must treat the SDK's records as the SDK's own does. */
class McpMapperTest {
  private static final String CAPABILITIES =
      """
      {"roots": {"listChanged": true}, "sampling": {"tools": {}}, "tasks": {"list": {}},
       "elicitation": {"form": {"applyDefaults": true}, "url": {}}, "experimental": {"a": {"b": [1]}},
       "extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html"]}}}
      """;
  private static final String CLIENT =
      """
      {"name": "c", "version": 1, "title": null, "websiteUrl": "https://example.org", "more": 1,
       "icons": [{"src": "https://example.org/i.png", "sizes": ["48x48"], "theme": "dark"}]}
      """;
  private static final String CALL =
      """
      {"name": "search", "arguments": {"query": "q", "n": null}, "_meta": {"progressToken": 7}}
      """;

  private final McpJsonMapper ours = new RecordMapper();
  private McpJsonMapper theirs;

  @BeforeEach
  void findTheSdksMapper() {
    ToolServer.silenceSdk();
    theirs = McpJsonDefaults.getMapper();
  }

  private void assertReads(Class<?> type, String json) throws IOException {
    assertEquals(theirs.readValue(json, type), ours.readValue(json, type));
  }

  private void assertWrites(Class<?> type, String json) throws IOException {
    var value = theirs.readValue(json, type);
    assertEquals(
        Json.parse(theirs.writeValueAsString(value)), Json.parse(ours.writeValueAsString(value)));
  }

  @Test
  void readsWhatClientsSend() throws IOException {
    assertReads(
        McpSchema.InitializeRequest.class,
        "{\"protocolVersion\": \"1\", \"capabilities\": %s, \"clientInfo\": %s}"
            .formatted(CAPABILITIES, CLIENT));
    assertReads(McpSchema.InitializeRequest.class, "{\"clientInfo\": {\"name\": \"c\"}}");
    assertReads(McpSchema.CallToolRequest.class, CALL);
    assertReads(CallToolRequest.class, CALL);
    assertReads(ClientCapabilities.class, CAPABILITIES);
    assertReads(Implementation.class, CLIENT);
    assertReads(Implementation.class, "{}");
    assertThrows(
        IllegalArgumentException.class,
        () -> ours.readValue("{\"name\": []}", CallToolRequest.class));
    assertThrows(IOException.class, () -> ours.readValue("{} {}", Object.class));
  }

  @Test
  void writesWhatTheServerSends() throws IOException {
    var result =
        """
        {"content": [{"type": "text", "text": "t"}], "isError": false, "_meta": {"a": 1},
         "structuredContent": {"cost_usd": 0.00101, "notes": []}}
        """;
    assertWrites(McpSchema.CallToolResult.class, result);
    assertWrites(CallToolResult.class, result);
    var tools = "{\"tools\": [" + Files.readString(WithServer.snapshot("search")) + "]}";
    assertWrites(McpSchema.ListToolsResult.class, tools);
    assertWrites(ListToolsResult.class, tools);
    var hello =
        "{\"capabilities\": {\"tools\": {\"listChanged\": false}}, \"serverInfo\": " + CLIENT + "}";
    assertWrites(McpSchema.InitializeResult.class, hello);
    assertWrites(DiscoverResult.class, hello);
    assertWrites(
        ProgressParams.class, "{\"progressToken\": 1, \"progress\": 1.5, \"message\": \"m\"}");
    assertEquals("private", ours.convertValue(CacheScope.PRIVATE, String.class));
  }
}
