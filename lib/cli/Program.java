package lib.cli;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import lib.core.Backend;
import org.jspecify.annotations.Nullable;

/**
 * What one script offers.
 *
 * @param subscriptions makes the backends other than the API
 * @param plugins gets the arguments when their first word is no command, and gives an exit code if
 *     it ran something; null for a program without plugins
 */
public record Program(
    CommandTree menu,
    Function<Context, List<Backend>> subscriptions,
    @Nullable BiFunction<Context, List<String>, Optional<Integer>> plugins) {
  public Program(CommandTree menu, Function<Context, List<Backend>> subscriptions) {
    this(menu, subscriptions, null);
  }

  public Program(CommandTree menu) {
    this(menu, _ -> List.of());
  }

  boolean hasPlugins() {
    return plugins != null;
  }
}
