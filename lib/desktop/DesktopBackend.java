package lib.desktop;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Check;
import lib.core.Choice;
import lib.core.Conversation;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Reason;
import lib.core.Sources;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;
import lib.host.Json;
import lib.host.Threads;
import lib.mac.Caffeinate;
import lib.mac.Clipboard;
import lib.mac.MacOs;
import org.jspecify.annotations.Nullable;

/** Asks through the Perplexity app for macOS, on the subscription that it is signed in to. */
public final class DesktopBackend implements Backend {
  /** A question waits its turn for as long as that takes. */
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private final Supplier<MacOs> machine;
  private final boolean onMac;
  private final Patience patience;
  private @Nullable MacOs mac;

  /** Finding it means listing every process, so it is kept for as long as it lives. */
  private volatile @Nullable Running running;

  private record Running(App app, ProcessHandle process) {}

  public DesktopBackend(Host host) {
    machine = () -> MacOs.local(host, "The desktop backend");
    onMac = Host.isMac();
    patience = Patience.USUAL;
  }

  public DesktopBackend(MacOs mac, Patience patience) {
    machine = () -> mac;
    onMac = true;
    this.patience = patience;
  }

  private synchronized MacOs mac() {
    if (mac == null) {
      mac = machine.get();
    }
    return mac;
  }

  @Override
  public String name() {
    return DESKTOP;
  }

  @Override
  public boolean isSetUp() {
    return onMac && App.find(mac()).isPresent();
  }

  @Override
  public Set<Feature> features() {
    return Set.of(Feature.SOURCES);
  }

  /** Those of the current app. What the installed one lacks is refused when it is asked for. */
  @Override
  public Set<Mode> modes() {
    return EnumSet.of(Mode.SEARCH, Mode.RESEARCH, Mode.COUNCIL, Mode.LEARN);
  }

  @Override
  public String describe(Question question) {
    return Json.pretty(
        Json.object(
            "backend", DESKTOP,
            "app", App.require(mac()).id(),
            "thread", question.conversation() == null ? "new" : question.conversation().last().id(),
            "mode", question.mode(),
            "model", question.model(),
            "sources", question.sources().isEmpty() ? null : question.sources(),
            "question", question.text()));
  }

  @Override
  public Answer ask(Question question, Events events, StopSignal stop) {
    App app = App.require(mac());
    Conversation thread = question.conversation();
    Ticket earlier = thread == null ? null : ticket(app, thread.last());
    Ticket ticket = Ticket.of(app, question, earlier);
    return answer(app, ticket, events, stop, flow -> flow.ask(question, ticket, earlier));
  }

  @Override
  public Answer collect(Handle handle, Events events, StopSignal stop) {
    App app = App.require(mac());
    Ticket ticket = ticket(app, handle);
    return answer(app, ticket, events, stop, flow -> flow.collect(ticket));
  }

  private static Ticket ticket(App app, Handle handle) {
    Ticket ticket = new Ticket(handle);
    if (!ticket.get(Ticket.Key.APP).equals(app.id())) {
      throw Failure.setup(
          "The run " + Text.brief(handle.id(), 60) + " was not made with this Perplexity app.",
          "Look for it in the app's history, or ask a new question.");
    }
    return ticket;
  }

  private Answer answer(
      App app, Ticket ticket, Events events, StopSignal stop, Function<Flow, Copied> work) {
    return visit(
        app,
        events,
        stop,
        NO_LIMIT,
        (visit, flow) -> {
          try {
            return answer(work.apply(flow), ticket, visit);
          } catch (RuntimeException | Error thrown) {
            Failure failure = withFate(Failure.of(thrown), visit, flow);
            visit.tidyUp();
            throw failure;
          }
        });
  }

  private static Answer answer(Copied copied, Ticket ticket, Visit visit) {
    visit.tidyUp();
    Sources.Cited cited = copied.cited();
    visit.notes.addAll(cited.notes());
    if (cited.citations().isEmpty()) {
      visit.notes.add("The answer came with no sources.");
    }
    return new Answer(
        cited.text(),
        cited.citations(),
        ticket.mode(),
        ticket.get(Ticket.Key.MODEL),
        DESKTOP,
        ticket.id(),
        null,
        List.copyOf(visit.notes),
        List.of(),
        cited.reasoning());
  }

