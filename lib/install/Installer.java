package lib.install;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Text;
import lib.host.CodeOrigin;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Subprocess;
import org.jspecify.annotations.Nullable;

/** Puts a launcher in place, or takes it away. An old one keeps working until the new is whole. */
public final class Installer {
  private static final String LOCK = "lock";

  /** Makes a launcher's AOT cache, or throws the reason why not. */
  public interface Trainer {
    void train(Launcher launcher) throws IOException;
  }

  /** A working launcher. If training failed, {@code untrained} says why, and it starts slowly. */
  public record Installed(Launcher launcher, @Nullable String untrained) {}

  private Installer() {}

  /** Installs the code on this class path. Its origin, if known, is where updates come from. */
  public static Installed install(
      Host host,
      Path file,
      String mainClass,
      List<Path> classPath,
      @Nullable CodeOrigin origin,
      Trainer trainer) {
    if (file.toString().substring(2).contains(File.pathSeparator)) {
      throw Failure.usage(
          "Java cannot run from a path that holds \"" + File.pathSeparator + "\".",
          "Choose another folder with --dir.");
    }
    Optional<Launcher> old = ours(file, "Choose another name with --name, or a folder with --dir.");
    String jvm = Jvm.command(List.of(), mainClass, Runtime.version().toString()).toString();
    Launcher launcher =
        new Launcher(
            file,
            mainClass,
            AppJar.fingerprint(classPath) + "-" + AppJar.fingerprint(jvm + file + origin));
    try {
      Files.createDirectories(launcher.builds());
      try (FileChannel lock =
              FileChannel.open(
                  launcher.builds().resolve(LOCK),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE);
          var _ = lock.lock()) {
        String untrained = build(launcher, classPath, origin, trainer);
        if (untrained != null) {
          requireStart(host, launcher);
        }
        writeScript(host, launcher);
        prune(launcher, old.orElse(launcher));
        Launchers.remember(host, launcher);
        return new Installed(launcher, untrained);
      }
    } catch (IOException e) {
      throw Failure.setup(
              "Cannot install in " + file.getParent() + ": " + Disk.reason(e) + ".",
              "Choose another folder with --dir.")
          .causedBy(e);
    }
  }

  /** Removes the launcher in this file with its code. False if there is no such file. */
  public static boolean uninstall(Path file) {
    Optional<Launcher> launcher = ours(file, "It was left alone. Name ours with --dir and --name.");
    if (launcher.isEmpty()) {
      return false;
    }
    try {
      Files.delete(file);
    } catch (IOException e) {
      throw Failure.setup(
              "Cannot remove " + file + ": " + Disk.reason(e) + ".", "Check who owns its folder.")
          .causedBy(e);
    }
    remove(launcher.get().builds());
    return true;
  }

  private static Optional<Launcher> ours(Path file, String otherwise) {
    Optional<Launcher> launcher = Launcher.at(file);
    if (launcher.isEmpty() && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw Failure.setup(file + " is another program, not a launcher of ours.", otherwise);
    }
    return launcher;
  }

  private static @Nullable String build(
      Launcher launcher, List<Path> classPath, @Nullable CodeOrigin origin, Trainer trainer)
      throws IOException {
    if (!Files.exists(launcher.jar())) {
      remove(launcher.folder());
      Path draft = Files.createDirectories(launcher.folder()).resolve("draft");
      AppJar.of(classPath).from(origin).write(draft);
      Files.move(draft, launcher.jar(), StandardCopyOption.ATOMIC_MOVE);
    }
    try {
      trainer.train(launcher);
      return null;
    } catch (IOException e) {
      return Disk.reason(e);
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.INTERRUPTED) {
        throw failure;
      }
      return failure.getMessage();
    }
  }

  /** After a failed training, checks that the copied code starts at all. */
  private static void requireStart(Host host, Launcher launcher) {
    Subprocess run =
        Subprocess.run(
            host,
            Duration.ofMinutes(1),
            Jvm.command(List.of(launcher.jar()), launcher.mainClass(), "version"));
    if (run.exitCode() != 0) {
      remove(launcher.folder());
      throw Failure.setup(
          "The copy of pplx does not start, so it was not installed: " + Text.brief(run.err(), 200),
          "Start pplx through JBang, and install from there.");
    }
  }

  private static void writeScript(Host host, Launcher launcher) throws IOException {
    Path java = Jvm.tool("java");
    Path draft = launcher.folder().resolve("draft");
    Files.writeString(
        draft,
        Host.isWindows()
            ? launcher.batchScript(java, host.userHome())
            : launcher.shellScript(java, !Host.isMac()));
    if (!draft.toFile().setExecutable(true, false)) {
      throw new IOException("its files cannot be made executable");
    }
    Files.move(draft, launcher.file(), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Deletes older builds. The previous jar stays, because a running server may still read it. */
  private static void prune(Launcher current, Launcher previous) throws IOException {
    try (Stream<Path> builds = Files.list(current.builds())) {
      for (Path build : builds.filter(Files::isDirectory).toList()) {
        if (!build.equals(current.folder())) {
          remove(build.equals(previous.folder()) ? previous.cache() : build);
        }
      }
    }
  }

  /** Windows keeps the files of a running program. The next install then removes them. */
  private static void remove(Path tree) {
    try {
      Disk.deleteTree(tree);
    } catch (IOException inUse) {
      return;
    }
  }
}
