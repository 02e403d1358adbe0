package lib.batch;

import static lib.batch.BatchSummary.count;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import lib.client.Client;
import lib.client.Route;
import lib.core.Digest;
import lib.core.Failure;
import lib.core.Money;
import lib.core.Price;
import lib.host.Host;
import lib.host.Threads;
import lib.render.Messages;
import lib.store.Batches;
import org.jspecify.annotations.Nullable;

/** One batch command, from its input to its summary. */
public final class Batch implements AutoCloseable {
  /** How long an unfinished {@code --fresh} is continued rather than begun again. */
  private static final Duration FRESH_FOR = Duration.ofDays(1);

  /** A request is held in memory while it is sent, with its attachments in Base64. */
  private static final long ATTACHMENTS_AT_ONCE = 48 << 20;

  private final Host host;
  private final Client client;
  private final BatchOrder order;
  private final Batches records;
  private final AnswerSpool spool;
  private final BatchPlan plan;
  private final @Nullable OutputFile output;
  private final BatchGate gate;
  private final String freshKey;

  /** Reads and checks everything, and sends nothing. */
  public Batch(Host host, Client client, BatchOrder order) {
    this.host = host;
    this.client = client;
    this.order = order;
    records = new Batches(host.home());
    spool = new AnswerSpool(host.home());
    InputSheet input = new InputSheet(host, order.input(), order.template());
    String file = order.output();
    RowSink.check(
        file == null ? SheetFormat.JSONL : OutputFile.formatOf(file), input, order.columns());
    freshKey =
        order.fresh()
            ? Digest.of(
                List.of(
                    order.shared(), String.valueOf(input.file()), String.valueOf(order.template())))
            : "";
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    Optional<Instant> unfinished =
        order.fresh()
            ? records.freshSince(freshKey).filter(now.minus(FRESH_FOR)::isBefore)
            : Optional.empty();
    plan =
        new BatchPlan(
            order,
            input,
            client.runs(),
            spool,
            order.fresh() ? unfinished.orElse(now) : Instant.EPOCH);
    output = file == null ? null : new OutputFile(host, file, order.force(), input, plan.digests());
    long attached = order.shared().files().stream().mapToLong(one -> one.content().length).sum();
    gate =
        new BatchGate(
            Math.clamp(ATTACHMENTS_AT_ONCE / Math.max(1, attached), 1, order.jobs()),
            plan.saved + plan.toCollect > 0);
    Long headerRow = input.headerRowBelowTitle();
    if (headerRow != null) {
      Messages.note(
          host, "The header is in row " + headerRow + ", and the rows above it are left out.");
    }
    if (unfinished.isPresent()) {
      Messages.note(
          host, "This continues a --fresh that did not finish, and keeps the answers that it got.");
    }
    if (plan.mayBeBilled > 0) {
      Messages.note(
          host,
          count(plan.mayBeBilled, "row")
              + " may be billed twice, since an earlier request got no reply.");
    }
  }

  /** The first request, the count and the estimate. */
  public String describe() {
    String sample = plan.sample;
    String request =
        sample == null
            ? ""
            : client.describe(plan.question(sample), Route.DEFAULT).stripTrailing() + "\n\n";
    Price price = client.api().priceOf(order.shared().options()).orElseThrow();
    long unaskable = plan.byRow.stream().limit(order.limit()).filter(Objects::isNull).count();
    return request
        + count(plan.input.size(), "row")
        + ": "
        + count(plan.toAsk, "question")
        + " to ask"
        + (plan.saved + plan.toCollect == 0
            ? ""
            : ", " + (plan.saved + plan.toCollect) + " paid for already")
        + (unaskable == 0 ? "" : ", " + count(unaskable, "row") + " that cannot be asked")
        + ".\nEstimate: "
        + Money.format(plan.toAsk * price.usd())
        + (price.listed() ? ", which errs on the high side" : ", which is a guess for this model")
        + ". The budget is "
        + Money.format(order.budgetUsd())
        + ".";
  }

  /** From any thread: ask no more, and write what there is. */
  public void interrupt() {
    gate.halt(Failure.interrupted());
    client.detachAll();
  }

  /** Throws, after the output is written, unless every row has its answer. */
  public void run() {
    client.limitSpendingTo(order.budgetUsd());
    if (order.fresh()) {
      records.beginFresh(freshKey, plan.since);
    }
    int open =
        (int)
            plan.byRow.stream()
                .filter(question -> question != null && !question.settled.isDone())
                .count();
    BatchSummary summary = new BatchSummary();
    BatchRows rows = new BatchRows(plan, summary);
    BatchProgress progress = new BatchProgress(host, plan.input.size(), open, order.quiet());
    try (progress;
        Batches.Claims claims = records.claims()) {
      BatchAsker asker = new BatchAsker(plan, client, claims, gate, progress, host.ticker());
      Future<?> asking = Threads.start(Executors.callable(asker::run));
      try {
        if (output == null) {
          print(rows, progress);
        }
      } catch (RuntimeException | Error thrown) {
        gate.halt(Failure.of(thrown));
        throw thrown;
      } finally {
        Threads.await(asking);
      }
    }
    Failure stop = gate.stop();
    if (order.fresh()
        && stop == null
        && plan.byRow.stream().allMatch(question -> question == null || question.failure == null)) {
      records.endFresh(freshKey);
    }
    report(summary, progress, output == null ? "" : save(output, rows, stop));
    Failure failure = summary.failure(stop);
    if (failure != null) {
      throw failure;
    }
  }

  private void print(BatchRows rows, BatchProgress progress) {
    OutputStream out =
        new OutputStream() {
          @Override
          public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
          }

          @Override
          public void write(byte[] row, int from, int length) {
            if (gate.neverWorked()) {
              return;
            }
            progress.erasedFor(() -> {
              host.out().write(row, from, length);
              host.out().flush();
            });
            // As after | head. Answers that nobody reads are not worth paying for.
            if (host.out().checkError()) {
              gate.halt(Failure.failed("Standard output is closed or full.", ""));
            }
          }
        };
    try {
      rows.write(SheetFormat.JSONL, out, order.limit());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the words that tell where the table went. */
  private String save(OutputFile file, BatchRows rows, @Nullable Failure stop) {
    if (stop != null
        && plan.byRow.stream().allMatch(question -> question == null || question.answer == null)) {
      // A table without a single answer is not worth whatever it would replace.
      throw stop;
    }
    OutputFile.Saved saved = file.write(out -> rows.write(file.format(), out, plan.input.size()));
    if (saved.why() != null) {
      Messages.note(host, saved.why() + " The answers are in " + saved.name() + ".");
    }
    return " · " + saved.name();
  }

  private void report(BatchSummary summary, BatchProgress progress, String where) {
    if (progress.expiredRuns() > 0) {
      Messages.note(
          host,
          "Perplexity no longer has "
              + count(progress.expiredRuns(), "earlier answer")
              + ", so those questions count as new.");
    }
    summary.errors().forEach(line -> Messages.note(host, line));
    if (!order.quiet()) {
      Messages.aside(host, summary.line() + " · " + progress.totals() + where);
    }
  }

  @Override
  public void close() {
    spool.close();
  }
}
