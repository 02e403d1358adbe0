package lib.mcp;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import lib.client.Client;
import lib.client.Route;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Question;
import lib.core.Run;
import lib.core.Source;
import lib.core.Text;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** Applies the server's options to a call's question: where it goes, and with which defaults. */
public final class Routing {
  private static final String SUFFIX_VARIABLE = "PPLX_PROMPT_SUFFIX";
  private static final String USUAL_SUFFIX =
      "Search in depth, prefer primary and authoritative sources, and cite them.";

  /** A question, and where it goes. */
  record Routed(Question question, Route route) {}

  /**
   * What the user set for every question of this server.
   *
   * @param suffix null for the usual one, which only a backend without system prompts gets
   * @param sources for a subscription, where the call names none
   */
  public record Defaults(@Nullable String suffix, Set<Source> sources) implements Route.Adaptation {
    public Defaults {
      sources = new TreeSet<>(sources);
    }

    @Override
    public Question adapt(Backend backend, Question question) {
      Question.Builder adapted = question.edit();
      if (backend.features().contains(Feature.SYSTEM)) {
        // Not in the text, since a quick level searches for that word for word.
        adapted.system(joined(question.options().system(), suffix));
      } else {
        adapted.text(joined(question.text(), suffix == null ? USUAL_SUFFIX : suffix));
      }
      if (!backend.isPaid() && question.sources().isEmpty()) {
        adapted.sources(sources);
      }
      return adapted.build();
    }

    private static String joined(@Nullable String first, @Nullable String second) {
      return (Objects.toString(first, "") + "\n\n" + Objects.toString(second, "").strip()).strip();
    }
  }

  private final Client client;
  private final ServerOptions options;
  private final Defaults defaults;

  Routing(Host host, Client client, ServerOptions options) {
    this.client = client;
    this.options = options;
    defaults = new Defaults(host.environment().get(SUFFIX_VARIABLE), options.sources());
  }

  /** The second backend, from the flag or the settings, if it can be used. */
  static Optional<Backend> fallback(Client client, ServerOptions options) {
    try {
      return Optional.ofNullable(client.backends().fallback(options.route().fallback()))
          .flatMap(client.backends()::ready);
    } catch (Failure damagedSettings) {
      return Optional.empty();
    }
  }

  Routed search(Question question, @Nullable String thread) {
    Route route = options.route().withDefaultModel(options.model());
    Optional<Backend> home =
        Optional.ofNullable(thread)
            .flatMap(client.runs()::find)
            .map(Run::backend)
            .flatMap(client.backends()::find);
    if (home.isPresent() && !home.equals(client.backends().ready(route.backend()))) {
      // A thread that the fallback began goes on there. The server's model is for neither case.
      route =
          home.equals(fallback(client, options))
              ? Route.to(home.get().name()).withDefaultModel(route.fallbackModel())
              : options.route();
    }
    refuseResearch(
        question.model(), home.or(() -> client.backends().ready(options.route().backend())));
    return routed(question, route.inThread(thread));
  }

  /** For reasoning and research. The server's models are for searches, and would clash. */
  Routed inOwnMode(Question question) {
    Route route = options.route();
    return routed(question, route.orElse(route.fallback(), null));
  }

  private Routed routed(Question question, Route route) {
    return new Routed(
        question.edit().incognito(options.incognito()).build(), route.adapted(defaults));
  }

  /** Clients let a model search without asking the user, on the word that it costs little. */
  private static void refuseResearch(@Nullable String model, Optional<Backend> backend) {
    if (model != null
        && backend
            .flatMap(one -> one.modeWith(null, model))
            .filter(mode -> !mode.isQuick())
            .isPresent()) {
      throw Failure.usage(
          "The model " + Text.brief(model, 60) + " may start research, which can cost dollars.",
          "Use the research tool for that, or search with fast, low or medium.");
    }
  }
}
