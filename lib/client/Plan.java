package lib.client;

import java.util.List;
import java.util.stream.Stream;
import lib.core.Backend;
import lib.core.Mode;
import lib.core.Options;
import lib.core.Run;
import org.jspecify.annotations.Nullable;

/**
 * How a question will be asked.
 *
 * @param chosen the user's options, with those that the thread carries over
 * @param options those, and the default model where they name none
 * @param parent the run that the question follows up
 * @param notes what the reader must be told of this plan
 */
public record Plan(
    Backend backend, Options chosen, Options options, @Nullable Run parent, List<String> notes) {
  /** The mode that the question runs in, which its model can decide. */
  public Mode mode() {
    return backend.modeOf(options);
  }

  Plan withNote(String note) {
    return new Plan(
        backend, chosen, options, parent, Stream.concat(notes.stream(), Stream.of(note)).toList());
  }
}
