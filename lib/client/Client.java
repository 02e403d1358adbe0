package lib.client;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Conversation;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Message;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Run;
import lib.core.StopSignal;
import lib.core.WebSearch;
import lib.host.ApiKey;
import lib.host.Host;
import lib.store.Ledger;
import lib.store.Runs;
import lib.store.Setting;
import lib.store.Settings;

/**
 * The road that every question takes, from the command line, the chat, MCP or a script.
 * Thread-safe.
 */
public final class Client {
  private static final Handle NOT_STARTED = new Handle("");
  private static final String API_ID_PREFIX = "resp_";

  /** A backend, and the question as that backend will get it. */
  public record Plan(Backend backend, Question question) {}

  private final Host host;
  private final Run.Origin origin;
  private final Runs runs;
  private final Settings settings;
  private final Backends backends;
  private final Budget budget;

  /** The caller keeps the backends, and closes them. */
  public Client(Host host, List<Backend> backends, Run.Origin origin) {
    this.host = host;
    this.origin = origin;
    runs = new Runs(host.home());
    settings = new Settings(host.home());
    this.backends = new Backends(backends, settings);
    budget = new Budget(new Ledger(host.home()), settings, origin);
  }

  public Backends backends() {
    return backends;
  }

  public Runs runs() {
    return runs;
  }

  public Settings settings() {
    return settings;
  }

  Budget budget() {
    return budget;
  }

  /** Gets ready for a first paid request, in the background. Writes nothing. */
  public void warmUp() {
    budget.warmUp();
  }

  /** Starts answering and returns at once. Every failure, usage too, comes out of the job. */
  public Job ask(Question question, Route route, Events events) {
    return new Job(null).start(job -> answer(job, question, route, events));
  }

  /**
   * Yields a saved answer, or waits for an unfinished run through its own backend. Never asks
   * again.
   */
  public Job collect(String id, Events events) {
    return new Job(id).start(job -> collect(job, id, events));
  }

  /** A ranked search, within the budget. */
  public List<WebSearch.Hit> search(WebSearch search, WebSearch.Query query, StopSignal stop) {
    String charge = budget.reserve(WebSearch.PRICE_USD);
    try {
      List<WebSearch.Hit> hits = search.search(query, stop);
      budget.settle(charge, WebSearch.PRICE_USD);
      return hits;
    } catch (Failure failure) {
      budget.settle(charge, failure);
      throw failure;
    }
  }

  /** Where the question would go first, and as what. Sends nothing. */
  public Plan plan(Question question, Route route) {
    if (route.thread() == null) {
      return fit(backends.choose(route.backend()), question, route);
    }
    Run parent =
        runs.find(route.thread()).orElseThrow(() -> unknown(String.valueOf(route.thread())));
    if (parent.state() != Run.State.COMPLETED) {
      throw Failure.usage(
          "Run " + parent.id() + " has no answer to follow up.",
          parent.state() == Run.State.RUNNING ? howToCollect(parent) : "Ask it as a new question.");
    }
    String named = route.backend() == null ? parent.backend() : backends.checked(route.backend());
    if (!named.equals(parent.backend())
        && (!named.equals(Backends.UI) || parent.backend().equals(Backend.API))) {
      throw Failure.usage(
          "That thread is on the " + parent.backend() + " backend, not " + named + ".",
          "Follow it up there, or ask a new question.");
    }
    Question.Builder followUp =
        question
            .edit()
            .conversation(new Conversation(parent.handle(), turns(parent)))
            .holdsLocalFiles(question.holdsLocalFiles() || parent.holdsLocalFiles());
    return fit(backends.named(parent.backend()), followUp.build(), route);
  }

  private Plan fit(Backend backend, Question question, Route route) {
    // A saved model is for plain searches: it must not override, or clash with, a chosen mode.
    Question modelled =
        question.model() == null && question.mode() == Mode.SEARCH
            ? question.edit().model(settings.get(Setting.modelOf(backend.name()))).build()
            : question;
    Question fitted = route.tailor().apply(backend, modelled);
    backend.check(fitted);
    return new Plan(backend, fitted);
  }

