package lib.client;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import lib.core.Backend;
import lib.core.Failure;
import lib.store.Setting;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/** The backends that a program offers, and the rules for choosing among them. */
public final class Backends {
  public static final String UI = "ui";
  private static final List<String> NAMES = List.of(Backend.DESKTOP, Backend.WEB, Backend.API, UI);

  /** No backend is ready, which a caller at a terminal can answer with an offer to log in. */
  public static final String NONE_READY = "No way to reach Perplexity is set up.";

  private final List<Backend> all;
  private final Settings settings;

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
    if (all.size() == 1 && offers(Backend.API)) {
      return all.getFirst();
    }
    return firstSetUp(List.of(Backend.WEB, Backend.DESKTOP, Backend.API));
  }

  /** The name of the second backend, if the user asked for one. Money moves only by choice. */
  @Nullable String fallback(@Nullable String name) {
    return name != null ? checked(name) : saved(Setting.FALLBACK);
  }

  /** The name in its one spelling, or a usage error. Touches no backend. */
  public String checked(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    if (!offers(name)) {
      throw Failure.usage(
          NAMES.contains(name)
              ? "This command cannot use the " + name + " backend."
              : "Unknown backend \"" + typed + "\".",
          "Use one of: "
              + NAMES.stream().filter(this::offers).collect(Collectors.joining(", "))
              + ".");
    }
    return name;
  }

  Backend named(String typed) {
    String name = checked(typed);
    return name.equals(UI)
        ? firstSetUp(List.of(Backend.WEB, Backend.DESKTOP))
        : find(name).orElseThrow();
  }

  /** A setting that names a backend which this program lacks does not apply to it. */
  private @Nullable String saved(Setting setting) {
    String name = settings.get(setting);
    return name != null && offers(name) ? name : null;
  }

  private boolean offers(String name) {
    return name.equals(UI)
        ? offers(Backend.WEB) || offers(Backend.DESKTOP)
        : find(name).isPresent();
  }

  private Backend firstSetUp(List<String> names) {
    for (String name : names) {
      Optional<Backend> backend = find(name).filter(Backend::isSetUp);
      if (backend.isPresent()) {
        return backend.get();
      }
    }
    throw Failure.setup(
        NONE_READY,
        "Run \"pplx login\" to use your subscription, or install the Perplexity app on a Mac"
            + (names.contains(Backend.API) && offers(Backend.API)
                ? ", or set PERPLEXITY_API_KEY to use the API."
                : "."));
  }
}
