package lib.cli.api;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import lib.batch.Batch;
import lib.batch.BatchOrder;
import lib.cli.Action;
import lib.cli.Context;
import lib.cli.NetworkFlags;
import lib.cli.Online;
import lib.cli.QuestionFlags;
import lib.client.Client;
import lib.client.Route;
import lib.columns.AskedColumns;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Run;
import lib.host.Host;
import lib.host.Shutdown;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code batch}. */
@Command(
    description = {
      "Ask a question for each row of a table, and fill in cited answers.",
      "It always uses the API. The same command again pays only for what is missing.",
      "Exit 1 means that some rows failed, and exit 2 that the budget ran out."
    },
    footer = {
      "  pplx batch firms.csv \"Who runs {company}?\" --columns \"ceo, since:date\" -o out.xlsx",
      "  pplx batch questions.txt --limit 3"
    })
public final class BatchCommand extends Action implements Online {
  private static final int MOST_JOBS = 1000;

  /** How long a signal waits for a large output to be written. A second Ctrl-C does not wait. */
  private static final Duration WRITING = Duration.ofMinutes(2);

  @Parameters(
      index = "0",
      paramLabel = "INPUT",
      description =
          "A .csv, .tsv, .xlsx or .jsonl file. Any other file, or - for standard input, has a"
              + " {line} in each line.")
  String input = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TEMPLATE",
      description = "The question, with columns as {name}. Default: {question}, or {line}.")
  @Nullable String template;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A .csv, .tsv, .xlsx or .jsonl file. Default: JSON lines on stdout.")
  @Nullable String output;

  @Option(
      names = "--budget",
      paramLabel = "USD",
      description = "The most that this command may spend. Default: 5.")
  double budget = 5;

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "The most questions at once. Default: 256.")
  int jobs = 256;

  @Option(names = "--limit", paramLabel = "N", description = "Ask only the first N rows.")
  @Nullable Integer limit;

  @Option(names = "--fresh", description = "Ask again what was answered before.")
  boolean fresh;

  @Option(names = "--force", description = "Overwrite the output, even where that loses something.")
  boolean force;

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "A level, a sonar alias or provider/name.")
  @Nullable String model;

  @Option(names = "--backend", hidden = true)
  String backend = Backend.API;

  @Option(
      names = {"-q", "--quiet"},
      description = "No progress bar and no summary. Notes and errors still go to stderr.")
  boolean quiet;

  @Mixin QuestionFlags questionFlags = new QuestionFlags();
  @Mixin NetworkFlags network = new NetworkFlags();

  @Override
  protected void run(Context context) {
    check();
    Host host = context.host();
    Client client = context.apiClient(Run.Origin.BATCH, network.options(host, 0, quiet));
    try (Batch batch = new Batch(host, client, order(host, client))) {
      if (network.dryRun) {
        context.print(batch.describe());
        return;
      }
      CompletableFuture<Boolean> written = new CompletableFuture<>();
      try (var _ = context.holdExit(() -> {});
          var _ =
              Shutdown.onExit(() -> {
                batch.interrupt();
                // Not for stdout, where a write can wait for ever on a pipe that nobody reads.
                Threads.endsWithin(written, output == null ? Duration.ZERO : WRITING);
              })) {
        batch.run();
      } finally {
        written.complete(true);
      }
    }
  }

  private void check() {
    if (!backend.strip().equalsIgnoreCase(Backend.API)) {
      throw Failure.usage(
          "A batch always uses the API, since a subscription is not for bulk use.",
          "Leave out --backend.");
    }
    if (!(budget >= 0 && budget < 1e9)) {
      throw Failure.usage(
          "--budget must be an amount in US dollars.", "For example: --budget 2.50");
    }
    if (jobs < 1 || jobs > MOST_JOBS) {
      throw Failure.usage(
          "--jobs must be from 1 to " + MOST_JOBS + ".",
          "Leave it out to go as fast as the account allows.");
    }
    if (limit != null && limit < 1) {
      throw Failure.usage("--limit must be at least 1.", "Leave it out to ask every row.");
    }
  }

  private BatchOrder order(Host host, Client client) {
    Question given = questionFlags.question(host, "{row}", model);
    // With the saved default model, so that changing that setting makes new questions too.
    Question shared =
        given.edit().options(client.plan(given.options(), Route.DEFAULT).options()).build();
    AskedColumns columns =
        questionFlags
            .columns()
            .orElse(
                given.options().schema() == null ? AskedColumns.PROSE : AskedColumns.OWN_SCHEMA);
    return new BatchOrder(
        input,
        template,
        columns,
        shared,
        output,
        budget,
        jobs,
        limit == null ? Integer.MAX_VALUE : limit,
        fresh,
        force,
        quiet);
  }
}
