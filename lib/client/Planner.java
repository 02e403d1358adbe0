package lib.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import lib.core.Backend;
import lib.core.Conversation;
import lib.core.Failure;
import lib.core.Message;
import lib.core.Mode;
import lib.core.Options;
import lib.core.Question;
import lib.core.Run;
import lib.store.Runs;
import lib.store.Setting;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/** Decides which backend gets a question, and with which options. Sends nothing. */
final class Planner {
  private final Backends backends;
  private final Runs runs;
  private final Settings settings;

  Planner(Backends backends, Runs runs, Settings settings) {
    this.backends = backends;
    this.runs = runs;
    this.settings = settings;
  }

  Plan plan(Options given, Route route) {
    String thread = route.thread();
    if (thread == null) {
      return on(backends.choose(route.backend()), given, route.defaultModel(), null);
    }
    Run parent = answered(thread);
    Backend backend = backends.ofThread(parent.backend(), route.backend());
    Options earlier = parent.request().options();
    Options chosen =
        (route.carriesOver() ? CarryOver.apply(earlier, given, backend) : given)
            .edit()
            // These two protect the user, so once set they hold for the rest of the thread.
            .holdsLocalFiles(given.holdsLocalFiles() || earlier.holdsLocalFiles())
            .incognito(given.incognito() || earlier.incognito())
            .build();
    Plan plan = on(backend, chosen, route.defaultModel(), parent);
    return route.carriesOver() && parent.request().optionsWithheld()
        ? plan.withNote(
            "History is off, so the thread's guidance and domains were not kept. Only those that"
                + " you gave again apply.")
        : plan;
  }

  Plan fallback(Backend backend, Options given, Route route) {
    return on(backend, given.edit().model(route.fallbackModel()).build(), null, null);
  }

  /** The question as the plan's backend gets it. */
  Question question(Plan plan, Question asked, Route route) {
    Question.Builder planned = asked.edit().options(plan.options());
    if (plan.parent() != null) {
      planned.conversation(new Conversation(plan.parent().handle(), turns(plan.parent())));
    }
    Question question = planned.build();
    for (Route.Adaptation adaptation : route.adaptations()) {
      question = adaptation.adapt(plan.backend(), question);
    }
    plan.backend().check(question);
    return question;
  }

  private Plan on(
      Backend backend, Options chosen, @Nullable String defaultModel, @Nullable Run parent) {
    Options options = withDefaults(backend, chosen, defaultModel);
    backend.check(options);
    return new Plan(backend, chosen, options, parent, List.of());
  }

  /** A default model is for plain searches: it must not override, or clash with, a chosen mode. */
  Options withDefaults(Backend backend, Options chosen, @Nullable String defaultModel) {
    if (chosen.model() != null || chosen.mode() != Mode.SEARCH) {
      return chosen;
    }
    String model =
        defaultModel != null ? defaultModel : settings.get(Setting.modelOf(backend.name()));
    return chosen.edit().model(model).build();
  }

  private Run answered(String id) {
    Run run = runs.find(id).orElseThrow(() -> Runs.unknown(id));
    if (run.state() == Run.State.COMPLETED) {
      return run;
    }
    Failure refusal =
        Failure.usage(
            "Run " + run.id() + " has no answer to follow up.", "Ask it as a new question.");
    throw run.state() == Run.State.RUNNING
        ? refusal.withText(refusal.getMessage(), backends.howToCollect(run)).leaving(run.id())
        : refusal;
  }

  /** The thread up to and with this run, or nothing if any of it is gone. */
  private List<Message> turns(Run last) {
    Deque<Message> turns = new ArrayDeque<>();
    Set<String> seen = new HashSet<>();
    Run run = last;
    while (run != null && run.answer() != null && !run.question().isBlank() && seen.add(run.id())) {
      turns.addFirst(new Message("assistant", run.answer().text()));
      turns.addFirst(new Message("user", run.question()));
      String parent = run.request().parent();
      if (parent == null) {
        return List.copyOf(turns);
      }
      run = runs.findIntact(parent).orElse(null);
    }
    return List.of();
  }
}
