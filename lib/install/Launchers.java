package lib.install;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Invocation;
import lib.host.Json;
import lib.host.Subprocess;

/** Where launchers go, and how the installed one is found again. */
public final class Launchers {
  private Launchers() {}

  public static Path defaultFolder(Host host) {
    return host.userHome().resolve(".local").resolve("bin");
  }

  /** The file that a launcher of this name has in this folder. */
  public static Path file(Path folder, String name) {
    if (!name.matches("[A-Za-z0-9][\\w.-]{0,63}")) {
      throw Failure.usage(
          "\"" + Text.brief(name, 60) + "\" cannot be a command's name.",
          "Use letters, digits, dots and dashes, and give the folder with --dir.");
    }
    return folder.toAbsolutePath().normalize().resolve(Host.isWindows() ? name + ".cmd" : name);
  }

  /** This program's launcher: the running one, the last installed, or one in a usual place. */
  public static Optional<Launcher> find(Host host, String mainClass, String usualName) {
    return Stream.of(
            System.getProperty(Invocation.LAUNCHER, ""),
            remembered(host, mainClass),
            file(defaultFolder(host), usualName).toString(),
            Subprocess.find(host, usualName).map(Path::toString).orElse(""))
        .filter(path -> !path.isEmpty())
        .flatMap(path -> behind(host.path(path)).stream())
        .filter(launcher -> launcher.mainClass().equals(mainClass))
        .findFirst();
  }

  /** Why typing its name would not start this launcher, and what to do about it. */
  public static Optional<Failure> hidden(Host host, Launcher launcher) {
    String name = launcher.name();
    Path folder = Objects.requireNonNull(launcher.file().getParent());
    String fix =
        Host.isWindows()
            ? "Put " + folder + " first in your PATH."
            : "Add this to your shell's profile: export PATH="
                + Invocation.quoted(folder.toString())
                + ":\"$PATH\"";
    Optional<Path> first = Subprocess.find(host, name);
    if (first.isEmpty()) {
      return Optional.of(Failure.setup(folder + " is not on your PATH.", fix));
    }
    return real(first.get()).equals(real(launcher.file()))
        ? Optional.empty()
        : Optional.of(
            Failure.setup(
                "Another " + name + " comes first on your PATH: " + first.get() + ".", fix));
  }

  /** Notes where it is, for a later run through JBang. The launcher works without this note. */
  static void remember(Host host, Launcher launcher) {
    try {
      Disk.write(
          note(host, launcher.mainClass()),
          Json.bytes(Json.object("version", 1, "file", launcher.file().toString())));
    } catch (IOException e) {
      return;
    }
  }

  private static String remembered(Host host, String mainClass) {
    try {
      return Json.parseOrAbsent(Files.readAllBytes(note(host, mainClass))).get("file").text();
    } catch (IOException e) {
      return "";
    }
  }

  private static Path note(Host host, String mainClass) {
    return host.home().resolve("launchers").resolve(mainClass + ".json");
  }

  private static Optional<Launcher> behind(Path path) {
    return Launcher.at(Files.isSymbolicLink(path) ? real(path) : path.normalize());
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path;
    }
  }
}
