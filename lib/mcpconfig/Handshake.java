package lib.mcpconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Host;
import lib.host.Subprocess;
import lib.host.Terminal;
import org.jspecify.annotations.Nullable;

/** Starts a server as a client would, and sees that it lists its tools. */
public final class Handshake {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final Duration TO_LEAVE = Duration.ofSeconds(5);

  private Handshake() {}

  /** The host as the server will see it: the root folder, a bare PATH, and the entry's own. */
  public static Host surroundings(Host host, Entry entry) {
    Map<String, String> environment = new HashMap<>();
    if (Host.isWindows()) {
      environment.putAll(host.environment());
      environment.keySet().removeIf(name -> name.matches("(?i)(PERPLEXITY|PPLX)_.*|.*_PROXY"));
    } else {
      environment.put("HOME", host.userHome().toString());
      environment.put("PATH", "/usr/bin:/bin");
    }
    environment.putAll(entry.environment(host));
    Path root = Objects.requireNonNull(host.directory().getRoot());
    return new Host(environment, host.in(), host.out(), host.err(), Terminal.NONE, root);
  }

  /** Returns the names of the tools, or fails with what the server said. */
  public static List<String> prove(Host surroundings, List<String> command) {
    ProcessBuilder builder = Subprocess.builder(surroundings, command);
    builder.environment().putAll(surroundings.environment());
    try {
      Process server = builder.start();
      try {
        return talk(server);
      } finally {
        server.descendants().forEach(ProcessHandle::destroy);
        server.destroyForcibly();
      }
    } catch (IOException e) {
      throw failed(e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
  }

  private static List<String> talk(Process server) throws IOException, InterruptedException {
    Future<byte[]> said = inBackground(server.getErrorStream()::readAllBytes);
    Future<List<String>> tools =
        inBackground(() -> {
          try (OutputStream requests = server.getOutputStream()) {
            return new Session(requests, server.getInputStream()).open();
          }
        });
    try {
      List<String> names = tools.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
      if (names.isEmpty()) {
        throw new IOException("it has no tools");
      }
      server.waitFor(TO_LEAVE);
      return names;
    } catch (TimeoutException e) {
      throw new IOException("it was silent for " + LIMIT.toSeconds() + " s", e);
    } catch (ExecutionException e) {
      throw new IOException(Objects.requireNonNull(e.getCause()).getMessage() + lastWords(said), e);
    }
  }

  private static String lastWords(Future<byte[]> said) throws InterruptedException {
    try {
      String words = new String(said.get(TO_LEAVE.toSeconds(), TimeUnit.SECONDS), UTF_8);
      return words.isBlank() ? "" : ". It said: " + Text.brief(words, 400);
    } catch (ExecutionException | TimeoutException e) {
      return "";
    }
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  private static Failure failed(@Nullable String why) {
    return Failure.setup(
        "The server failed its handshake, so nothing was written: " + why,
        "Check the server's flags, or install again.");
  }
}
