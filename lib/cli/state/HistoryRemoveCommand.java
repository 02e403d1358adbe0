package lib.cli.state;

import java.util.ArrayList;
import java.util.List;
import lib.cli.Action;
import lib.cli.Context;
import lib.core.Failure;
import lib.core.Run;
import lib.store.Runs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code history rm}. */
@Command(description = "Delete saved answers by their ids.", footer = "  pplx history rm last")
public final class HistoryRemoveCommand extends Action {
  @Parameters(paramLabel = "ID", arity = "1..*", description = "An id, the start of one, or last.")
  List<String> typed = new ArrayList<>();

  @Option(names = "--force", description = "Also delete a run whose answer is not collected yet.")
  boolean force;

  @Override
  protected void run(Context context) {
    Runs runs = new Runs(context.host().home());
    // All are checked first, so that one slip deletes nothing.
    List<String> ids = typed.stream().map(context::runId).distinct().toList();
    for (String id : ids) {
      if (!runs.has(id)) {
        throw Runs.unknown(id);
      }
      if (!force
          && runs.findIntact(id).filter(run -> run.state() == Run.State.RUNNING).isPresent()) {
        throw Failure.usage(
            "Run " + id + " was paid for, and its answer is not collected yet.",
            "Add --force to delete it anyway, or collect it with: pplx history show " + id);
      }
    }
    for (String id : ids) {
      runs.delete(id);
      context.print("Deleted " + id + ".");
    }
  }
}
