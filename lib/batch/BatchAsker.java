package lib.batch;

import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import lib.client.Client;
import lib.client.Job;
import lib.client.Route;
import lib.columns.Findings;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Reason;
import lib.core.Run;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.Threads;
import lib.store.Batches;
import org.jspecify.annotations.Nullable;

/** Collects or asks each open question of a plan, many at once. */
final class BatchAsker {
  /** After a halt, how long answers that are paid for and about to come are still waited for. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final BatchPlan plan;
  private final Client client;
  private final Batches.Claims claims;
  private final BatchGate gate;
  private final BatchProgress progress;
  private final Ticker ticker;
  private final Set<Task> tasks = ConcurrentHashMap.newKeySet();

  BatchAsker(
      BatchPlan plan,
      Client client,
      Batches.Claims claims,
      BatchGate gate,
      BatchProgress progress,
      Ticker ticker) {
    this.plan = plan;
    this.client = client;
    this.claims = claims;
    this.gate = gate;
    this.progress = progress;
    this.ticker = ticker;
  }

  /** Returns once every question is settled. */
  void run() {
    try {
      startAll();
    } catch (RuntimeException | Error thrown) {
      gate.halt(Failure.of(thrown));
    }
    if (gate.awaitIdleOrHalt()) {
      tasks.stream().filter(task -> !task.isSent.get()).forEach(task -> task.stop.detach());
      client.awaitAll(ticker.in(GRACE));
      tasks.forEach(task -> task.stop.detach());
      gate.awaitIdle();
    }
    for (BatchQuestion question : plan.byRow) {
      if (question != null && !question.settled.isDone()) {
        question.leftOver = true;
        question.settled.complete(true);
      }
    }
  }

  private void startAll() {
    Iterator<InputSheet.Item> items = plan.input.items().iterator();
    for (int row = 0; items.hasNext(); row++) {
      String text = items.next().question();
      BatchQuestion question = plan.byRow.get(row);
      if (text == null
          || question == null
          || question.firstRow != row
          || question.settled.isDone()) {
        continue;
      }
      // Collecting is free, so it goes on after the budget has run out.
      if (!gate.mayPay() && !question.hasRunToCollect) {
        continue;
      }
      if (!gate.enter()) {
        return;
      }
      Task task = new Task(question, text);
      tasks.add(task);
      Threads.inBackground(task::run);
    }
  }

  /** The work on one question. */
  private final class Task implements Events {
    private final BatchQuestion question;
    private final String text;
    private final StopSignal stop = new StopSignal();
    private final AtomicBoolean isSent = new AtomicBoolean();
    private final AtomicBoolean isTaken = new AtomicBoolean();
    private final long takenBefore = gate.takenSoFar();
    private boolean failedBefore;

    Task(BatchQuestion question, String text) {
      this.question = question;
      this.text = text;
    }

    void run() {
      try (var _ = claims.claim(question.digest, stop)) {
        // Read again, since another process may have asked it while this one waited.
        BatchJournal journal = BatchJournal.read(client.runs(), question.digest);
        failedBefore = !journal.runs().isEmpty() && !journal.runs().getFirst().mayYieldAnswer();
        if (!collect(journal.runs()) && plan.mayAsk(question)) {
          ask(journal.nextId());
        }
      } catch (IOException | RuntimeException | Error thrown) {
        failed(Failure.of(thrown), null);
      } finally {
        sending();
        if (!question.leftOver) {
          progress.ended(question.rows);
        }
        question.settled.complete(true);
        tasks.remove(this);
        gate.leave();
      }
    }

    /** False if no run has an answer to give, so that the question must be asked. */
    private boolean collect(List<Run> runs) {
      for (Run run : runs) {
        if (run.mayYieldAnswer() && plan.counts(question, run)) {
          try {
            if (take(await(client.collect(run.id(), this)), run)) {
              return true;
            }
          } catch (Failure failure) {
            if (failure.fate() != Failure.Fate.SPENT) {
              failed(failure, run.id());
              return true;
            }
            if (failure.reason() == Reason.UNKNOWN_RUN) {
              progress.expired();
            }
          }
        }
      }
      return false;
    }

    private void ask(String id) {
      question.leftOver = true;
      while (gate.mayPay()) {
        long payments = gate.beginPaying();
        try {
          Answer answer = await(client.askOnce(id, plan.question(text), Route.DEFAULT, this));
          question.leftOver = false;
          progress.spent(answer.costUsd());
          take(answer, null);
        } catch (Failure failure) {
          if (failure.reason() == Reason.OVER_BUDGET) {
            gate.awaitMoney(payments, failure);
            continue;
          }
          progress.spent(failure.costUsd());
          failed(failure, failure.fate() == Failure.Fate.UNSPENT ? null : id);
        }
        gate.endPaying();
        return;
      }
    }

    private Answer await(Job job) {
      try (var _ = stop.onRequest(job::detach)) {
        return job.await();
      }
    }

    /** Says whether the answer fills the columns. {@code earlier} is null for a new one. */
    private boolean take(Answer answer, @Nullable Run earlier) {
      taken();
      if (!plan.order.columns().isFilledBy(answer)) {
        question.failure = plan.order.columns().read(answer);
        return false;
      }
      question.answer =
          new BatchQuestion.SpooledAnswer(
              plan.spool.put(answer), earlier == null ? null : earlier.createdAt());
      question.failure = null;
      return true;
    }

    private void taken() {
      if (!isTaken.getAndSet(true)) {
        gate.taken();
      }
    }

    private void failed(Failure failure, @Nullable String id) {
      question.leftOver = failure.kind() == Failure.Kind.INTERRUPTED && gate.stop() != null;
      if (!question.leftOver) {
        String fate =
            failure.fate() == Failure.Fate.SPENT && failure.costUsd() == null
                ? " It may have been billed."
                : "";
        question.failure =
            new Findings(List.of(), List.of(), failure.getMessage() + fate, failure.costUsd(), id);
        gate.failed(failure, !failedBefore && gate.takenSoFar() == takenBefore);
      }
    }

    @Override
    public void sending() {
      if (!isSent.getAndSet(true)) {
        gate.sent();
      }
    }

    @Override
    public void started(Handle handle) {
      sending();
      taken();
    }

    @Override
    public void note(String note) {
      progress.note(note);
    }

    @Override
    public boolean wantsText() {
      return false;
    }
  }
}
