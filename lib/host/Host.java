package lib.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import lib.core.Failure;
import lib.core.Text;
import lib.core.Ticker;
import org.jspecify.annotations.Nullable;

/**
 * What a process can see of its surroundings, handed in so that a test can stand in for it.
 *
 * @param out UTF-8 in any locale; needs a flush
 * @param directory where relative paths start
 * @param ticker the clock that time limits run on
 */
public record Host(
    Map<String, String> environment,
    InputStream in,
    PrintStream out,
    PrintStream err,
    Terminal terminal,
    Path directory,
    Ticker ticker) {
  public static final String VERSION = "2.0.0";

  public Host(
      Map<String, String> environment,
      InputStream in,
      PrintStream out,
      PrintStream err,
      Terminal terminal,
      Path directory) {
    this(environment, in, out, err, terminal, directory, Ticker.SYSTEM);
  }

  public static Host system() {
    // Windows spells PATH as Path.
    Map<String, String> environment =
        isWindows() ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new HashMap<>();
    environment.putAll(System.getenv());
    return new Host(
        environment,
        System.in,
        new PrintStream(
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false, UTF_8),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        new SystemTerminal(),
        Path.of("").toAbsolutePath());
  }

  /** The variable without the space around it, or null when it is unset or blank. */
  public @Nullable String env(String name) {
    String value = environment.get(name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  public Path userHome() {
    return Path.of(Objects.requireNonNullElse(env("HOME"), System.getProperty("user.home")));
  }

  /** Where all our state lives. It may not exist yet: {@link Disk} makes folders as it writes. */
  public Path home() {
    String named = env("PPLX_HOME");
    return named == null ? userHome().resolve(".pplx") : path(named);
  }

  /** A path that a user typed, or put in a config where no shell expands {@code ~}. */
  public Path path(String typed) {
    try {
      return typed.startsWith("~/")
          ? userHome().resolve(typed.substring(2))
          : directory.resolve(typed);
    } catch (InvalidPathException e) {
      throw Failure.usage(
          "\"" + Text.brief(typed, 80) + "\" is not a usable path.", e.getReason() + ".");
    }
  }

  /** Whether this stream may move the cursor. */
  public boolean isScreen(Terminal.Stream stream) {
    return !"dumb".equals(env("TERM")) && terminal.isAttached(stream);
  }

  public boolean hasColour(Terminal.Stream stream) {
    return env("NO_COLOR") == null && isScreen(stream);
  }

  /** Whether a person can be asked something. */
  public boolean isInteractive() {
    return terminal.isAttached(Terminal.Stream.IN) && terminal.isAttached(Terminal.Stream.ERR);
  }

  /** Asks a yes-or-no question at the terminal. No terminal means no. */
  public boolean confirm(String question) {
    if (!isInteractive()) {
      return false;
    }
    out.flush();
    err.print(Text.printable(question) + " [y/N] ");
    err.flush();
    StringBuilder reply = new StringBuilder();
    try {
      for (int c = in.read(); c >= 0 && c != '\n'; c = in.read()) {
        reply.append((char) c);
      }
    } catch (IOException e) {
      return false;
    }
    return reply.toString().strip().matches("(?i)y|yes");
  }

  public static boolean isMac() {
    return System.getProperty("os.name").startsWith("Mac");
  }

  public static boolean isWindows() {
    return System.getProperty("os.name").startsWith("Windows");
  }
}