  private Answer answer(Job job, Question question, Route route, Events events) {
    String second = backends.fallback(route.fallback());
    Backend first = null;
    try {
      Plan plan = plan(question, route);
      first = plan.backend();
      return attempt(job, plan, route, events, List.of());
    } catch (Failure failure) {
      if (second == null
          || route.thread() != null
          || job.stop().requested()
          || !allowsFallback(failure)) {
        throw failure;
      }
      String why =
          (first == null ? "The first" : "The " + first.name())
              + " backend could not answer: "
              + failure.getMessage();
      Plan plan;
      try {
        Backend backend = backends.named(second);
        if (backend.equals(first)) {
          throw failure;
        }
        plan = fit(backend, question.edit().model(route.fallbackModel()).build(), route);
      } catch (Failure unfit) {
        throw unfit.equals(failure) ? failure : both(failure, unfit);
      }
      events.restarted();
      events.progress("Asking the " + plan.backend().name() + " backend instead");
      try {
        return attempt(
            job,
            plan,
            route,
            events,
            List.of(why + " Fell back to " + plan.backend().name() + "."));
      } catch (Failure again) {
        throw again.fate() == Failure.Fate.UNSPENT && again.kind() == Failure.Kind.SETUP
            ? both(failure, again)
            : again.withText(again.getMessage() + " (" + why + ")", again.hint());
      }
    }
  }

  private static boolean allowsFallback(Failure failure) {
    return failure.kind() != Failure.Kind.USAGE
        && failure.kind() != Failure.Kind.INTERRUPTED
        && failure.fate() != Failure.Fate.RUNNING;
  }

  private static Failure both(Failure first, Failure second) {
    return first.withText(
        first.getMessage() + " The fallback could not answer either: " + second.getMessage(),
        first.hint().equals(second.hint())
            ? first.hint()
            : first.hint() + " For the fallback: " + second.hint());
  }

  private Answer attempt(Job job, Plan plan, Route route, Events events, List<String> notes) {
    // An answer that quoted the key would print it and save it.
    Question question = ApiKey.hide(plan.question(), ApiKey.cleaned(host));
    Run template =
        new Run(
            "",
            plan.backend().name(),
            NOT_STARTED,
            origin,
            plan.backend().modeOf(question),
            Objects.requireNonNullElse(question.model(), ""),
            question.text(),
            route.thread(),
            question.holdsLocalFiles(),
            budget.reserve(plan.backend().estimateUsd(question)),
            notes,
            Instant.now(),
            Run.State.RUNNING,
            null,
            null,
            null);
    // The API bounds silence itself, on each connection.
    Duration limit = plan.backend().name().equals(Backend.API) ? Duration.ZERO : route.timeout();
    return new Attempt(this, job, events, template, true, limit).ask(plan.backend(), question);
  }

  private Answer collect(Job job, String id, Events events) {
    Run run = null;
    List<String> damage = List.of();
    try {
      run = runs.find(id).orElse(null);
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.USAGE || !id.startsWith(API_ID_PREFIX)) {
        throw failure;
      }
      damage = List.of(failure.getMessage() + " The run was fetched from Perplexity instead.");
    }
    if (run == null) {
      // The API keeps runs that were started elsewhere, or that could not be saved here.
      if (backends.find(Backend.API).isEmpty()
          || (backends.all().size() > 1 && !id.startsWith(API_ID_PREFIX))) {
        throw unknown(id);
      }
      Run foreign =
          new Run(
              id,
              Backend.API,
              new Handle(id),
              origin,
              Mode.RESEARCH,
              "",
              "",
              null,
              false,
              null,
              damage,
              Instant.now(),
              Run.State.RUNNING,
              null,
              null,
              null);
      return new Attempt(this, job, events, foreign, damage.isEmpty(), Duration.ZERO)
          .collect(backends.named(Backend.API), false);
    }
    job.update(run);
    if (run.answer() != null) {
      return run.answer();
    }
    if (run.state() == Run.State.FAILED
        && run.error() != null
        && !run.backend().equals(Backend.API)) {
      throw Failure.failed(run.error(), "Ask it again.").withFate(Failure.Fate.SPENT);
    }
    return new Attempt(this, job, events, run, true, Duration.ZERO)
        .collect(backends.named(run.backend()), true);
  }

  /** The thread up to and with this run, or nothing if any of it is gone. */
  private List<Message> turns(Run last) {
    Deque<Message> turns = new ArrayDeque<>();
    Set<String> seen = new HashSet<>();
    Run run = last;
    while (run != null && run.answer() != null && !run.question().isBlank() && seen.add(run.id())) {
      turns.addFirst(new Message("assistant", run.answer().text()));
      turns.addFirst(new Message("user", run.question()));
      if (run.parent() == null) {
        return List.copyOf(turns);
      }
      run = runs.find(run.parent()).orElse(null);
    }
    return List.of();
  }

  String howToCollect(Run run) {
    if (origin == Run.Origin.MCP) {
      return "Call get_result with the id " + run.id() + " rather than asking again.";
    }
    return "Collect it with: pplx "
        + (run.backend().equals(Backend.API) ? "research get " : "history show ")
        + run.id();
  }

  private static Failure unknown(String id) {
    return Failure.usage("No saved run has the id " + id + ".", "pplx history lists the ids.");
  }
}
