package lib.cli.state;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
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
import lib.store.Runs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code history}, and {@code history search}. */
@Command(description = "List saved answers, the latest first.")
public class HistoryCommand extends Action {
  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "How many; 0 for all. Default: 20.")
  int limit = 20;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  Predicate<Run> filter() {
    return _ -> true;
  }

  @Override
  protected void run(Context context) {
    Host host = context.host();
    if (limit < 0) {
      throw Failure.usage("--limit cannot be negative.", "Use 0 for all.");
    }
    List<Map<String, Object>> runs =
        new Runs(host.home())
            .recent(damage -> Messages.note(host, damage.getMessage()))
            .filter(filter())
            .limit(limit == 0 ? Long.MAX_VALUE : limit + 1L)
            .map(this::summary)
            .toList();
    List<Map<String, Object>> shown =
        limit == 0 ? runs : runs.subList(0, Math.min(limit, runs.size()));
    if (json) {
      context.print(Json.pretty(shown));
    } else {
      Columns.print(host, shown.stream().map(HistoryCommand::row).toList());
    }
    if (runs.isEmpty() || shown.size() < runs.size()) {
      Messages.aside(
          host,
          runs.isEmpty() ? "No saved answers found." : "There are more; --limit 0 lists all.");
    }
  }

  private Map<String, Object> summary(Run run) {
    return Json.object(
        "id", run.id(),
        "created_at", run.createdAt().truncatedTo(ChronoUnit.SECONDS),
        "backend", run.backend(),
        "mode", run.mode(),
        "status", run.state(),
        "question", json ? run.question() : Text.brief(run.question(), 100),
        "cost_usd", run.answer() == null ? null : run.answer().costUsd());
  }

  private static List<String> row(Map<String, Object> run) {
    Instant created = (Instant) Objects.requireNonNull(run.get("created_at"));
    String time =
        created
            .atZone(ZoneId.systemDefault())
            .toLocalDateTime()
            .truncatedTo(ChronoUnit.MINUTES)
            .toString()
            .replace('T', ' ');
    String state =
        run.get("status") instanceof Run.State now && now != Run.State.COMPLETED
            ? "(" + Names.of(now) + ") "
            : "";
    return List.of(
        String.valueOf(run.get("id")),
        time,
        String.valueOf(run.get("backend")),
        state + run.get("question"));
  }

  /** {@code history search}. */
  @Command(description = "List the saved answers that hold all these words, in any letter case.")
  public static final class Search extends HistoryCommand {
    @Parameters(
        paramLabel = "WORDS",
        arity = "1..*",
        description = "Looked for in the question and the answer.")
    List<String> words = new ArrayList<>();

    @Override
    Predicate<Run> filter() {
      List<String> wanted =
          List.of(String.join(" ", words).toLowerCase(Locale.ROOT).strip().split("\\s+"));
      return run -> {
        String text =
            (run.question() + "\n" + (run.answer() == null ? "" : run.answer().text()))
                .toLowerCase(Locale.ROOT);
        return wanted.stream().allMatch(text::contains);
      };
    }
  }
}
