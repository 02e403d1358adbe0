package lib.mcp;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * One tool, for both eras. Start with {@link #named}.
 *
 * @param useFor completes "Use this tool ..." in the server's instructions
 * @param unlisted arguments that the tool takes without listing them
 * @param limit the tool's own time limit, where it has one
 * @param taskResult how its answer looks, for a tool that can run as a task
 */
record McpTool(
    String name,
    String title,
    String useFor,
    String description,
    Effect effect,
    ToolSchema input,
    Set<String> unlisted,
    ToolSchema output,
    @Nullable Duration limit,
    @Nullable AnswerShape taskResult,
    BiFunction<ToolArguments, ToolCall, ToolResult> handler) {
  /** What calling it does, which decides its annotations. */
  enum Effect {
    /** Costs nothing, however often it is called. */
    FREE,
    /** Changes nothing, but each call is paid for. */
    PAID,
    /** Starts an expensive run that outlives the call. */
    STARTS_RUN
  }

  static Builder named(String name, Effect effect) {
    return new Builder(name, effect);
  }

  /** The tool as {@code tools/list} gives it. */
  Map<String, Object> definition() {
    return Json.with("name", name)
        .with("title", title)
        .with("description", description)
        .with("inputSchema", input.json())
        .with("outputSchema", output.json())
        .with(
            "annotations",
            Json.with("readOnlyHint", effect != Effect.STARTS_RUN)
                .with("destructiveHint", false)
                .with("idempotentHint", effect == Effect.FREE)
                .with("openWorldHint", true));
  }

  /** Names a tool's fields one by one. The handler comes last, and completes the tool. */
  static final class Builder {
    private final String name;
    private final Effect effect;
    private final ToolSchema input = ToolSchema.object();
    private String title = "";
    private String useFor = "";
    private String description = "";
    private Set<String> unlisted = Set.of();
    private ToolSchema output = ToolSchema.object();
    private @Nullable Duration limit;
    private @Nullable AnswerShape taskResult;

    private Builder(String name, Effect effect) {
      this.name = name;
      this.effect = effect;
    }

    Builder title(String value) {
      title = value;
      return this;
    }

    Builder useFor(String value) {
      useFor = value;
      return this;
    }

    Builder description(String value) {
      description = value;
      return this;
    }

    Builder required(String argument, ToolSchema schema) {
      input.required(argument, schema);
      return this;
    }

    Builder optional(String argument, ToolSchema schema) {
      input.optional(argument, schema);
      return this;
    }

    Builder unlisted(String... arguments) {
      unlisted = Set.of(arguments);
      return this;
    }

    Builder output(ToolSchema schema) {
      output = schema;
      return this;
    }

    Builder limit(Duration value) {
      limit = value;
      return this;
    }

    Builder taskResult(AnswerShape shape) {
      taskResult = shape;
      return this;
    }

    McpTool handler(BiFunction<ToolArguments, ToolCall, ToolResult> handler) {
      return new McpTool(
          name,
          title,
          useFor,
          description,
          effect,
          input,
          unlisted,
          output,
          limit,
          taskResult,
          handler);
    }
  }
}
