package lib.cli.state;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lib.cli.Action;
import lib.cli.Context;
import lib.core.Failure;
import lib.core.Run;
import lib.host.Host;
import lib.render.Messages;
import lib.store.Runs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code history clear}. */
@Command(
    description = "Delete the saved answers. Uncollected runs and the record of spend stay.",
    footer = "  pplx history clear --yes")
public final class HistoryClearCommand extends Action {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first.")
  boolean yes;

  @Override
  protected void run(Context context) {
    Host host = context.host();
    Runs runs = new Runs(host.home());
    Map<Boolean, List<String>> byRunning =
        runs.recent(damage -> Messages.note(host, damage.getMessage() + " It is kept."))
            .collect(
                Collectors.partitioningBy(
                    run -> run.state() == Run.State.RUNNING,
                    Collectors.mapping(Run::id, Collectors.toList())));
    List<String> ended = byRunning.getOrDefault(false, List.of());
    if (!yes && !host.confirm("Delete " + ended.size() + " saved answers?")) {
      throw Failure.usage(
          "Nothing was deleted.", "To delete without being asked: pplx history clear --yes");
    }
    ended.forEach(runs::delete);
    runs.deleteLeftovers();
    int kept = byRunning.getOrDefault(true, List.of()).size();
    context.print(
        "Deleted " + ended.size() + (kept == 0 ? "." : "; kept " + kept + " not yet collected."));
  }
}
