package lib.batch;

import java.util.function.BooleanSupplier;
import lib.core.Failure;
import lib.core.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the next question may start, and when the batch must stop. The pace itself is set by
 * the API's transport, which knows the account's rate.
 */
final class BatchGate {
  /** Enough to keep the transport's queue filled. More would only tie up the budget. */
  private static final int MOST_WAITING = 8;

  private static final int GROWTH = 4;

  /** So many failures in a row, with no sign of life between, are not the fault of the rows. */
  private static final int OUTAGE = 10;

  private final int jobs;
  private int active;
  private int waiting;
  private int paying;
  private long payments;
  private int failuresInARow;
  private long taken;
  private boolean hasEverWorked;
  private @Nullable Failure overBudget;
  private @Nullable Failure halt;

  BatchGate(int jobs, boolean hasEverWorked) {
    this.jobs = jobs;
    this.hasEverWorked = hasEverWorked;
  }

  /**
   * Waits for room, and says false if the batch has halted. The room starts at one question, so
   * that a bad key costs one request, and grows with each that Perplexity takes, so that a slow
   * account is not flooded before its rate is known.
   */
  synchronized boolean enter() {
    await(() ->
        halt != null || (active < Math.clamp(GROWTH * taken, 1, jobs) && waiting < MOST_WAITING));
    if (halt == null) {
      active++;
      waiting++;
    }
    return halt == null;
  }

  /** Once for each {@link #enter}: the question no longer waits for its turn. */
  synchronized void sent() {
    waiting--;
    notifyAll();
  }

  synchronized void leave() {
    active--;
    notifyAll();
  }

  /** Once for each question that Perplexity has taken. */
  synchronized void taken() {
    taken++;
    hasEverWorked = true;
    failuresInARow = 0;
    notifyAll();
  }

  /** How many questions Perplexity has taken so far. */
  synchronized long takenSoFar() {
    return taken;
  }

  /**
   * Halts the batch if this failure would hit every row.
   *
   * @param mayBeOutage whether Perplexity has taken nothing since this question started, and the
   *     question has not failed before: one that always fails must not keep the later rows from
   *     their turn
   */
  synchronized void failed(Failure failure, boolean mayBeOutage) {
    Reason reason = failure.reason();
    boolean unreachable =
        failure.kind() == Failure.Kind.NETWORK && failure.fate() == Failure.Fate.UNSPENT;
    // Once anything has been answered with these options, a bad request is the fault of its row.
    boolean counts = mayBeOutage && !(reason == Reason.BAD_REQUEST && hasEverWorked);
    if (reason == Reason.BAD_KEY
        || reason == Reason.NO_CREDIT
        || failure.kind() == Failure.Kind.SETUP) {
      halt(failure);
    } else if (unreachable && taken == 0) {
      halt(failedRows("", failure));
    } else if (counts && ++failuresInARow == OUTAGE) {
      halt(failedRows(OUTAGE + " requests in a row failed. ", failure));
    }
  }

  /** With the exit code of failed rows, whatever the kind of the last failure. */
  private static Failure failedRows(String opening, Failure last) {
    return Failure.failed(opening + last.getMessage(), last.hint())
        .because(last.reason())
        .causedBy(last);
  }

  /** Whether it halted with no answer at all, from this command or an earlier one. */
  synchronized boolean neverWorked() {
    return halt != null && !hasEverWorked;
  }

  synchronized void halt(Failure why) {
    halt = halt == null ? why : halt;
    notifyAll();
  }

  /** Before a question is paid for. The result is for {@link #awaitMoney}. */
  synchronized long beginPaying() {
    paying++;
    return payments;
  }

  synchronized void endPaying() {
    paying--;
    payments++;
    notifyAll();
  }

  /**
   * In place of {@link #endPaying}, after the budget has refused a question. Those under way have
   * reserved more than they will cost, so the budget has run out only if none of them is left to
   * end.
   */
  synchronized void awaitMoney(long paymentsBefore, Failure refusal) {
    paying--;
    notifyAll();
    await(() -> payments != paymentsBefore || paying == 0 || halt != null);
    if (payments == paymentsBefore && halt == null) {
      overBudget = refusal;
    }
  }

  synchronized boolean mayPay() {
    return halt == null && overBudget == null;
  }

  /** Why the batch does not run to its end, if it does not. */
  synchronized @Nullable Failure stop() {
    return halt != null ? halt : overBudget;
  }

  /** Waits until nothing is under way or the batch halts, and says whether it has halted. */
  synchronized boolean awaitIdleOrHalt() {
    await(() -> active == 0 || halt != null);
    return halt != null;
  }

  synchronized void awaitIdle() {
    await(() -> active == 0);
  }

  private void await(BooleanSupplier condition) {
    try {
      while (!condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
  }
}
