package lib.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Shutdown;
import lib.host.Subprocess;
import lib.host.Threads;
import lib.render.Messages;

/** Runs a script through the user's JBang, or else through our wrapper, which the jar carries. */
final class Jbang {
  private static final Duration TO_LEAVE = Duration.ofSeconds(5);
  private static final Pattern VERSION = Pattern.compile("(?m)^0\\.(\\d{1,4})\\.");

  /** From this minor version on, JBang leaves an argument that starts with {@code @} alone. */
  private static final int LEAVES_AT_ALONE = 139;

  private Jbang() {}

  /**
   * Gives the script this terminal and the whole environment, and returns its exit code.
   *
   * @param script JBang's own options, then the script's file or alias
   * @param arguments reach the script as they are
   */
  static int run(Host host, List<String> script, List<String> arguments) {
    Optional<Path> own = Subprocess.findJbang(host);
    // Without "run", the wrapper keeps the arguments away from JBang.
    List<String> words = new ArrayList<>(own.isPresent() ? List.of("run") : List.of());
    words.addAll(script);
    words.addAll(own.isPresent() ? escaped(host, own.get(), arguments) : arguments);
    return call(host, words, Redirect.INHERIT).exitCode();
  }

  /** Has JBang download an alias anew, and gives its jar; empty if JBang reported a failure. */
  static Optional<Path> fetch(Host host, String alias) {
    Subprocess said = call(host, List.of("info", "classpath", "--fresh", alias), Redirect.PIPE);
    return said.exitCode() == 0
        ? Optional.of(Path.of(said.out().strip().split(File.pathSeparator, 2)[0]))
        : Optional.empty();
  }

  /** JBang keeps stdin and stderr, on which it may ask whether to trust a host. */
  private static Subprocess call(Host host, List<String> words, Redirect output) {
    try {
      Optional<Path> own = Subprocess.findJbang(host);
      List<String> command =
          new ArrayList<>(own.isPresent() ? List.of(own.get().toString()) : wrapper(host));
      command.addAll(words);
      Process process = builder(host, command).inheritIO().redirectOutput(output).start();
      try (var _ = Shutdown.onExit(() -> end(process))) {
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Subprocess(process.onExit().join().exitValue(), printed, "");
      }
    } catch (IOException e) {
      throw Failure.setup(
              "Cannot run JBang: " + Disk.reason(e) + ".", "Install it: https://www.jbang.dev")
          .causedBy(e);
    }
  }

  private static List<String> wrapper(Host host) throws IOException {
    try (InputStream wrapper = Jbang.class.getResourceAsStream("jbang")) {
      return List.of(
          Subprocess.find(host, "bash")
              .orElseThrow(() -> new IOException("it is not on the PATH"))
              .toString(),
          "-c",
          new String(Objects.requireNonNull(wrapper).readAllBytes(), UTF_8),
          "jbang");
    }
  }

  /** JBang would download {@code %{url}}, and may put a file's words in place of {@code @file}. */
  private static List<String> escaped(Host host, Path jbang, List<String> arguments) {
    if (arguments.stream().anyMatch(word -> word.matches("|%%https?://.+"))) {
      Messages.note(
          host, "JBang may drop an empty argument, and change one that starts with %%http.");
    }
    boolean expandsAt =
        arguments.stream().anyMatch(word -> word.startsWith("@")) && expandsAt(host, jbang);
    return arguments.stream()
        .map(word -> expandsAt ? word.replaceFirst("^@(?=.)", "@@") : word)
        .map(word -> word.replaceAll("^%https?://.+$|%{1,2}\\{[a-z]+:[^}]+}", "%$0"))
        .toList();
  }

  private static boolean expandsAt(Host host, Path jbang) {
    ProcessBuilder ask = builder(host, List.of(jbang.toString(), "--version"));
    Subprocess said = Subprocess.run(ask, Duration.ofMinutes(1));
    Matcher version = VERSION.matcher(said.out() + "\n" + said.err());
    return version.find() && Integer.parseInt(version.group(1)) < LEAVES_AT_ALONE;
  }

  private static ProcessBuilder builder(Host host, List<String> command) {
    ProcessBuilder builder = Subprocess.builder(host, command);
    // A plugin is the user's own script, and needs the key as any other does.
    builder.environment().putAll(host.environment());
    // JBang would download a JDK rather than look for the one that we run on.
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  /** Ctrl-C has reached the script already; any other signal came to us alone. */
  private static void end(Process process) {
    if (!Shutdown.byKeyboard()) {
      process.destroy();
    }
    var _ = Threads.endsWithin(process.onExit(), TO_LEAVE);
  }
}
