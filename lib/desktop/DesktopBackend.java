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
import lib.desktop.RunFingerprint.Recorded;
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
  private final AppTimeouts timeouts;
  private @Nullable MacOs mac;

  /** The app's process, remembered because finding it means listing every process. */
  private volatile @Nullable AppProcess running;

  private record AppProcess(PerplexityApp app, ProcessHandle process) {}

  public DesktopBackend(Host host) {
    machine = () -> MacOs.local(host, "The desktop backend");
    onMac = Host.isMac();
    timeouts = AppTimeouts.USUAL;
  }

  public DesktopBackend(MacOs mac, AppTimeouts timeouts) {
    machine = () -> mac;
    onMac = true;
    this.timeouts = timeouts;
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
    return onMac && PerplexityApp.find(mac()).isPresent();
  }

  @Override
  public Set<Feature> features() {
    return Set.of(Feature.SOURCES);
  }

  /** The current app's modes. The legacy app refuses those it lacks when a question is asked. */
  @Override
  public Set<Mode> modes() {
    return EnumSet.of(Mode.SEARCH, Mode.RESEARCH, Mode.COUNCIL, Mode.LEARN);
  }

  @Override
  public String describe(Question question) {
    return Json.pretty(
        Json.object(
            "backend", DESKTOP,
            "app", PerplexityApp.require(mac()).id(),
            "thread", question.conversation() == null ? "new" : question.conversation().last().id(),
            "mode", question.mode(),
            "model", question.model(),
            "sources", question.sources().isEmpty() ? null : question.sources(),
            "question", question.text()));
  }

  @Override
  public Answer ask(Question question, Events events, StopSignal stop) {
    PerplexityApp app = PerplexityApp.require(mac());
    Conversation thread = question.conversation();
    RunFingerprint earlier = thread == null ? null : fingerprint(app, thread.last());
    RunFingerprint fingerprint = RunFingerprint.of(app, question, earlier);
    return answer(
        app, fingerprint, events, stop, driver -> driver.ask(question, fingerprint, earlier));
  }

  @Override
  public Answer collect(Handle handle, Events events, StopSignal stop) {
    PerplexityApp app = PerplexityApp.require(mac());
    RunFingerprint fingerprint = fingerprint(app, handle);
    return answer(app, fingerprint, events, stop, driver -> driver.collect(fingerprint));
  }

  private static RunFingerprint fingerprint(PerplexityApp app, Handle handle) {
    RunFingerprint fingerprint = new RunFingerprint(handle);
    if (!fingerprint.get(Recorded.APP).equals(app.id())) {
      throw Failure.setup(
          "The run " + Text.brief(handle.id(), 60) + " was not made with this Perplexity app.",
          "Look for it in the app's history, or ask a new question.");
    }
    return fingerprint;
  }

  private Answer answer(
      PerplexityApp app,
      RunFingerprint fingerprint,
      Events events,
      StopSignal stop,
      Function<AppDriver, ClipboardAnswer> work) {
    return inSession(
        app,
        events,
        stop,
        NO_LIMIT,
        (session, driver) -> {
          try {
            return answer(work.apply(driver), fingerprint, session);
          } catch (RuntimeException | Error thrown) {
            Failure failure = withFate(Failure.of(thrown), session, driver);
            session.tidyUp();
            throw failure;
          }
        });
  }

  private static Answer answer(
      ClipboardAnswer copied, RunFingerprint fingerprint, AppSession session) {
    session.tidyUp();
    Sources.Cited cited = copied.cited();
    session.notes.addAll(cited.notes());
    if (cited.citations().isEmpty()) {
      session.notes.add("The answer came with no sources.");
    }
    return new Answer(
        cited.text(),
        cited.citations(),
        fingerprint.mode(),
        fingerprint.get(Recorded.MODEL),
        DESKTOP,
        fingerprint.id(),
        null,
        List.copyOf(session.notes),
        List.of(),
        cited.reasoning());
  }

  /** Once sent, a question can be collected later, unless the app has shown that it is over. */
  private static Failure withFate(Failure failure, AppSession session, AppDriver driver) {
    if (!session.isUnderWay()) {
      return failure.withFate(Failure.Fate.UNSPENT);
    }
    if (failure.kind() == Failure.Kind.INTERRUPTED
        && session.stop.endsRun()
        && session.window.despiteStop(driver::cancel)) {
      return failure.spent(null);
    }
    return failure.fate() == Failure.Fate.UNSPENT || failure.reason() == Reason.BUG
        ? failure.withFate(Failure.Fate.RUNNING)
        : failure;
  }

  /** Does the work with the window to itself, starting the app if need be. */
  private <T> T inSession(
      PerplexityApp app,
      Events events,
      StopSignal stop,
      Duration queueLimit,
      BiFunction<AppSession, AppDriver, T> work) {
    MacOs os = mac();
    Labels labels = new Labels(app, os.host());
    return onPlatformThread(
        stop,
        () -> {
          os.requireGrant();
          try (WindowLock lock =
              WindowLock.take(os.host(), events, stop, os.host().ticker().in(queueLimit))) {
            Clipboard.recover(os.frameworks(), TextOverlap::same);
            os.requireUnlocked();
            AppWindow window =
                new AppWindow(os, app, labels, timeouts, launch(app, events, stop), stop);
            window.reveal();
            AppSession session =
                new AppSession(os, app, labels, timeouts, window, lock, events, stop);
            return work.apply(
                session, app.isLegacy() ? new LegacyDriver(session) : new CurrentDriver(session));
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

  private ProcessHandle launch(PerplexityApp app, Events events, StopSignal stop) {
    AppProcess known = running;
    if (known != null && known.app().equals(app) && known.process().isAlive()) {
      return known.process();
    }
    Optional<ProcessHandle> process = app.bundle().process();
    if (process.isEmpty()) {
      events.progress("Starting the Perplexity app");
      app.bundle().open(mac());
      Deadline started = mac().host().ticker().in(timeouts.launch());
      while (process.isEmpty()) {
        if (started.passed()) {
          throw Failure.setup("The Perplexity app did not start.", "Open it once yourself.");
        }
        started.pause(Duration.ofMillis(50), stop);
        process = app.bundle().process();
      }
    }
    running = new AppProcess(app, process.get());
    return process.get();
  }

  @Override
  public Map<String, String> status() {
    return new AppStatus(mac(), timeouts).status();
  }

  @Override
  public Map<String, String> quota() {
    return onMac
        ? PerplexityApp.find(mac())
            .map(app -> new AppPreferences(mac(), app).quota())
            .orElse(Map.of())
        : Map.of();
  }

  @Override
  public List<Choice> models() {
    // The question ahead in the queue may be research, and an MCP client would give up first.
    Duration limit = timeouts.launch().multipliedBy(3).dividedBy(2);
    return inSession(
        PerplexityApp.require(mac()),
        Events.NONE,
        new StopSignal(),
        limit,
        (_, driver) -> driver.models());
  }

  @Override
  public List<Choice> sources() {
    String remark =
        PerplexityApp.require(mac()).isLegacy() ? "" : "if the app shows a menu of sources";
    return Stream.of("Web", "Academic", "Finance", "Social")
        .map(label -> new Choice(label.toLowerCase(Locale.ROOT), label, remark))
        .toList();
  }

  @Override
  public List<Check> diagnose() {
    return onMac
        ? new AppStatus(mac(), timeouts).diagnose()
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
