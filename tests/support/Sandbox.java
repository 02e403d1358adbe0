package tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import lib.cli.Cli;
import lib.cli.Program;
import lib.cli.all.Programs;
import lib.core.Ticker;
import lib.host.Host;
import lib.host.Terminal;

/** A temporary home and a bare environment, in which pplx runs in this JVM or as a real process. */
public final class Sandbox {
  /** Nothing listens on this port, so a test that forgets its stand-in reaches nothing. */
  private static final String NOWHERE = "http://127.0.0.1:1";

  public final Path root;
  public final Map<String, String> env = new ConcurrentHashMap<>();
  public final List<String> jvmOptions = new ArrayList<>();
  public Terminal terminal = Terminal.NONE;
  public Ticker ticker = Ticker.SYSTEM;
  public Program program = Programs.pplx();

  public Sandbox(Path root) {
    // No variable hides an installed app, and a test that names no backend would ask it.
    assumeTrue(
        !Host.isMac() || !new lib.desktop.DesktopBackend(Host.system()).isSetUp(),
        "the real Perplexity app is installed, and a test could spend its quota");
    this.root = root;
    env.put("HOME", root.toString());
    env.put("PPLX_HOME", root.resolve("state").toString());
    env.put("PATH", System.getenv("PATH"));
    env.put("LANG", "C.UTF-8");
    env.put("PERPLEXITY_BASE_URL", NOWHERE);
    env.put("PPLX_WEB_URL", NOWHERE);
  }

  public Path home() {
    return Path.of(env.get("PPLX_HOME"));
  }

  /** A host with no input, whose output is dropped. */
  public Host host() {
    return host(
        InputStream.nullInputStream(),
        OutputStream.nullOutputStream(),
        OutputStream.nullOutputStream());
  }

  public Host host(InputStream in, OutputStream out, OutputStream err) {
    return new Host(
        Map.copyOf(env),
        in,
        new PrintStream(out, false, UTF_8),
        new PrintStream(err, true, UTF_8),
        terminal,
        root,
        ticker);
  }

  /** Runs a command line in this JVM. */
  public Result run(String... arguments) {
    return pipe("", arguments);
  }

  public Result pipe(String stdin, String... arguments) {
    return pipe(new ByteArrayInputStream(stdin.getBytes(UTF_8)), arguments);
  }

  public Result pipe(InputStream stdin, String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int exitCode = Cli.run(program, host(stdin, out, err), List.of(arguments));
    return new Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The words that start a script, such as {@code pplx} or {@code mcp}, as a real process. */
  public List<String> command(String script, String... arguments) {
    var command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(
        List.of(
            "-Xlog:disable",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "--enable-native-access=ALL-UNNAMED"));
    command.addAll(SharedClasses.options());
    command.addAll(jvmOptions);
    command.addAll(
        List.of(
            "-Duser.home=" + root, "-cp", System.getProperty("java.class.path"), "app." + script));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Runs the command with just this sandbox's environment. */
  public ProcessBuilder builder(List<String> command) {
    var builder = new ProcessBuilder(command).directory(root.toFile());
    builder.environment().clear();
    builder.environment().putAll(env);
    return builder;
  }

  /** Starts {@code pplx} as a real process, with no input. */
  public Child start(String... arguments) {
    return new Child(process(arguments).redirectInput(new java.io.File("/dev/null")));
  }

  /** As {@link #start}, with stdin an open pipe that stays silent until the test writes to it. */
  public Child startWithInput(String... arguments) {
    return new Child(process(arguments));
  }

  private ProcessBuilder process(String... arguments) {
    var command = command("pplx", arguments);
    // Under a shell's & every child ignores Ctrl-C, which would hang the tests that send it.
    if (ignoresInterrupts()) {
      command.addAll(0, List.of("env", "--default-signal=INT"));
    }
    return builder(command);
  }

  private static boolean ignoresInterrupts() {
    try (var lines = Files.lines(Path.of("/proc/self/status"))) {
      return lines.anyMatch(line -> line.matches("SigIgn:.*[2367abef]"));
    } catch (IOException notLinux) {
      return false;
    }
  }

  public Path write(String name, String content) {
    try {
      var file = root.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every file under PPLX_HOME, one after the other, to search for what must not be there. */
  public String stored() throws IOException {
    var all = new StringBuilder();
    try (var files = Files.walk(home())) {
      for (var file : files.filter(Files::isRegularFile).toList()) {
        all.append(new String(Files.readAllBytes(file), UTF_8));
      }
    }
    return all.toString();
  }
}
