package lib.client;

import java.util.List;
import java.util.Optional;
import lib.core.Backend;
import lib.core.Mode;
import lib.core.Options;
import org.jspecify.annotations.Nullable;

/**
 * What a follow-up keeps of the turn before it: filters, guidance, the model and reasoning, unless
 * they are given anew. Nothing expensive is kept, so that a short follow-up never starts research.
 */
final class CarryOver {
  private CarryOver() {}

  static Options apply(Options earlier, Options given, Backend backend) {
    // Sources and domains both say where to search, and the API takes only one of them.
    boolean newSites = !given.sources().isEmpty() || given.filters().hasDomains();
    Options.Builder kept =
        given
            .edit()
            .sources(newSites ? given.sources() : earlier.sources())
            .filters(
                given
                    .filters()
                    .after(newSites ? earlier.filters().withDomains(List.of()) : earlier.filters()))
            .system(given.system() != null ? given.system() : earlier.system());
    Mode mode = given.chosenMode();
    String model = given.model();
    if (model == null
        && backend.modeWith(null, earlier.model()).filter(Mode::isQuick).isPresent()
        && (mode == null || runsAs(backend, mode, earlier.model()))) {
      model = earlier.model();
    }
    if (mode == null && earlier.mode() == Mode.REASON && runsAs(backend, Mode.REASON, model)) {
      mode = Mode.REASON;
    }
    return kept.mode(mode).model(model).build();
  }

  private static boolean runsAs(Backend backend, Mode mode, @Nullable String model) {
    return backend.modeWith(mode, model).equals(Optional.of(mode));
  }
}
