package lib.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import lib.api.ApiOptions;
import lib.client.Backends;
import lib.client.Client;
import lib.client.Job;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Run;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;
import lib.host.Shutdown;
import lib.render.Messages;
import lib.store.History;
import lib.store.Runs;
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
  private final List<Client> clients = new CopyOnWriteArrayList<>();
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

  /** The saved runs, with a note on stderr for each damaged file that is met. */
  public History history() {
    return new History(new Runs(host.home()), damage -> Messages.note(host, damage.getMessage()));
  }

  /** The run that the user means by an id, by the start of one, or by {@code last}. */
  public String runId(String typed) {
    return history().resolve(typed);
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
  public Client client(Run.Origin origin, ApiOptions options) {
    return open(origin, subscriptions(), Backends.UI.equals(tie()) ? null : options);
  }

  /** A client that knows no other backend, so that no setting can send its questions elsewhere. */
  public Client apiClient(Run.Origin origin, ApiOptions options) {
    return open(origin, List.of(), options);
  }

  /** The backends other than the API, which all of this command's clients share. */
  public synchronized List<Backend> subscriptions() {
    if (subscriptions == null) {
      subscriptions = program.subscriptions().apply(this);
    }
    return subscriptions;
  }

  private Client open(Run.Origin origin, List<Backend> others, @Nullable ApiOptions api) {
    Client client = Client.open(host, origin, others, api);
    clients.add(client);
    return client;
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
    try (var _ = holdExit(cancels ? job::cancel : () -> {})) {
      return job.await();
    }
  }

  /**
   * While the registration is open, a signal detaches every job of this command at once, and the
   * process then waits a few seconds for the command to say what became of them and to end.
   *
   * @param onCtrlC runs first, and only if the signal came from the keyboard
   */
  public StopSignal.Registration holdExit(Runnable onCtrlC) {
    return Shutdown.onExit(() -> {
      if (Shutdown.byKeyboard()) {
        onCtrlC.run();
      }
      clients.forEach(Client::detachAll);
      awaitReport();
    });
  }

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
