package lib.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lib.host.Host;

/** The user's own commands: the scripts in {@code PPLX_HOME/plugins}. */
public final class PluginFolder {
  private static final String ENDING = ".java";
  private static final int LONGEST_NAME = 64;

  private PluginFolder() {}

  /** The script of this plugin, if the word names one. */
  public static Optional<Path> script(Host host, String name) {
    boolean isName =
        !name.isEmpty()
            && name.length() <= LONGEST_NAME
            && name.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '-' || c == '_');
    return isName
        ? Optional.of(folder(host).resolve(name + ENDING)).filter(Files::isRegularFile)
        : Optional.empty();
  }

  static List<String> names(Host host) {
    return Stream.of(Objects.requireNonNullElse(folder(host).toFile().list(), new String[0]))
        .filter(file -> file.endsWith(ENDING))
        .map(file -> file.substring(0, file.length() - ENDING.length()))
        .filter(name -> script(host, name).isPresent())
        .sorted()
        .toList();
  }

  private static Path folder(Host host) {
    return host.home().resolve("plugins");
  }
}
