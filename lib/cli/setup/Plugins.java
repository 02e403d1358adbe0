package lib.cli.setup;

import java.util.List;
import java.util.Optional;
import lib.cli.PluginFolder;
import lib.host.Host;

/** Runs {@code PPLX_HOME/plugins/NAME.java} through JBang. */
final class Plugins {
  private Plugins() {}

  /** The plugin's exit code; empty if the first word names none. */
  static Optional<Integer> run(Host host, List<String> arguments) {
    return PluginFolder.script(host, arguments.getFirst())
        .map(script ->
            Jbang.run(
                host,
                List.of("--quiet", script.toString()),
                arguments.subList(1, arguments.size())));
  }
}
