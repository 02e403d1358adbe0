package lib.web;

import static lib.web.PlaywrightErrors.browserFailed;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.PlaywrightException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Host;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Drives one browser, on a thread of its own because Playwright allows only one. Callers hand it
 * short steps; between steps it delivers what the tabs report. It ends when the browser does, when
 * it is idle for long, or when it is idle and another process wants the profile. If we die, the
 * driver sees its input close, and ends a browser that it started.
 */
final class BrowserThread {
  private static final Duration TICK = Duration.ofMillis(50);

  /**
   * How long to wait for another step before entering Playwright's event loop. A caller's steps
   * come in quick series, and that loop would notice each of them 10 ms late.
   */
  private static final Duration NEXT_STEP = Duration.ofMillis(2);

  private static final Duration STUCK = Duration.ofSeconds(45);

  /** The latest progress and note of the start, which every waiting caller is told. */
  private static final class StartUp implements Events {
    volatile String activity = "";
    volatile String note = "";

    @Override
    public void progress(String doing) {
      activity = doing;
    }

    @Override
    public void note(String text) {
      note = text;
    }
  }

  private final Host host;
  private final WebTimeouts timeouts;
  private final BlockingQueue<FutureTask<?>> steps = new LinkedBlockingQueue<>();
  private final StopSignal ending = new StopSignal();
  private final StartUp startUp = new StartUp();
  private final Thread thread;
  private volatile @Nullable Deadline stuckAt;
  private volatile @Nullable Failure end;
  private volatile BrowserLaunch.@Nullable Opened opened;
  private volatile boolean wasStuck;
  private int users = 1;
  private Deadline idleAt;

  // Only the browser's thread touches these.
  private final List<Tab> tabs = new ArrayList<>();
  private final Deque<Tab> free = new ArrayDeque<>();

  private BrowserThread(Host host, boolean visible, WebTimeouts timeouts) {
    this.host = host;
    this.timeouts = timeouts;
    idleAt = host.ticker().in(timeouts.idle());
    thread = Thread.ofPlatform().daemon().name("browser").unstarted(() -> live(visible));
  }

  /** Starts in the background, with the caller as its first user. */
  static BrowserThread start(Host host, boolean visible, WebTimeouts timeouts) {
    BrowserThread browser = new BrowserThread(host, visible, timeouts);
    browser.thread.start();
    return browser;
  }

  /** Keeps it open until {@link #leave}. False if it is too late. */
  synchronized boolean enter() {
    users++;
    return !ending.requested();
  }

  synchronized void leave() {
    idleAt = host.ticker().in(timeouts.idle());
    if (--users == 0 && opened == null) {
      ending.detach();
    }
  }

  /** Runs a step on the browser's thread and waits for it. */
  <T> T call(Callable<T> step, Caller caller) {
    FutureTask<T> task =
        new FutureTask<>(() -> {
          try {
            return step.call();
          } catch (PlaywrightException e) {
            throw browserFailed(e);
          }
        });
    steps.add(task);
    try {
      await(task, caller);
      return Threads.await(task);
    } finally {
      task.cancel(false);
    }
  }

  private void await(Future<?> task, Caller caller) {
    String activity = "";
    String note = "";
    while (true) {
      if (opened == null && !activity.equals(startUp.activity)) {
        activity = startUp.activity;
        caller.events.progress(activity);
      }
      if (opened == null && !note.equals(startUp.note)) {
        note = startUp.note;
        caller.events.note(note);
      }
      if (Threads.endsWithin(task, TICK)) {
        return;
      }
      caller.check();
      checkAlive();
    }
  }

  /** Runs a step after those before it, for nobody to wait on. */
  void post(Runnable step) {
    steps.add(new FutureTask<>(step, true));
  }

  /** Throws why the browser has ended, if it has. */
  void checkAlive() {
    Deadline limit = stuckAt;
    if (limit != null && limit.passed()) {
      stuckAt = null;
      wasStuck = true;
      finish(browserFailed("it stopped responding"));
      thread.interrupt();
    }
    Failure reason = end;
    if (reason != null) {
      throw reason;
    }
  }

