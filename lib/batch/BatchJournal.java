package lib.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lib.core.Failure;
import lib.core.Run;
import lib.store.History;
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
  /** So many ids in a row may be missing, as after {@code history rm}, before the search ends. */
  private static final int LONGEST_GAP = 3;

  static BatchJournal read(Runs store, String digest) {
    List<Run> runs = new ArrayList<>();
    boolean mayBeBilled = false;
    int next = 1;
    for (int attempt = 1; attempt <= next + LONGEST_GAP; attempt++) {
      try {
        Optional<Run> run = store.find(id(digest, attempt));
        if (run.isEmpty()) {
          continue;
        }
        runs.addFirst(run.get());
        mayBeBilled = run.get().gotNoReply();
      } catch (Failure damaged) {
        // A power cut can leave an empty file, which must not hold up its row for ever.
        mayBeBilled = true;
      }
      next = attempt + 1;
    }
    return new BatchJournal(runs, id(digest, next), mayBeBilled);
  }

  private static String id(String digest, int attempt) {
    return History.BATCH_PREFIX + digest + (attempt == 1 ? "" : "_" + attempt);
  }
}
