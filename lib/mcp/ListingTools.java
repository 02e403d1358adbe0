package lib.mcp;

import static lib.mcp.ToolSchema.arrayOf;
import static lib.mcp.ToolSchema.object;
import static lib.mcp.ToolSchema.string;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import lib.client.Client;
import lib.core.Backend;
import lib.core.Choice;
import lib.core.Mode;
import lib.host.Json;
import lib.mcp.McpTool.Effect;

/** {@code list_models} and {@code list_sources}, for the primary backend. */
final class ListingTools {
  private final Client client;
  private final ServerOptions options;

  ListingTools(Client client, ServerOptions options) {
    this.client = client;
    this.options = options;
  }

  McpTool models() {
    return McpTool.named("list_models", Effect.FREE)
        .title("List models")
        .useFor("only when the user asks for a particular model")
        .description("List what the model argument of search takes. Free.")
        .output(schema("models"))
        .handler((_, call) -> list("models", ListingTools::modelsForSearch, call));
  }

  McpTool sources() {
    return McpTool.named("list_sources", Effect.FREE)
        .title("List sources")
        .useFor("to see what each kind of source covers")
        .description("List what the sources argument takes, and what each covers. Free.")
        .output(schema("sources"))
        .handler((_, call) -> list("sources", Backend::sources, call));
  }

  private static List<Choice> modelsForSearch(Backend backend) {
    return backend.models().stream()
        .filter(Choice::usable)
        .filter(model -> backend.modeWith(null, model.id()).filter(Mode::isQuick).isPresent())
        .toList();
  }

  private static ToolSchema schema(String key) {
    ToolSchema choice =
        object().required("id", string()).required("label", string()).required("detail", string());
    return object().required("backend", string()).required(key, arrayOf(choice));
  }

  private ToolResult list(String key, Function<Backend, List<Choice>> choices, ToolCall call) {
    Backend backend = client.backends().choose(options.route().backend());
    List<Object> items = new ArrayList<>();
    for (Choice choice : call.run(() -> choices.apply(backend), "Looking up the " + key)) {
      items.add(
          Json.with("id", choice.id())
              .with("label", choice.label())
              .with("detail", choice.detail()));
    }
    return ToolResult.of(Json.with("backend", backend.name()).with(key, items), items.size());
  }
}