  /**
   * Why the browser has ended, or null if it still answers. A dying browser first shows as a page
   * that does not load or a request that fails, so every failure is checked against this.
   */
  @Nullable Failure probe(Caller caller) {
    Callable<Boolean> roundTrip =
        () -> {
          try {
            link().context().cookies(Site.base(host));
          } catch (PlaywrightException e) {
            finish(browserFailed(e));
          }
          return isOver(link());
        };
    try {
      if (opened != null && end == null) {
        call(roundTrip, caller);
      }
    } catch (Failure _) {
      // Either the browser has ended meanwhile, or the caller's wait has.
    }
    return end;
  }

  /** Whether it was another process's browser that ended, which is no sign of trouble here. */
  boolean holderHasGone() {
    return end != null && !wasStuck && opened != null && link() instanceof GuestBrowser;
  }

  /** Only once a step has run. */
  BrowserLink link() {
    return Objects.requireNonNull(opened).link();
  }

  /** Only once a step has run. */
  Workspace workspace() {
    return Objects.requireNonNull(opened).workspace();
  }

  /** A free tab, by preference one that shows this place. For the browser's thread. */
  Tab take(String place) {
    free.removeIf(Tab::isGone);
    tabs.removeIf(Tab::isGone);
    Tab tab = free.stream().filter(t -> t.shows(place)).findFirst().orElse(free.peekFirst());
    if (tab == null) {
      tab = new Tab(link(), Site.base(host));
      tabs.add(tab);
    }
    free.remove(tab);
    return tab;
  }

  /** For the browser's thread. */
  void putBack(Tab tab) {
    free.addLast(tab);
  }

  /** Ends it in good order if that is quick, so that the newest cookies are saved. */
  void close() {
    finish(Failure.interrupted());
    Duration limit = Duration.ofMillis(1500);
    if (opened != null && link().hasBusyGuests()) {
      limit = limit.plus(HeldBrowser.HAND_OVER);
    }
    try {
      if (!thread.join(limit)) {
        thread.interrupt();
        thread.join(Duration.ofMillis(500));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void finish(Failure reason) {
    ending.detach();
    if (end == null) {
      end = reason;
    }
  }

  private void live(boolean visible) {
    Caller starting = new Caller(host.ticker(), startUp, ending);
    try (BrowserLaunch launch = new BrowserLaunch(host, visible, starting)) {
      serve(launch.open());
    } catch (PlaywrightException e) {
      finish(browserFailed(e));
    } catch (RuntimeException | Error e) {
      finish(Failure.of(e).withFate(Failure.Fate.UNSPENT));
    } finally {
      finish(browserFailed("it was closed"));
    }
  }

  private void serve(BrowserLaunch.Opened started) {
    BrowserContext context = started.link().context();
    context.setDefaultTimeout((double) timeouts.page().toMillis());
    // With no listener, Playwright would dismiss the dialogs of tabs that are not ours.
    context.onDialog(dialog -> tabs.forEach(tab -> tab.answer(dialog)));
    // Playwright reports the closing only once, and may do so in the middle of any step.
    context.onClose(_ -> finish(browserFailed("it was closed")));
    opened = started;
    try {
      while (!isOver(started.link())) {
        stuckAt = host.ticker().in(STUCK);
        started.link().tend(isBusy());
        FutureTask<?> step = steps.poll(NEXT_STEP.toNanos(), TimeUnit.NANOSECONDS);
        if (step != null) {
          step.run();
        }
        stuckAt = null;
        Deadline tick = host.ticker().in(TICK);
        if (step == null) {
          context.waitForCondition(
              () -> !steps.isEmpty() || tick.passed(),
              new BrowserContext.WaitForConditionOptions().setTimeout(0));
        }
      }
    } catch (PlaywrightException | InterruptedException e) {
      finish(browserFailed(e));
    } finally {
      Thread.interrupted();
    }
  }

  private synchronized boolean isBusy() {
    return users > 0;
  }

  private synchronized boolean isOver(BrowserLink link) {
    if (link.isOrphaned()) {
      finish(browserFailed("the pplx that ran it has ended"));
    } else if (users > 0 || link.hasBusyGuests()) {
      idleAt = host.ticker().in(timeouts.idle());
    } else if (idleAt.passed() || link.isWanted()) {
      ending.detach();
    }
    return ending.requested();
  }
}
