package lib.batch;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import lib.batch.BatchSummary.RowState;
import lib.columns.Findings;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/** Writes the rows in their order, each as soon as its question is settled. */
final class BatchRows {
  /** An older answer says how old it is. */
  private static final Duration RECENT = Duration.ofDays(1);

  private final BatchPlan plan;
  private final BatchSummary summary;

  BatchRows(BatchPlan plan, BatchSummary summary) {
    this.plan = plan;
    this.summary = summary;
  }

  /** Writes the first so many rows, and gives the digests of the questions that they answer. */
  Set<String> write(SheetFormat format, OutputStream out, int rows) throws IOException {
    RowSink sink = RowSink.open(format, out, plan.input.header(), plan.order.columns());
    Set<String> answered = new HashSet<>();
    Iterator<InputSheet.Item> items = plan.input.items().limit(rows).iterator();
    for (int row = 0; items.hasNext(); row++) {
      InputSheet.Item item = items.next();
      BatchQuestion question = plan.byRow.get(row);
      Findings findings =
          question == null
              ? Findings.NONE.withError(String.valueOf(item.fault()))
              : findings(question, row);
      if (question != null && findings.isAnswered()) {
        answered.add(question.digest);
      }
      summary.add(state(question, findings, row), item.row().number(), findings.error());
      sink.write(item.row(), findings);
    }
    sink.finish();
    return answered;
  }

  private Findings findings(BatchQuestion question, int row) {
    Threads.await(question.settled);
    BatchQuestion.SpooledAnswer answer = question.answer;
    Findings failure = question.failure;
    String error =
        question.leftOver
            ? "No answer yet: the command stopped early."
            : failure != null ? failure.error() : null;
    Findings findings;
    if (answer != null) {
      findings = dated(plan.order.columns().read(plan.spool.get(answer.place())), answer.askedAt());
      findings =
          error == null
              ? findings
              : findings.withError(error + " The row holds its earlier answer.");
    } else if (error == null) {
      findings = Findings.NONE.withNote("Not asked: past --limit.");
    } else {
      findings = (failure != null ? failure : Findings.NONE).withError(error);
    }
    // Equal questions are paid for once, and so the column adds up to what was paid.
    return row != question.firstRow && findings.costUsd() != null
        ? findings.withCost(0.0)
        : findings;
  }

  private static Findings dated(Findings findings, @Nullable Instant askedAt) {
    return askedAt == null || askedAt.isAfter(Instant.now().minus(RECENT))
        ? findings
        : findings.withNote(
            "Answered on "
                + LocalDate.ofInstant(askedAt, ZoneId.systemDefault())
                + "; --fresh asks again.");
  }

  private RowState state(@Nullable BatchQuestion question, Findings findings, int row) {
    BatchQuestion.SpooledAnswer answer = question == null ? null : question.answer;
    if (answer != null && findings.error() == null) {
      return answer.askedAt() == null ? RowState.ANSWERED : RowState.ANSWERED_EARLIER;
    }
    if (row >= plan.order.limit()) {
      return RowState.PAST_LIMIT;
    }
    return question != null && question.leftOver ? RowState.LEFT_OVER : RowState.FAILED;
  }
}
