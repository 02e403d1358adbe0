package lib.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The words with which this user starts pplx: a launcher's name or path, {@code jbang
 * pplx@CATALOG}, or a clone's {@code ./jbang pplx.java}.
 */
public final class Invocation {
  /** The system property in which a launcher names its own file. */
  public static final String LAUNCHER = "pplx.launcher";

  private static final String PPLX = "pplx";

  private record OwnCommands(String name, Predicate<String> hasCommand) {}

  private static volatile OwnCommands own = new OwnCommands(PPLX, _ -> false);

  private Invocation() {}

  /** For a script's {@code main}: what the script calls itself, and the commands that it has. */
  public static void begin(String name, Predicate<String> hasCommand) {
    own = new OwnCommands(name, hasCommand);
  }

  /**
   * A hint of ours, with each command in it spelled so that this user can run it. Hints are written
   * with plain {@code pplx}. Never pass it a message or an answer: see {@link HintCommands}.
   */
  public static String inHint(Host host, String hint) {
    OwnCommands self = own;
    return HintCommands.respell(
        hint,
        self.name(),
        (program, command) ->
            program.equals(self.name()) || self.hasCommand().test(command)
                ? words(host, runningScript(), program)
                : words(host, PPLX, program));
  }

  /** The text as one word of a shell command. */
  public static String quoted(String text) {
    if (text.matches(Host.isWindows() ? "[\\w./\\\\:@+-]+" : "[\\w./:@%+-]+")) {
      return text;
    }
    return Host.isWindows() ? "\"" + text + "\"" : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Which of the six scripts is running. A user's own script counts as {@code pplx}. */
  private static String runningScript() {
    String main = System.getProperty("sun.java.command", "").split(" ", 2)[0];
    return main.matches("app\\.[a-z]+") ? main.substring("app.".length()) : PPLX;
  }

  private static String words(Host host, String script, String otherwise) {
    String launcher = System.getProperty(LAUNCHER);
    if (launcher != null && script.equals(runningScript())) {
      return launcherWords(host, launcher);
    }
    Optional<CodeOrigin> origin = CodeOrigin.ofThisProgram(host);
    if (origin.isEmpty()) {
      return CodeOrigin.isCompiledByJbang() ? jbang(host) + " " + script + ".java" : otherwise;
    }
    if (!origin.get().isClone()) {
      return jbang(host) + " " + quoted(origin.get().script(script));
    }
    Path clone = Path.of(origin.get().place());
    boolean here = isSame(clone, host.directory());
    // Only the wrapper names the clone, and it may be all the JBang that this user has.
    boolean byWrapper =
        !Host.isWindows() && (launcher != null || System.getProperty(CodeOrigin.PROPERTY) != null);
    return (byWrapper ? here ? "./jbang" : quoted(clone.resolve("jbang").toString()) : jbang(host))
        + " "
        + (here ? script + ".java" : quoted(origin.get().script(script)));
  }

  private static String launcherWords(Host host, String launcher) {
    Path file = host.path(launcher).normalize();
    String name = file.getFileName().toString().replaceFirst("\\.cmd$", "");
    return Subprocess.find(host, name).filter(first -> isSame(first, file)).isPresent()
        ? name
        : quoted(file.toString());
  }

  /** JBang's own launcher says where it is, which matters when it is not on the PATH. */
  private static String jbang(Host host) {
    return Subprocess.find(host, "jbang").isPresent()
        ? "jbang"
        : quoted(Objects.requireNonNullElse(host.env("JBANG_LAUNCH_CMD"), "jbang"));
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException gone) {
      return false;
    }
  }
}
