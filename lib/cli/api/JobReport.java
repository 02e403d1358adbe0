package lib.cli.api;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lib.api.RunFacts;
import lib.cli.Context;
import lib.client.Job;
import lib.client.JobStatus;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Run;
import lib.host.Invocation;
import lib.host.Json;
import lib.render.AnswerView;

/** A research job as perplexity-cli reports it. */
final class JobReport {
  static final String SUBMIT = "research submit";

  private JobReport() {}

  /** Its id, status, model and start. A cancelled job is FAILED, so that old polling loops end. */
  static Map<String, Object> summary(Run run) {
    RunFacts seen = RunFacts.of(run.handle());
    String status =
        switch (run.state()) {
          case RUNNING -> seen.status().equals("queued") ? "CREATED" : "IN_PROGRESS";
          case COMPLETED -> "COMPLETED";
          case FAILED, CANCELLED -> "FAILED";
        };
    String model = seen.model().isEmpty() ? run.request().model() : seen.model();
    return Json.with("job_id", run.id())
        .with("status", status)
        .with("model", run.answer() != null ? run.answer().model() : model)
        .with(
            "created_at",
            seen.createdAt() > 0 ? seen.createdAt() : run.request().createdAt().getEpochSecond());
  }

  /** Waits until the job ends, and prints where its run then stands. */
  static void print(
      Context context,
      EnvelopeCommand command,
      String name,
      Function<Events, Job> start,
      boolean splitThinking) {
    Job job;
    Failure failure = null;
    try (AnswerView view = command.view(context)) {
      job = start.apply(view);
      try (var _ = context.holdExit(() -> {})) {
        JobStatus status = job.awaitEnd();
        if (status instanceof JobStatus.Running running) {
          running.notes().forEach(view::note);
        }
        if (command.text) {
          printText(context, view, status);
          return;
        }
      } catch (Failure thrown) {
        // A run that ended badly is a result too, which a polling loop reads from stdout.
        if (command.text
            || job.run().filter(run -> !run.mayYieldAnswer()).isEmpty()
            || thrown.fate() != Failure.Fate.SPENT) {
          throw thrown;
        }
        failure = thrown;
      }
    }
    command.emit(context, name, result(job.run().orElseThrow(), name, splitThinking));
    if (failure != null) {
      throw failure;
    }
  }

  private static void printText(Context context, AnswerView view, JobStatus status) {
    switch (status) {
      case JobStatus.Answered answered -> view.finish(answered.answer());
      case JobStatus.Running running ->
          context.print(
              running.id()
                  + " is still going. "
                  + Invocation.inHint(
                      context.host(),
                      "Collect it with: pplx research get " + running.id() + " --text"));
    }
  }

  private static Map<String, Object> result(Run run, String name, boolean splitThinking) {
    Map<String, Object> result = summary(run);
    Long ended = run.endedAt() == null ? null : run.endedAt().getEpochSecond();
    Answer answer = run.answer();
    if (answer != null) {
      Thinking parts = Thinking.of(answer, splitThinking);
      result.putAll(
          Json.with("completed_at", ended)
              .with("answer", parts.answer())
              .with("reasoning", parts.thinking()));
      result.putAll(ConversationCommand.evidence(answer, parts));
    } else if (ended != null || !name.equals(SUBMIT)) {
      result.putAll(
          Json.with("failed_at", ended)
              .with("error_message", run.error())
              .with("citations", List.of()));
    }
    return result;
  }
}
