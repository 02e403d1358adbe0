package lib.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lib.core.Failure;
import lib.core.Run;
import lib.store.Runs;

/**
 * The runs that earlier commands made for one question. They are saved under ids that come from its
 * digest, so the run store is the only journal that a batch needs. Each new try takes the next id,
 * and so never replaces an answer that was paid for.
 *
 * @param runs the latest first
 * @param mayBeBilled whether the last try left no run to collect, though it may have been billed
 */
record BatchJournal(List<Run> runs, String nextId, boolean mayBeBilled) {
  static BatchJournal read(Runs store, String digest) {
    List<Run> runs = new ArrayList<>();
    boolean mayBeBilled = false;
    for (int attempt = 1; ; attempt++) {
      String id = "batch_" + digest + (attempt == 1 ? "" : "_" + attempt);
      try {
        Optional<Run> run = store.find(id);
        if (run.isEmpty()) {
          return new BatchJournal(runs, id, mayBeBilled);
        }
        runs.addFirst(run.get());
        mayBeBilled = run.get().gotNoReply();
      } catch (Failure damaged) {
        // A power cut can leave an empty file, which must not hold up its row for ever.
        mayBeBilled = true;
      }
    }
  }
}
