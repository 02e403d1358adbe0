package lib.cli.state;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lib.cli.Action;
import lib.cli.Context;
import lib.core.Failure;
import lib.core.Names;
import lib.core.Run;
import lib.core.Text;
import lib.host.Host;
import lib.host.Json;
import lib.render.Columns;
import lib.render.Messages;
import lib.store.History;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code history}. */
@Command(
    description = "List, search, show and delete saved answers.",
    footer = {"  pplx history", "  pplx history --origin mcp -n 5"})
public class HistoryCommand extends Action {
  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "How many, the latest first; 0 for all. Default: 20.")
  int limit = 20;

  @Option(
      names = "--origin",
      paramLabel = "ORIGIN",
      split = ",",
      description =
          "Only those from cli, chat, mcp, script or batch; or all. Default: all but batch.")
  List<String> origins = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  /** The words that a run must hold. */
  List<String> words() {
    return List.of();
  }

  /** Where the run holds those words. */
  @Nullable String match(Run run) {
    return null;
  }

  void print(Host host, List<Listed> runs) {
    Columns.print(host, runs.stream().map(Listed::row).toList());
  }

  @Override
  protected void run(Context context) {
    Host host = context.host();
    if (limit < 0) {
      throw Failure.usage("--limit cannot be negative.", "Use 0 for all.");
    }
    History history = context.history();
    List<Listed> runs =
        history
            .find(wantedOrigins(), words())
            .limit(limit == 0 ? Long.MAX_VALUE : limit + 1L)
            .map(this::listed)
            .toList();
    List<Listed> shown = limit == 0 ? runs : runs.subList(0, Math.min(limit, runs.size()));
    if (json) {
      context.print(Json.pretty(shown.stream().map(Listed::json).toList()));
    } else {
      print(host, shown);
    }
    if (runs.isEmpty() || shown.size() < runs.size()) {
      Messages.aside(
          host,
          runs.isEmpty() ? "No saved answers found." : "There are more; --limit 0 lists all.");
    }
    if (origins.isEmpty() && history.hasBatchRows()) {
      Messages.aside(host, "The rows of batches are left out; --origin batch lists them.");
    }
  }

  private Set<Run.Origin> wantedOrigins() {
    if (origins.isEmpty()) {
      return EnumSet.complementOf(EnumSet.of(Run.Origin.BATCH));
    }
    return origins.stream().anyMatch("all"::equalsIgnoreCase)
        ? EnumSet.allOf(Run.Origin.class)
        : origins.stream()
            .map(name -> Names.parse(Run.Origin.class, name, "origin"))
            .collect(Collectors.toSet());
  }

  private Listed listed(Run run) {
    return new Listed(
        run.withoutText(),
        json ? run.question() : Text.brief(run.question(), 100),
        run.answer() == null ? null : run.answer().costUsd(),
        match(run));
  }

  /** What a list shows of a run. The answer is left out, so that a long list fits in memory. */
  record Listed(Run run, String question, @Nullable Double costUsd, @Nullable String match) {
    Map<String, Object> json() {
      return Json.with("id", run.id())
          .with("created_at", run.createdAt().truncatedTo(ChronoUnit.SECONDS))
          .with("backend", run.backend())
          .with("origin", run.origin())
          .with("mode", run.mode())
          .with("status", run.state())
          .with("question", question)
          .with("cost_usd", costUsd)
          .with("match", match);
    }

    List<String> row() {
      LocalDateTime time = LocalDateTime.ofInstant(run.createdAt(), ZoneId.systemDefault());
      String state = run.state() == Run.State.COMPLETED ? "" : "(" + Names.of(run.state()) + ") ";
      return List.of(
          run.id(),
          time.truncatedTo(ChronoUnit.MINUTES).toString().replace('T', ' '),
          run.backend(),
          state + question);
    }
  }
}
