package lib.mcp;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * One tool, for both eras.
 *
 * @param parameters each argument's schema, by name; the first, if any, is required
 * @param deadline the tool's own time limit, where it has one
 */
record ToolSpec(
    String name,
    String title,
    String description,
    Effect effect,
    Map<String, Object> parameters,
    Map<String, Object> output,
    @Nullable Duration deadline,
    BiFunction<Arguments, Call, Outcome> handler) {
  /** What calling it does, which decides its annotations. */
  enum Effect {
    /** Costs nothing, however often it is called. */
    LOOKS,
    /** Changes nothing, but each call is paid for. */
    ASKS,
    /** Starts a paid run that outlives the call. */
    STARTS
  }

  /** The tool as {@code tools/list} gives it. */
  Map<String, Object> definition() {
    return Json.object(
        "name", name,
        "title", title,
        "description", description,
        "inputSchema",
            Json.object(
                "type",
                "object",
                "properties",
                parameters,
                "required",
                parameters.isEmpty() ? null : List.of(parameters.keySet().iterator().next())),
        "outputSchema", output,
        "annotations",
            Json.object(
                "readOnlyHint",
                effect != Effect.STARTS,
                "destructiveHint",
                false,
                "idempotentHint",
                effect == Effect.LOOKS,
                "openWorldHint",
                true));
  }
}
