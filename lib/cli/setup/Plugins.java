package lib.cli.setup;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import lib.host.Host;

/** Runs {@code PPLX_HOME/plugins/NAME.java} through JBang. */
final class Plugins {
  private Plugins() {}

  /** The plugin's exit code; empty if the first word names none. */
  static Optional<Integer> run(Host host, List<String> arguments) {
    String name = arguments.getFirst();
    if (name.length() > 64 || !name.chars().allMatch(Plugins::fitsInName)) {
      return Optional.empty();
    }
    Path script = host.home().resolve("plugins").resolve(name + ".java");
    if (name.isEmpty() || !Files.isRegularFile(script)) {
      return Optional.empty();
    }
    return Optional.of(
        Jbang.run(
            host, List.of("--quiet", script.toString()), arguments.subList(1, arguments.size())));
  }

  private static boolean fitsInName(int c) {
    return Character.isLetterOrDigit(c) || c == '-' || c == '_';
  }
}
