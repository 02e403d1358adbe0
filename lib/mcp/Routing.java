package lib.mcp;

import java.util.Optional;
import java.util.TreeSet;
import lib.client.Client;
import lib.client.Job;
import lib.client.Route;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Run;
import lib.host.Host;
import lib.store.Setting;
import org.jspecify.annotations.Nullable;

/** Applies the server's options to a call's question: where it goes, and with which defaults. */
final class Routing {
  private static final String SUFFIX_VARIABLE = "PPLX_PROMPT_SUFFIX";
  private static final String USUAL_SUFFIX =
      "Search in depth, prefer primary and authoritative sources, and cite them.";

  /**
   * A question and its way.
   *
   * @param setUp what else shapes a research run, and may differ from one server to the next
   */
  record Routed(Question question, Route route, String setUp) {}

  private final Host host;
  private final Client client;
  private final Options options;

  Routing(Host host, Client client, Options options) {
    this.host = host;
    this.client = client;
    this.options = options;
  }

  /** The backend that this name means now, if there is one. */
  static Optional<Backend> ready(Client client, @Nullable String name) {
    try {
      return Optional.of(client.backends().choose(name));
    } catch (Failure notSetUp) {
      return Optional.empty();
    }
  }

  /** The name of the second backend, from the flag or the settings. */
  static Optional<String> fallback(Client client, Options options) {
    try {
      return Optional.ofNullable(options.route().fallback())
          .or(() -> Optional.ofNullable(client.settings().get(Setting.FALLBACK)));
    } catch (Failure damagedSettings) {
      return Optional.empty();
    }
  }

  Routed search(Question question, @Nullable String thread) {
    Route route = options.route();
    String model = options.model();
    String home = thread == null ? null : client.runs().find(thread).map(Run::backend).orElse(null);
    if (home != null && !means(route.backend(), home)) {
      // A thread that the fallback began goes on there. Any other is the client's to judge.
      boolean onFallback = fallback(client, options).filter(name -> means(name, home)).isPresent();
      model = onFallback ? route.fallbackModel() : null;
      route = onFallback ? Route.to(home) : route;
    }
    return new Routed(
        question.model() == null ? question.edit().model(model).build() : question,
        route.inThread(thread).tailored(this::tailor),
        "");
  }

  /** Without the server's models, which are for searches and would clash with the mode. */
  Routed research(Question question) {
    Route route = options.route();
    String setUp =
        String.join(
            "\n",
            ready(client, route.backend()).map(Backend::name).orElse(""),
            new TreeSet<>(options.sources()).toString(),
            String.valueOf(host.environment().get(SUFFIX_VARIABLE)));
    return new Routed(question, route.orElse(route.fallback(), null).tailored(this::tailor), setUp);
  }

  /** Whether it is no research, which a model's name can make of a search too. */
  boolean isQuick(Routed routed, Job job) {
    try {
      Optional<Run> run = job.run();
      if (run.isPresent()) {
        return run.get().mode() != Mode.RESEARCH;
      }
      Client.Plan plan = client.plan(routed.question(), routed.route());
      return plan.backend().modeOf(plan.question()) != Mode.RESEARCH;
    } catch (Failure unplanned) {
      return true;
    }
  }

  private boolean means(@Nullable String choice, String home) {
    return ready(client, choice).filter(found -> found.name().equals(home)).isPresent();
  }

  private Question tailor(Backend backend, Question question) {
    if (backend.name().equals(Backend.API)) {
      return question.edit().system(host.env(SUFFIX_VARIABLE)).build();
    }
    String suffix = host.environment().getOrDefault(SUFFIX_VARIABLE, USUAL_SUFFIX).strip();
    return question
        .edit()
        .text(suffix.isEmpty() ? question.text() : question.text() + "\n\n" + suffix)
        .sources(question.sources().isEmpty() ? options.sources() : question.sources())
        .build();
  }
}
