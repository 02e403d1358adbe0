package lib.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import lib.core.Failure;

/** A finished run of another program. Arguments go to it as they are: there is no shell. */
public record Subprocess(int exitCode, String out, String err) {
  /** The program of this name on the host's PATH. */
  public static Optional<Path> find(Host host, String name) {
    for (String folder :
        Objects.requireNonNullElse(host.env("PATH"), "").split(File.pathSeparator, -1)) {
      for (String ending : Host.isWindows() ? List.of(".exe", ".cmd", ".bat") : List.of("")) {
        File program = new File(folder, name + ending);
        // A relative entry would run whatever the current folder holds.
        if (program.isAbsolute() && program.isFile() && program.canExecute()) {
          return Optional.of(program.toPath());
        }
      }
    }
    return Optional.empty();
  }

  /** The user's own JBang, on the PATH or where it installs itself. */
  public static Optional<Path> findJbang(Host host) {
    Path usual = host.userHome().resolve(".jbang/bin/jbang" + (Host.isWindows() ? ".cmd" : ""));
    return find(host, "jbang").or(() -> Optional.of(usual).filter(Files::isExecutable));
  }

  /** A builder with the host's folder and environment, less the API key. */
  public static ProcessBuilder builder(Host host, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(host.directory().toFile());
    builder.environment().clear();
    builder.environment().putAll(host.environment());
    builder.environment().remove(ApiKey.VARIABLE);
    return builder;
  }

  public static Subprocess run(Host host, Duration limit, List<String> command) {
    return run(builder(host, command), limit);
  }

  /** Runs it with no input, and kills it at the limit. */
  public static Subprocess run(ProcessBuilder builder, Duration limit) {
    String name = builder.command().getFirst();
    Process process = null;
    try {
      process = builder.start();
      process.getOutputStream().close();
      Future<String> out = drain(process.getInputStream());
      Future<String> err = drain(process.getErrorStream());
      if (!process.waitFor(limit)) {
        throw new TimeoutException();
      }
      return new Subprocess(
          process.exitValue(), out.get(5, TimeUnit.SECONDS), err.get(5, TimeUnit.SECONDS));
    } catch (IOException | ExecutionException e) {
      throw Failure.setup(
              "Cannot run " + name + ": " + e.getMessage(), "Check that it is installed.")
          .causedBy(e);
    } catch (TimeoutException e) {
      throw Failure.network(name + " did not finish in " + limit.toSeconds() + " s.", "Try again.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    } finally {
      if (process != null && process.isAlive()) {
        process.destroyForcibly();
      }
    }
  }

  private static Future<String> drain(InputStream stream) {
    return Threads.start(() -> {
      try (stream) {
        return new String(stream.readAllBytes(), UTF_8);
      }
    });
  }
}
