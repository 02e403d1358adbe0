package lib.chat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import lib.client.Client;
import lib.client.Plan;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Attachment;
import lib.core.Backend;
import lib.core.Choice;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Options;
import lib.core.Question;
import lib.core.Source;
import lib.store.Setting;
import org.jspecify.annotations.Nullable;

/** Where the next question goes and as what: backend, thread, mode, model and sources. */
final class Selection {
  private static final Map<Mode, String> MODES =
      Map.of(
          Mode.SEARCH, "a quick answer with sources",
          Mode.REASON, "thinks before it answers",
          Mode.RESEARCH, "a report; takes minutes, and on the API up to about $1",
          Mode.COUNCIL, "several models, compared",
          Mode.LEARN, "step by step",
          Mode.CREATE, "files and apps");

  private final Client client;
  private final Route start;
  private final UnaryOperator<String> allowed;

  /** By backend. Without one, the client applies the saved model to a plain search. */
  private final Map<String, String> models = new HashMap<>();

  private final Map<String, List<Choice>> known = new ConcurrentHashMap<>();
  private final List<String> openingNotes;
  private Options options;
  private List<Attachment> files;
  private Backend chosen;

  /** The thread's backend, which after a fallback is not the chosen one. */
  private Backend backend;

  private @Nullable String thread;

  Selection(Client client, Chat.Start given) {
    this.client = client;
    start = given.route();
    allowed = given.allowedBackend();
    // The thread's options are taken over once, so that a command can unset them afterwards.
    Plan plan = client.plan(given.options(), start);
    options = plan.chosen();
    openingNotes = plan.notes();
    files = given.files();
    chosen = plan.backend();
    backend = chosen;
    thread = start.thread();
    if (options.model() != null) {
      models.put(chosen.name(), options.model());
    }
    String saved = client.settings().get(Setting.CHAT_MODE);
    if (options.chosenMode() == null && saved != null && fits(Mode.parse(saved), options.model())) {
      options = options.edit().mode(Mode.parse(saved)).build();
    }
  }

  List<String> openingNotes() {
    return openingNotes;
  }

  Backend backend() {
    return backend;
  }

  Options options() {
    return options.edit().model(models.get(backend.name())).build();
  }

  Question question(String text) {
    return Question.builder(text).options(options()).files(files).build();
  }

  Route route() {
    return Route.to(backend.name())
        .orElse(start.fallback(), start.fallbackModel())
        .within(start.timeout())
        .inThread(thread)
        .withoutCarryOver();
  }

  /** The next question follows this answer up. Files from the command line go only once. */
  void answered(Answer answer) {
    if (!answer.backend().equals(backend.name())) {
      backend = client.backends().find(answer.backend()).orElseThrow();
      models.compute(backend.name(), (_, _) -> start.fallbackModel());
    }
    thread = answer.id();
    files = List.of();
  }

  void newThread() {
    thread = null;
    backend = chosen;
  }

  boolean isInThread() {
    return thread != null;
  }

  /** Why no question could be asked as things stand. */
  Optional<Failure> obstacle(boolean holdsLocalFiles) {
    try {
      client.plan(options().edit().holdsLocalFiles(holdsLocalFiles).build(), route());
      return Optional.empty();
    } catch (Failure failure) {
      return Optional.of(failure);
    }
  }

  /** The model that a question would ask for; empty for the backend's own choice. */
  String model() {
    return Objects.requireNonNullElse(client.withDefaults(backend, options()).model(), "");
  }

  /** On the API a level is a mode too. */
  Mode mode() {
    return backend.modeOf(client.withDefaults(backend, options()));
  }

  Set<Source> sources() {
    return options.sources();
  }

  void sources(Set<Source> sources) {
    backend.check(options().edit().sources(sources).build());
    options = options.edit().sources(sources).build();
  }

  List<Choice> modes() {
    return new TreeSet<>(backend.modes())
        .stream()
            .map(mode -> new Choice(mode.toString(), mode.toString(), MODES.getOrDefault(mode, "")))
            .toList();
  }

  /** Makes it the chat's default too. A model that does not go with it is dropped. */
  void mode(Mode mode) {
    backend.check(Options.builder().mode(mode).build());
    if (!fits(mode, models.get(backend.name()))) {
      models.remove(backend.name());
    }
    options = options.edit().mode(mode).build();
    client.settings().set(Setting.CHAT_MODE, mode.toString());
  }

  /** Asks the backend once, which may take a while. Each label is what one would type. */
  List<Choice> models() {
    Backend asked = backend;
    if (!known.containsKey(asked.name())) {
      known.put(
          asked.name(),
          asked.models().stream()
              .map(choice -> new Choice(choice.id(), asked.typedAs(choice), choice.detail()))
              .toList());
    }
    return known.getOrDefault(asked.name(), List.of());
  }

  List<Choice> knownModels() {
    return known.getOrDefault(backend.name(), List.of());
  }

  /**
   * Makes it this backend's default, and leaves a mode that does not go with it. Returns false for
   * a level that is saved only as the chat's mode: the saved model is also what scripts and MCP
   * clients search with.
   */
  boolean model(Choice choice) {
    if (!choice.usable()) {
      throw Failure.usage(choice.label() + " " + choice.detail() + ".", "Choose another.");
    }
    String model = choice.label();
    Mode own = backend.modeOf(Options.builder().model(model).build());
    models.put(backend.name(), model);
    if (!fits(options.mode(), model) || own != Mode.SEARCH) {
      mode(own);
    }
    if (own == Mode.SEARCH) {
      client.settings().set(Setting.modelOf(backend.name()), model);
    }
    return own == Mode.SEARCH;
  }

  List<Choice> backends() {
    return client.backends().all().stream()
        .map(one -> new Choice(one.name(), one.name(), one.isSetUp() ? "" : "not set up"))
        .toList();
  }

  /** A thread stays on its backend, so another one starts a new thread. */
  void backend(String name) {
    Backend next = client.backends().choose(allowed.apply(name));
    chosen = next;
    if (!next.equals(backend)) {
      newThread();
      next.warmUp();
      if (!fits(options.mode(), models.get(next.name()))) {
        options = options.edit().mode(Mode.SEARCH).build();
      }
    }
  }

  private boolean fits(Mode mode, @Nullable String model) {
    return backend.modeWith(mode, model).equals(Optional.of(mode));
  }
}
