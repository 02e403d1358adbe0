package lib.cli.api;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lib.api.RunFacts;
import lib.cli.Context;
import lib.cli.Group;
import lib.client.Client;
import lib.client.Route;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Run;
import lib.core.Text;
import lib.host.Json;
import lib.render.Columns;
import lib.store.Runs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The commands under {@code research}: deep research on the API, as jobs that outlive a process.
 */
public final class ResearchCommands {
  private static final String MODEL = "sonar-deep-research";

  private ResearchCommands() {}

  /** {@code jobs}. */
  @Command(description = "The research jobs saved on this machine.", footer = "  pplx jobs list")
  public static final class JobCommands extends Group {}

  /** {@code research submit}. */
  @Command(
      description = "Start a job, and print its id at once.",
      footer = "  pplx research submit \"the state of RISC-V toolchains\"")
  public static final class Submit extends ConversationCommand {
    public Submit() {
      super(MODEL, Mode.RESEARCH);
    }

    @Override
    String describe(Client client, Question question) {
      return client.api().describeSubmit(question);
    }

    @Override
    void ask(Context context, Client client, Question question) {
      JobReport.print(
          context,
          this,
          JobReport.SUBMIT,
          _ -> client.submit(question, Route.DEFAULT, Events.NONE),
          true);
    }
  }

  /** {@code research run}. */
  @Command(
      description = "Start a job and wait for its report. Ctrl-C ends only the wait.",
      footer = "  pplx research run --text \"the state of RISC-V toolchains\"")
  public static final class SubmitAndWait extends ConversationCommand {
    @Mixin Thinking.Flag thinking = new Thinking.Flag();

    public SubmitAndWait() {
      super(MODEL, Mode.RESEARCH);
    }

    @Override
    boolean runsInBackground() {
      return true;
    }

    @Override
    void ask(Context context, Client client, Question question) {
      JobReport.print(
          context,
          this,
          "research run",
          view -> client.ask(question, Route.DEFAULT, view),
          thinking.strip);
    }
  }

  /** A command about one job. */
  abstract static class OneJob extends EnvelopeCommand {
    @Parameters(paramLabel = "ID", description = "The job's id, the start of it, or last.")
    String id = "";

    abstract void act(Context context, Client client, String jobId);

    @Override
    final void execute(Context context) {
      if (!Runs.isId(id.strip())) {
        throw Failure.usage(
            "\"" + Text.brief(id, 60) + "\" is not a job id.", "pplx research list shows the ids.");
      }
      Client client = client(context);
      String jobId = context.runId(id);
      if (network.dryRun) {
        context.host().out().print(client.api().describe(jobId, this instanceof Cancel));
      } else {
        act(context, client, jobId);
      }
    }
  }

  /** {@code research get}. */
  @Command(
      description = "Show where a job stands, with its report once it is done.",
      footer = "  pplx research get last --wait --text")
  public static final class Get extends OneJob {
    @Mixin Thinking.Flag thinking = new Thinking.Flag();

    @Option(names = "--wait", description = "Wait for the job to end.")
    boolean wait;

    @Override
    void act(Context context, Client client, String jobId) {
      JobReport.print(
          context,
          this,
          "research get",
          view -> wait ? client.collect(jobId, view) : client.look(jobId, view),
          thinking.strip);
    }
  }

  /** {@code research cancel}. */
  @Command(description = "Stop a job.", footer = "  pplx research cancel last")
  public static final class Cancel extends OneJob {
    @Override
    void act(Context context, Client client, String jobId) {
      if (!client.cancel(jobId)) {
        throw Failure.failed(
            "Job " + jobId + " has already ended, or is unknown to Perplexity.",
            "See which: pplx research get " + jobId);
      }
      if (text) {
        context.print(jobId + " is cancelled.");
      } else {
        emit(context, "research cancel", Json.object("job_id", jobId, "status", "CANCELLED"));
      }
    }
  }

  /** {@code research list}. */
  @Command(
      description = "List the jobs saved on this machine, as they last stood.",
      footer = "  pplx research list --text")
  public static final class Listing extends EnvelopeCommand {
    @Override
    void execute(Context context) {
      Client client = client(context);
      List<Run> runs =
          context
              .history()
              .find(EnumSet.complementOf(EnumSet.of(Run.Origin.BATCH)), List.of())
              .filter(run ->
                  client.backends().find(run.backend()).isPresent()
                      && (RunFacts.of(run.handle()).background()
                          || run.state() == Run.State.RUNNING))
              .sorted(Comparator.comparing(Run::createdAt).reversed())
              .toList();
      List<Map<String, Object>> jobs = new ArrayList<>();
      for (Run run : runs) {
        jobs.add(JobReport.summary(run));
        jobs.getLast().put("query", Text.brief(run.question(), 200));
      }
      if (text) {
        Columns.print(
            context.host(),
            jobs.stream()
                .map(job ->
                    Stream.of("job_id", "status", "query")
                        .map(key -> String.valueOf(job.get(key)))
                        .toList())
                .toList());
      } else {
        emit(context, "research list", Json.object("jobs", jobs));
      }
    }
  }
}
