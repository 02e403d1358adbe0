package lib.mcp;

import java.util.Map;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a tool returns. Each half is complete, since clients show a model only one of them.
 *
 * @param data the structured half; null for an error
 * @param facts what the log may say of it, which is never a word of an answer
 * @param meta the result's {@code _meta}, which is for programs and not for the model
 */
record ToolResult(
    String text,
    @Nullable Map<String, Object> data,
    Map<String, Object> facts,
    @Nullable Map<String, Object> meta) {
  /** For results that are data to begin with. */
  static ToolResult of(Map<String, Object> data, int count) {
    return of(Json.write(data), data, count);
  }

  static ToolResult of(String text, Map<String, Object> data, int count) {
    return new ToolResult(text, data, Json.with("result_count", count), null);
  }

  static ToolResult error(String text) {
    return new ToolResult(text, null, Map.of(), null);
  }

  boolean isError() {
    return data == null;
  }
}
