package lib.cli;

import java.util.List;
import java.util.Map;
import lib.api.ApiOptions;
import lib.core.Backend;
import lib.core.Choice;
import lib.core.Run;
import lib.core.Text;
import lib.host.Json;
import lib.render.Columns;
import lib.render.Messages;
import lib.store.Setting;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that tell about the active backend. */
public abstract class BackendCommand extends Action {
  @Option(
      names = {"--backend", "--primary"},
      paramLabel = "NAME",
      description = "The backend to tell about. Default: the one that a question would use.")
  @Nullable String name;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  /** {@code status}, {@code models} and {@code sources}. */
  public static List<CommandTree> all() {
    return List.of(
        CommandTree.of("status", StatusCommand.class),
        CommandTree.of("models", ModelsCommand.class),
        CommandTree.of("sources", SourcesCommand.class));
  }

  Backend backend(Context context) {
    return context
        .client(Run.Origin.CLI, ApiOptions.DEFAULT)
        .backends()
        .choose(context.backend(name));
  }

  void list(Context context, Backend backend, String key, List<Choice> choices) {
    if (json) {
      List<?> items =
          choices.stream()
              .map(choice ->
                  Json.object(
                      "id", choice.id(), "label", choice.label(), "detail", choice.detail()))
              .toList();
      context.print(Json.pretty(Json.object("backend", backend.name(), key, items)));
    } else {
      Columns.print(
          context.host(),
          choices.stream()
              .map(choice ->
                  List.of(
                      choice.id(),
                      choice.label().equals(choice.id()) ? "" : choice.label(),
                      choice.detail()))
              .toList());
    }
  }

  /** {@code status}. */
  @Command(
      description = "Show the active backend, its mode and model, and where state is kept.",
      footer = "  pplx status --backend web")
  public static final class StatusCommand extends BackendCommand {
    @Override
    protected void run(Context context) {
      Backend backend = backend(context);
      Map<String, Object> facts = Json.object("backend", backend.name());
      facts.putAll(backend.status());
      facts.putAll(
          Json.object(
              "model", context.settings().get(Setting.modelOf(backend.name())),
              "fallback", context.settings().get(Setting.FALLBACK),
              "home", context.host().home().toString()));
      if (json) {
        context.print(Json.pretty(facts));
      } else {
        facts.forEach((key, value) -> context.print(key + ": " + Text.oneLine(value.toString())));
      }
    }
  }

  /** {@code models}. */
  @Command(
      description = "List what --model takes.",
      footer = {"  pplx models", "  pplx api models --json"})
  public static final class ModelsCommand extends BackendCommand {
    @Override
    protected void run(Context context) {
      Backend backend = backend(context);
      list(context, backend, "models", backend.models());
      if (backend.isPaid() && !backend.isSetUp()) {
        Messages.note(
            context.host(),
            "The live list of provider/name models needs PERPLEXITY_API_KEY or a stored key.");
      }
    }
  }

  /** {@code sources}. */
  @Command(description = "List what --sources takes.", footer = "  pplx sources")
  public static final class SourcesCommand extends BackendCommand {
    @Override
    protected void run(Context context) {
      Backend backend = backend(context);
      list(context, backend, "sources", backend.sources());
    }
  }
}
