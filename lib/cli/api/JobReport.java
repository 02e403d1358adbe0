package lib.cli.api;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lib.api.ApiBackend;
import lib.cli.Context;
import lib.client.Job;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Run;
import lib.host.Json;
import lib.render.AnswerView;

/** A research job as perplexity-cli reports it. */
final class JobReport {
  private JobReport() {}

  /** Its id, status, model and start. A cancelled job is FAILED, so that old polling loops end. */
  static Map<String, Object> summary(Run run) {
    Map<String, String> seen = run.handle().data();
    String status =
        switch (run.state()) {
          case RUNNING -> "queued".equals(seen.get(ApiBackend.STATUS)) ? "CREATED" : "IN_PROGRESS";
          case COMPLETED -> "COMPLETED";
          case FAILED, CANCELLED -> "FAILED";
        };
    String created = seen.getOrDefault(ApiBackend.CREATED_AT, "");
    return Json.object(
        "job_id",
        run.id(),
        "status",
        status,
        "model",
        run.answer() != null
            ? run.answer().model()
            : seen.getOrDefault(ApiBackend.MODEL, run.model()),
        "created_at",
        created.matches("[1-9]\\d{0,17}")
            ? Long.parseLong(created)
            : run.createdAt().getEpochSecond());
  }

  /** Waits for the job as far as its backend does, and prints where its run then stands. */
  static void print(
      Context context,
      EnvelopeCommand command,
      String name,
      Function<Events, Job> start,
      boolean waits,
      boolean splitThinking) {
    Job job;
    Answer answer = null;
    Failure failure = null;
    try (AnswerView view = command.view(context)) {
      job = start.apply(view);
      try {
        answer = context.await(job, false);
        if (command.text) {
          view.finish(answer);
          return;
        }
      } catch (Failure thrown) {
        failure = thrown;
      }
    }
    boolean going =
        failure != null
            && !waits
            && failure.kind() == Failure.Kind.INTERRUPTED
            && failure.fate() == Failure.Fate.RUNNING;
    boolean failed =
        failure != null
            && failure.kind() == Failure.Kind.FAILED
            && failure.fate() == Failure.Fate.SPENT
            && job.run().isPresent();
    if (failure != null && !going && (!failed || command.text)) {
      throw failure;
    }
    Run run = job.run().orElseThrow();
    Map<String, Object> result = summary(run);
    if (command.text) {
      context.print(
          run.id() + " is still going. Collect it with: pplx research get " + run.id() + " --text");
      return;
    }
    Long ended = run.endedAt() == null ? null : run.endedAt().getEpochSecond();
    if (answer != null) {
      Thinking parts = Thinking.of(answer, splitThinking);
      result.putAll(
          Json.object(
              "completed_at", ended, "answer", parts.answer(), "reasoning", parts.thinking()));
      result.putAll(ConversationCommand.evidence(answer, parts));
    } else if (failed || !name.endsWith("submit")) {
      result.putAll(
          Json.object("failed_at", ended, "error_message", run.error(), "citations", List.of()));
    }
    command.emit(context, name, result);
    if (failure != null && failed) {
      throw failure;
    }
  }
}
