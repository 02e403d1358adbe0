package lib.cli.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lib.cli.PluginFolder;
import lib.host.CodeOrigin;
import lib.host.Host;

/** Runs {@code PPLX_HOME/plugins/NAME.java} through JBang. */
final class Plugins {
  private Plugins() {}

  /** The plugin's exit code; empty if the first word names none. */
  static Optional<Integer> run(Host host, List<String> arguments) {
    return PluginFolder.script(host, arguments.getFirst())
        .map(
            script -> Jbang.run(host, words(host, script), arguments.subList(1, arguments.size())));
  }

  private static List<String> words(Host host, Path script) {
    List<String> words = new ArrayList<>(List.of("--quiet"));
    // With this, the library's hints in a plugin can say how pplx is started.
    CodeOrigin.ofThisProgram(host).ifPresent(origin -> words.add(origin.javaOption()));
    words.add(script.toString());
    return words;
  }
}
