package lib.mcp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import lib.core.Answer;
import lib.core.Failure;
import lib.core.Filters;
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
  private final Works works;

  AnswerTools(Routing routing, Works works) {
    this.routing = routing;
    this.works = works;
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
    Work work = works.collect(id);
    return await(work, call)
        .map(answer -> page(work, answer, page))
        .orElseGet(() -> going(work, call));
  }

  private Outcome ask(Routing.Routed routed, Call call) {
    Object key = key(routed);
    Work work = works.ask(key, routed);
    Optional<Answer> answer = await(work, call);
    if (answer.isPresent()) {
      return page(work, answer.get(), 1);
    }
    if (call.isCancelled() && !work.isKept() && routing.isQuick(routed, work.job())) {
      work.job().cancel();
    } else {
      works.keepFor(key, work);
    }
    return going(work, call);
  }

  /** All that makes two questions the same. */
  private static Object key(Routing.Routed routed) {
    Question question = routed.question();
    Filters filters = question.filters();
    return Arrays.asList(
        question.text(),
        question.mode(),
        question.model(),
        new TreeSet<>(question.sources()),
        filters.recency(),
        filters.domains(),
        filters.excludedDomains(),
        routed.route().thread());
  }

  private Optional<Answer> await(Work work, Call call) {
    try {
      return call.await(work.result(), work::activity);
    } catch (Failure failure) {
      works.delivered(work);
      throw failure;
    }
  }

  private Outcome going(Work work, Call call) {
    if (call.isCancelled()) {
      throw Failure.interrupted();
    }
    String id = work.job().id();
    works.keep(id, work);
    String next =
        "Still running ("
            + work.activity()
            + "). Call get_result with id \""
            + id
            + "\" to wait for the answer. Do not ask again.";
    Optional<Run> run = work.job().run();
    List<String> notes = new ArrayList<>(run.map(Run::notes).orElse(List.of()));
    notes.addAll(work.notes());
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

  private Outcome page(Work work, Answer answer, int number) {
    List<Pages.Page> pages = Pages.of(answer, Pages.CHARACTERS);
    if (pages.size() > 1) {
      works.keep(answer.id(), work);
    }
    if (number > pages.size()) {
      throw Failure.usage(
          "page " + number + " is past the end of the answer.",
          "Its last page is " + pages.size() + ".");
    }
    works.delivered(work);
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