  /** Once sent, a question can be collected later, unless the app has shown that it is over. */
  private static Failure withFate(Failure failure, Visit visit, Flow flow) {
    if (!visit.isUnderWay()) {
      return failure.withFate(Failure.Fate.UNSPENT);
    }
    if (failure.kind() == Failure.Kind.INTERRUPTED
        && visit.stop.endsRun()
        && visit.window.despiteStop(flow::cancel)) {
      return failure.spent(null);
    }
    return failure.fate() == Failure.Fate.UNSPENT || failure.reason() == Reason.BUG
        ? failure.withFate(Failure.Fate.RUNNING)
        : failure;
  }

  /** Does the work with the window to itself, starting the app if need be. */
  private <T> T visit(
      App app,
      Events events,
      StopSignal stop,
      Duration queueLimit,
      BiFunction<Visit, Flow, T> work) {
    MacOs os = mac();
    Labels labels = new Labels(app, os.host());
    return onPlatformThread(
        stop,
        () -> {
          os.requireGrant();
          try (WindowLock lock =
              WindowLock.take(os.host(), events, stop, os.host().ticker().in(queueLimit))) {
            Clipboard.recover(os.frameworks(), Overlap::same);
            os.requireUnlocked();
            Window window = new Window(os, app, labels, patience, launch(app, events, stop), stop);
            window.reveal();
            Visit visit = new Visit(os, app, labels, patience, window, lock, events, stop);
            return work.apply(
                visit, app.isLegacy() ? new LegacyFlow(visit) : new CurrentFlow(visit));
          }
        });
  }

  /** A native call can block for seconds, and would pin the carrier of a virtual thread. */
  private static <T> T onPlatformThread(StopSignal stop, Callable<T> work) {
    Future<T> task = Threads.start(work);
    try {
      return Threads.await(task);
    } catch (Failure failure) {
      if (!Thread.interrupted()) {
        throw failure;
      }
    }
    // Leaving at an interruption would abandon the window with a menu open or a setting changed.
    stop.detach();
    try {
      return Threads.await(task);
    } finally {
      Thread.currentThread().interrupt();
    }
  }

  private ProcessHandle launch(App app, Events events, StopSignal stop) {
    Running known = running;
    if (known != null && known.app().equals(app) && known.process().isAlive()) {
      return known.process();
    }
    Optional<ProcessHandle> process = app.bundle().process();
    if (process.isEmpty()) {
      events.progress("Starting the Perplexity app");
      app.bundle().open(mac());
      Deadline started = mac().host().ticker().in(patience.launch());
      while (process.isEmpty()) {
        if (started.passed()) {
          throw Failure.setup("The Perplexity app did not start.", "Open it once yourself.");
        }
        started.pause(Duration.ofMillis(50), stop);
        process = app.bundle().process();
      }
    }
    running = new Running(app, process.get());
    return process.get();
  }

  @Override
  public Map<String, String> status() {
    return new Inspection(mac(), patience).status();
  }

  @Override
  public Map<String, String> quota() {
    return onMac
        ? App.find(mac()).map(app -> new Preferences(mac(), app).quota()).orElse(Map.of())
        : Map.of();
  }

  @Override
  public List<Choice> models() {
    // The question ahead in the queue may be research, and an MCP client would give up first.
    Duration limit = patience.launch().multipliedBy(3).dividedBy(2);
    return visit(
        App.require(mac()), Events.NONE, new StopSignal(), limit, (_, flow) -> flow.models());
  }

  @Override
  public List<Choice> sources() {
    String remark = App.require(mac()).isLegacy() ? "" : "if the app shows a menu of sources";
    return Stream.of("Web", "Academic", "Finance", "Social")
        .map(label -> new Choice(label.toLowerCase(Locale.ROOT), label, remark))
        .toList();
  }

  @Override
  public List<Check> diagnose() {
    return onMac
        ? new Inspection(mac(), patience).diagnose()
        : List.of(Check.untested("desktop app", "needs macOS"));
  }

  @Override
  public Optional<String> unattendedWarning() {
    try {
      return isSetUp() && !new Caffeinate(mac()).isRunning()
          ? Optional.of(
              "caffeinate is not running, so the desktop backend stops when the Mac sleeps or"
                  + " locks. For an unattended Mac, run: pplx caffeinate setup")
          : Optional.empty();
    } catch (Failure failure) {
      return Optional.of("Cannot tell whether caffeinate is running. " + failure.getMessage());
    }
  }
}
