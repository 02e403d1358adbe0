package lib.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import lib.api.ApiBackend;
import lib.api.ApiOptions;
import lib.client.Backends;
import lib.client.Client;
import lib.client.Job;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Run;
import lib.core.Text;
import lib.host.Host;
import lib.host.Shutdown;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/**
 * What a command is handed: the host, the program that it is part of, and the backends on demand.
 */
public final class Context implements AutoCloseable {
  private static final Duration CLEAN_UP = Duration.ofSeconds(6);

  private final Host host;
  private final Program program;
  private final CountDownLatch reported = new CountDownLatch(1);
  private @Nullable List<Backend> subscriptions;
  private List<CommandTree> path = List.of();

  Context(Host host, Program program) {
    this.host = host;
    this.program = program;
  }

  public Host host() {
    return host;
  }

  public Program program() {
    return program;
  }

  public Settings settings() {
    return new Settings(host.home());
  }

  /** From the program down to the command that is running. */
  public List<CommandTree> path() {
    return path;
  }

  void enter(List<CommandTree> commands) {
    path = commands;
  }

  /** The words that call the running command, such as {@code pplx research get}. */
  public String commandName() {
    return path.stream().map(CommandTree::name).collect(Collectors.joining(" "));
  }

  /** A client with every backend that this command may use. They are closed when it ends. */
  public synchronized Client client(Run.Origin origin, ApiOptions options) {
    if (subscriptions == null) {
      subscriptions = program.subscriptions().apply(this);
    }
    List<Backend> backends = new ArrayList<>(subscriptions);
    if (!Backends.UI.equals(tie())) {
      backends.add(new ApiBackend(host, options));
    }
    return new Client(host, backends, origin);
  }

  /**
   * The backend that {@code --backend} names, or that this command is tied to; null for the
   * default.
   */
  public @Nullable String backend(@Nullable String flag) {
    if (!Backend.API.equals(tie())) {
      return flag;
    }
    if (flag != null && !flag.strip().equalsIgnoreCase(Backend.API)) {
      throw Failure.usage(
          "This command always uses the API.",
          "Leave out --backend, or use pplx --backend " + flag + ".");
    }
    return Backend.API;
  }

  private @Nullable String tie() {
    String tie = null;
    for (CommandTree menu : path) {
      tie = menu.backend() != null ? menu.backend() : tie;
    }
    return tie;
  }

  /**
   * Waits for the job. Ctrl-C ends its run upstream if {@code cancels}; any other signal, such as a
   * closed terminal's, leaves the run to be collected.
   */
  public Answer await(Job job, boolean cancels) {
    try (var _ =
        Shutdown.onExit(() -> {
          if (cancels && Shutdown.byKeyboard()) {
            job.cancel();
          } else {
            job.detach();
          }
          awaitReport();
        })) {
      return job.await();
    }
  }

  /** Holds the exit back until the command has said what became of its run. */
  private void awaitReport() {
    try {
      var _ = reported.await(CLEAN_UP.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Prints a line on stdout. */
  public void print(String line) {
    host.out().print(Text.printable(line) + "\n");
  }

  @Override
  public void close() {
    host.out().flush();
    reported.countDown();
    closeBackends();
  }

  /** For a signal too, when a flush could wait for ever on a pipe that nobody reads. */
  synchronized void closeBackends() {
    if (subscriptions != null) {
      subscriptions.forEach(Backend::close);
    }
  }
}
