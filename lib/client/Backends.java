package lib.client;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import lib.core.Backend;
import lib.core.BackgroundRuns;
import lib.core.Failure;
import lib.core.Reason;
import lib.core.Run;
import lib.store.Setting;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/** The backends that a program offers, and the rules for choosing among them. */
public final class Backends {
  /** Stands for the first subscription backend that is set up. */
  public static final String UI = "ui";

  private final List<Backend> all;
  private final Settings settings;

  /** {@code all} is in order of preference, so the paid backend comes last. */
  Backends(List<Backend> all, Settings settings) {
    this.all = List.copyOf(all);
    this.settings = settings;
  }

  public List<Backend> all() {
    return all;
  }

  public Optional<Backend> find(String name) {
    return all.stream().filter(backend -> backend.name().equals(name)).findFirst();
  }

  /** The named backend, else the one in the settings, else the first that is set up. */
  public Backend choose(@Nullable String name) {
    String wanted = name != null ? name : saved(Setting.BACKEND);
    if (wanted != null) {
      return named(wanted);
    }
    // With nothing else on offer, the paid backend's own error says best what is missing.
    return offers(UI) || all.isEmpty() ? firstSetUp(all) : all.getFirst();
  }

  /** As {@link #choose}, but empty where that would fail. */
  public Optional<Backend> ready(@Nullable String name) {
    try {
      return Optional.of(choose(name));
    } catch (Failure notSetUp) {
      return Optional.empty();
    }
  }

  /** A thread stays on its backend, so {@code wanted} may only agree with that. */
  Backend ofThread(String home, @Nullable String wanted) {
    String name = wanted == null ? home : checked(wanted);
    if (name.equals(home)
        || (name.equals(UI) && find(home).filter(one -> !one.isPaid()).isPresent())) {
      return named(home);
    }
    throw Failure.usage(
        "That thread is on the " + home + " backend, not " + name + ".",
        "Follow it up there, or ask a new question.");
  }

  /** The backend that can fetch a run of this id which is not saved here. */
  Optional<BackgroundRuns> thatMayHold(String id) {
    return all.stream()
        .filter(BackgroundRuns.class::isInstance)
        .map(BackgroundRuns.class::cast)
        .filter(backend -> all.size() == 1 || backend.recognises(id))
        .findFirst();
  }

  static BackgroundRuns withBackgroundRuns(Backend backend) {
    if (backend instanceof BackgroundRuns keeper) {
      return keeper;
    }
    throw Failure.usage(
        "The " + backend.name() + " backend has no jobs that run by themselves.", "");
  }

  /** In the command line's words, which a script's user can follow too. */
  String howToCollect(Run run) {
    boolean isJob = find(run.backend()).orElse(null) instanceof BackgroundRuns;
    return "Collect it with: pplx " + (isJob ? "research get " : "history show ") + run.id();
  }

  /** The name of the second backend, if the user asked for one. Money moves only by choice. */
  public @Nullable String fallback(@Nullable String name) {
    return name != null ? checked(name) : saved(Setting.FALLBACK);
  }

  /** The name in its one spelling, or a usage error. Touches no backend. */
  public String checked(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    if (!offers(name)) {
      List<String> names = Setting.BACKEND.words();
      throw Failure.usage(
          names.contains(name)
              ? "This command cannot use the " + name + " backend."
              : "Unknown backend \"" + typed + "\".",
          "Use one of: "
              + names.stream().filter(this::offers).collect(Collectors.joining(", "))
              + ".");
    }
    return name;
  }

  Backend named(String typed) {
    String name = checked(typed);
    return name.equals(UI) ? firstSetUp(subscriptions()) : find(name).orElseThrow();
  }

  /** A setting that names a backend which this program lacks does not apply to it. */
  private @Nullable String saved(Setting setting) {
    String name = settings.get(setting);
    return name != null && offers(name) ? name : null;
  }

  private boolean offers(String name) {
    return name.equals(UI) ? !subscriptions().isEmpty() : find(name).isPresent();
  }

  private List<Backend> subscriptions() {
    return all.stream().filter(backend -> !backend.isPaid()).toList();
  }

  private static Backend firstSetUp(List<Backend> among) {
    for (Backend backend : among) {
      if (backend.isSetUp()) {
        return backend;
      }
    }
    throw Failure.setup(
            "No way to reach Perplexity is set up.",
            "Run \"pplx login\" to use your subscription, or install the Perplexity app on a Mac."
                + (among.stream().anyMatch(Backend::isPaid)
                    ? " For the API, run \"pplx login --api\" or set PERPLEXITY_API_KEY."
                    : ""))
        .because(Reason.NO_BACKEND);
  }
}
