package lib.mcp;

import java.util.Map;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a tool returns. Each half is complete, since clients show a model only one of them.
 *
 * @param data the structured half; null for an error
 * @param facts what the log may say of it, which is never a word of an answer
 */
record Outcome(String text, @Nullable Map<String, Object> data, Map<String, Object> facts) {
  /** For results that are data to begin with. */
  static Outcome of(Map<String, Object> data, int count) {
    return new Outcome(Json.write(data), data, Json.object("result_count", count));
  }

  boolean isError() {
    return data == null;
  }
}
