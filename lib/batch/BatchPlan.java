package lib.batch;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lib.core.Answer;
import lib.core.Digest;
import lib.core.Question;
import lib.core.Run;
import lib.store.Runs;
import org.jspecify.annotations.Nullable;

/** The questions of a sheet, set against what earlier commands have paid for. Sends nothing. */
final class BatchPlan {
  final BatchOrder order;
  final InputSheet input;
  final AnswerSpool spool;

  /** An answer counts only if it was asked for at this time or later. */
  final Instant since;

  /** For each row; null for one that cannot be asked. */
  final List<@Nullable BatchQuestion> byRow = new ArrayList<>();

  private final Map<String, BatchQuestion> byDigest = new HashMap<>();

  /** How many questions have a saved answer, a run to collect, and neither. */
  int saved;

  int toCollect;
  int toAsk;

  /** How many of those to ask may have been billed before. */
  int mayBeBilled;

  /** The first question to ask or, with none, the first of all. */
  @Nullable String sample;

  BatchPlan(BatchOrder order, InputSheet input, Runs runs, AnswerSpool spool, Instant since) {
    this.order = order;
    this.input = input;
    this.spool = spool;
    this.since = since;
    // Once, since it can cover 50 MiB of attachments.
    String shared = order.shared().digest();
    input
        .items()
        .forEach(item -> {
          String text = item.question();
          BatchQuestion question = null;
          if (text != null) {
            String digest = Digest.of(List.of(shared, question(text).text()));
            question =
                byDigest.computeIfAbsent(
                    digest, _ -> lookUp(new BatchQuestion(digest, byRow.size()), text, runs));
            question.rows++;
          }
          byRow.add(question);
        });
  }

  private BatchQuestion lookUp(BatchQuestion question, String text, Runs runs) {
    BatchJournal journal = BatchJournal.read(runs, question.digest);
    sample = sample == null ? text : sample;
    boolean collects = false;
    for (Run run : journal.runs()) {
      Answer answer = run.answer();
      if (answer != null && order.columns().isFilledBy(answer)) {
        question.answer = new BatchQuestion.SpooledAnswer(spool.put(answer), run.createdAt());
        if (!collects && counts(question, run)) {
          saved++;
          question.settled.complete(true);
          return question;
        }
        break;
      }
      collects |= answer == null && run.mayYieldAnswer() && counts(question, run);
    }
    if (collects) {
      toCollect++;
      question.hasRunToCollect = true;
    } else if (mayAsk(question)) {
      sample = toAsk++ == 0 ? text : sample;
      mayBeBilled += journal.mayBeBilled() ? 1 : 0;
    } else {
      question.settled.complete(true);
    }
    return question;
  }

  /** Whether the run's answer would do. Past {@code --limit}, {@code --fresh} has no effect. */
  boolean counts(BatchQuestion question, Run run) {
    return !mayAsk(question) || !run.createdAt().isBefore(since);
  }

  boolean mayAsk(BatchQuestion question) {
    return question.firstRow < order.limit();
  }

  /** In the background, so that the run is sure to outlive a command that is stopped. */
  Question question(String text) {
    return order.shared().edit().text(text).background(true).build();
  }

  Set<String> digests() {
    return byDigest.keySet();
  }
}
