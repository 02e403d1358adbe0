package lib.mcp;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lib.client.Job;
import lib.client.JobStatus;
import lib.client.Jobs;
import lib.core.Answer;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Run;
import lib.core.Text;
import lib.host.AnswerJson;
import lib.host.Json;

/** {@code search}, {@code research} and {@code get_result}: three ways to wait for one answer. */
final class AnswerTools {
  static final String COMPLETED = "completed";
  static final String RUNNING = "running";

  private final Routing routing;
  private final Jobs jobs;

  AnswerTools(Routing routing, Jobs jobs) {
    this.routing = routing;
    this.jobs = jobs;
  }

  Outcome search(Arguments arguments, Call call) {
    Question question =
        Question.builder(arguments.required("query"))
            .model(arguments.text("model"))
            .sources(arguments.sources())
            .filters(arguments.filters())
            .build();
    return ask(routing.search(question, arguments.text("thread_id")), call);
  }

  Outcome research(Arguments arguments, Call call) {
    Question question =
        Question.builder(arguments.required("query"))
            .mode(Mode.RESEARCH)
            .sources(arguments.sources())
            .build();
    return ask(routing.research(question), call);
  }

  Outcome result(Arguments arguments, Call call) {
    String id = arguments.required("id");
    int page = arguments.clamped("page", 1, 0, Integer.MAX_VALUE);
    if (page < 1) {
      throw Failure.usage("page must be 1 or more.", "Leave it out for the first page.");
    }
    return await(jobs.collect(id), call, page);
  }

  private Outcome ask(Routing.Routed routed, Call call) {
    return await(jobs.ask(routed.question(), routed.route()), call, 1);
  }

  private Outcome await(Job job, Call call, int page) {
    JobStatus status;
    try {
      var _ = call.await(job.future(), job::activity);
      if (call.isCancelled()) {
        jobs.abandon(job);
        throw Failure.interrupted();
      }
      status = job.await(Duration.ZERO);
    } catch (Failure failure) {
      if (!call.isCancelled()) {
        jobs.delivered(job);
      }
      throw failure;
    }
    return switch (status) {
      case JobStatus.Answered(Answer answer) -> page(job, answer, page);
      case JobStatus.Running running -> {
        jobs.keep(job);
        yield going(running);
      }
    };
  }

  private static Outcome going(JobStatus.Running running) {
    String id = running.id();
    String next =
        "Still running ("
            + running.activity()
            + "). Call get_result with id \""
            + id
            + "\" to wait for the answer. Do not ask again.";
    Optional<Run> run = Optional.ofNullable(running.run());
    List<String> notes = running.notes();
    String backend = run.map(Run::backend).orElse(null);
    return new Outcome(
        next + notes(notes),
        Json.object(
            "status", RUNNING,
            "id", id,
            "citations", List.of(),
            "notes", notes,
            "mode", run.map(Run::mode).orElse(null),
            "backend", backend,
            "next", next),
        Json.object("status", RUNNING, "id", id, "backend", backend));
  }

  private Outcome page(Job job, Answer answer, int number) {
    List<Pages.Page> pages = Pages.of(answer, Pages.CHARACTERS);
    if (pages.size() > 1) {
      jobs.keep(job);
    }
    if (number > pages.size()) {
      throw Failure.usage(
          "page " + number + " is past the end of the answer.",
          "Its last page is " + pages.size() + ".");
    }
    jobs.delivered(job);
    Pages.Page page = pages.get(number - 1);
    Map<String, Object> data = Json.object("status", COMPLETED);
    Answer part = answer.part(page.text(), page.sources());
    data.putAll(AnswerJson.of(part));
    String text = part.markdownInFull();
    if (pages.size() > 1) {
      String next =
          number == pages.size()
              ? null
              : "Call get_result with id \""
                  + answer.id()
                  + "\" and page "
                  + (number + 1)
                  + " for more.";
      data.putAll(Json.object("page", number, "pages", pages.size(), "next", next));
      text += "\nPage " + number + " of " + pages.size() + "." + (next == null ? "" : " " + next);
    }
    return new Outcome(
        text,
        data,
        Json.object(
            "result_count", page.sources().size(),
            "status", COMPLETED,
            "id", answer.id(),
            "backend", answer.backend()));
  }

  private static String notes(List<String> notes) {
    StringBuilder text = new StringBuilder(notes.isEmpty() ? "" : "\n");
    for (String note : notes) {
      text.append("\nNote: ").append(Text.oneLine(note));
    }
    return text.toString();
  }
}
