package lib.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Shutdown;
import lib.host.Subprocess;

/** Runs {@code PPLX_HOME/plugins/NAME.java} through JBang. */
final class Plugins {
  private static final Duration TO_LEAVE = Duration.ofSeconds(5);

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
    try {
      List<String> command = new ArrayList<>(jbang(host));
      command.addAll(List.of("run", "--quiet", script.toString()));
      arguments.stream().skip(1).map(Plugins::literal).forEach(command::add);
      ProcessBuilder builder = Subprocess.builder(host, command).inheritIO();
      // A plugin is the user's own script, and needs the key as any other does.
      builder.environment().putAll(host.environment());
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      Process plugin = builder.start();
      try (var _ = Shutdown.onExit(() -> end(plugin))) {
        return Optional.of(plugin.onExit().join().exitValue());
      }
    } catch (IOException e) {
      throw Failure.setup(
          "Cannot run the plugin " + script + ": " + Disk.reason(e),
          "Install JBang: https://www.jbang.dev");
    }
  }

  private static boolean fitsInName(int c) {
    return Character.isLetterOrDigit(c) || c == '-' || c == '_';
  }

  /** JBang would put a file's words in place of {@code @file}, and download {@code %{url}}. */
  private static String literal(String argument) {
    return argument.replaceFirst("^@", "@@").replaceAll("^%+https?://|%+\\{[a-z]+:[^}]+}", "%$0");
  }

  /** The user's JBang, else our wrapper, which travels in the jar so that no clone is needed. */
  private static List<String> jbang(Host host) throws IOException {
    Optional<Path> own = Subprocess.findJbang(host);
    if (own.isPresent()) {
      return List.of(own.get().toString());
    }
    try (InputStream wrapper = Plugins.class.getResourceAsStream("jbang")) {
      return List.of(
          Subprocess.find(host, "bash").orElseThrow(() -> new IOException("no JBang")).toString(),
          "-c",
          new String(Objects.requireNonNull(wrapper).readAllBytes(), UTF_8),
          "jbang");
    }
  }

  /** Ctrl-C has reached the plugin already; any other signal came to us alone. */
  private static void end(Process plugin) {
    if (!Shutdown.byKeyboard()) {
      plugin.destroy();
    }
    plugin.onExit().completeOnTimeout(plugin, TO_LEAVE.toSeconds(), TimeUnit.SECONDS).join();
  }
}
