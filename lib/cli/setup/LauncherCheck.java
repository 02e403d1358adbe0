package lib.cli.setup;

import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import lib.core.Check;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Host;
import lib.host.Invocation;
import lib.host.Subprocess;
import lib.install.Jvm;
import lib.install.Launcher;
import lib.install.Launchers;

/** Checks that the launcher starts, uses its cache, holds this code and is first on the PATH. */
final class LauncherCheck {
  private static final String NAME = "launcher";
  private static final String INSTALL = "Run: pplx install";

  private LauncherCheck() {}

  static Check of(Host host) {
    Optional<Launcher> launcher = Launchers.find(host, Setup.MAIN_CLASS, Setup.NAME);
    return launcher.isEmpty()
        ? new Check(
            NAME, Check.Standing.UNTESTED, "None is installed, so starts are slow.", INSTALL)
        : Check.of(NAME, () -> probe(host, launcher.get()));
  }

  private static String probe(Host host, Launcher launcher) {
    String again =
        INSTALL
            + " --dir "
            + Invocation.quoted(String.valueOf(launcher.file().getParent()))
            + " --name "
            + launcher.name();
    Subprocess plain = start(host, launcher, "");
    if (plain.exitCode() != 0) {
      throw Failure.setup(
          launcher.file() + " does not start: " + Text.brief(plain.err(), 200), again);
    }
    if (!launcher.runs(Jvm.classPath())) {
      throw Failure.setup(launcher.file() + " holds another version of pplx than this.", again);
    }
    if (!Files.exists(launcher.cache())
        || start(host, launcher, "-XX:AOTMode=on").exitCode() != 0) {
      throw Failure.setup(
          launcher.file() + " starts slowly: its cache is missing, or Java has changed.", again);
    }
    Optional<Failure> hidden = Launchers.hidden(host, launcher);
    if (hidden.isPresent()) {
      throw hidden.get();
    }
    return launcher.file().toString();
  }

  private static Subprocess start(Host host, Launcher launcher, String javaOption) {
    ProcessBuilder builder = Subprocess.builder(host, launcher.command("version"));
    if (!javaOption.isEmpty()) {
      builder.environment().put("JDK_JAVA_OPTIONS", javaOption);
    }
    return Subprocess.run(builder, Duration.ofSeconds(30));
  }
}
