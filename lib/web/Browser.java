package lib.web;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/**
 * One life of the browser, on a thread of its own because Playwright allows only one. Callers hand
 * it short steps; between steps it delivers what the tabs report. It ends when it is idle for long,
 * or idle and wanted by another process. If we die, the driver sees its input close and ends it.
 */
final class Browser {
  private static final Duration TICK = Duration.ofMillis(50);
  private static final Duration STUCK = Duration.ofSeconds(45);
  private static final String LOST = "The browser failed: ";

  private final Host host;
  private final boolean visible;
  private final Patience patience;
  private final Queue<FutureTask<?>> steps = new ConcurrentLinkedQueue<>();
  private final StopSignal ending = new StopSignal();
  private final Thread thread = Thread.ofPlatform().daemon().name("browser").unstarted(this::live);
  private volatile String activity = "";
  private volatile @Nullable Deadline stuckAt;
  private volatile @Nullable Failure end;
  private volatile boolean started;
  private int users = 1;
  private Deadline idleAt = Deadline.now();

  // Only the browser's thread touches these.
  private final List<Tab> tabs = new ArrayList<>();
  private final Deque<Tab> free = new ArrayDeque<>();
  private @Nullable BrowserContext context;

  private Browser(Host host, boolean visible, Patience patience) {
    this.host = host;
    this.visible = visible;
    this.patience = patience;
  }

  /** Starts in the background, with the caller as its first user. */
  static Browser start(Host host, boolean visible, Patience patience) {
    Browser browser = new Browser(host, visible, patience);
    browser.thread.start();
    return browser;
  }

  /** Keeps it open until {@link #leave}. False if it is too late. */
  synchronized boolean enter() {
    users++;
    return !ending.requested();
  }

  synchronized void leave() {
    idleAt = Deadline.in(patience.idle());
    if (--users == 0 && !started) {
      ending.detach();
    }
  }

  /** Runs a step on the browser's thread and waits for it. */
  <T> T call(Callable<T> step, Events events, StopSignal stop) {
    FutureTask<T> task = new FutureTask<>(step);
    steps.add(task);
    String told = "";
    try {
      while (true) {
        String doing = activity;
        if (!started && !doing.equals(told)) {
          told = doing;
          events.progress(doing);
        }
        try {
          return task.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          stop.check();
          checkAlive();
        }
      }
    } catch (ExecutionException e) {
      checkAlive();
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw cause instanceof PlaywrightException ? lost(Launch.reason(cause)) : Failure.of(cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    } finally {
      task.cancel(false);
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
      abandon(lost("it stopped responding"));
    }
    Failure reason = end;
    if (reason != null) {
      throw reason;
    }
  }

  /** A free tab, by preference one that shows this place. For the browser's thread. */
  Tab take(String place) {
    free.removeIf(Tab::isGone);
    tabs.removeIf(Tab::isGone);
    Tab tab = free.stream().filter(t -> t.shows(place)).findFirst().orElse(free.peekFirst());
    if (tab == null) {
      return adopt(Objects.requireNonNull(context).newPage());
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
    try {
      if (!thread.join(Duration.ofMillis(1500))) {
        thread.interrupt();
        thread.join(Duration.ofMillis(500));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  static Failure lost(String why) {
    return Failure.network(LOST + why, "Try again.");
  }

  /** Whether the browser or the tab failed, so that another might do better. */
  static boolean wasLost(Failure failure) {
    return failure.getMessage().startsWith(LOST);
  }

  private void abandon(Failure reason) {
    stuckAt = null;
    finish(reason);
    thread.interrupt();
  }

  private synchronized void finish(Failure reason) {
    ending.detach();
    if (end == null) {
      end = reason;
    }
  }

  private void live() {
    Events progress =
        new Events() {
          @Override
          public void progress(String doing) {
            activity = doing;
          }
        };
    try {
      String address = Chrome.attachTo(host);
      if (address != null) {
        drive(progress, playwright -> Launch.attach(playwright, address), null);
        return;
      }
      Path program = Chrome.find(host);
      try (Turn turn = Turn.take(Profile.of(host), progress, ending)) {
        drive(progress, p -> Launch.start(p, host, program, visible, ending), turn);
      }
    } catch (PlaywrightException e) {
      finish(lost(Launch.reason(e)));
    } catch (RuntimeException | Error e) {
      finish(Failure.of(e).withFate(Failure.Fate.UNSPENT));
    } finally {
      finish(lost("it was closed"));
    }
  }

  /** Without a turn the browser is the user's, and only our tabs are ours to touch. */
  private void drive(
      Events progress, Function<Playwright, BrowserContext> open, @Nullable Turn turn) {
    Driver driver = Driver.install(host, progress, ending);
    ending.check();
    progress.progress("Starting the browser");
    // Closing the driver closes a browser that it started, and waits for it.
    try (Playwright playwright = Launch.driver(driver)) {
      ending.check();
      BrowserContext opened = open.apply(playwright);
      context = opened;
      try {
        opened.setDefaultTimeout((double) patience.page().toMillis());
        // With no listener, Playwright would dismiss the dialogs of the user's own tabs.
        opened.onDialog(dialog -> tabs.forEach(tab -> tab.answer(dialog)));
        if (turn != null && !opened.pages().isEmpty()) {
          free.add(adopt(opened.pages().getFirst()));
        }
        started = true;
        serve(opened, turn);
        if (turn == null) {
          tabs.forEach(Tab::close);
        }
      } catch (PlaywrightException e) {
        finish(lost(Launch.reason(e)));
      } finally {
        Thread.interrupted();
      }
    }
  }

  private void serve(BrowserContext opened, @Nullable Turn turn) {
    BrowserContext.WaitForConditionOptions noLimit =
        new BrowserContext.WaitForConditionOptions().setTimeout(0);
    while (!isOver(turn)) {
      FutureTask<?> step = steps.poll();
      if (step == null) {
        Deadline tick = Deadline.in(TICK);
        opened.waitForCondition(() -> !steps.isEmpty() || tick.passed(), noLimit);
      } else {
        stuckAt = Deadline.in(STUCK);
        step.run();
        stuckAt = null;
      }
    }
  }

  private synchronized boolean isOver(@Nullable Turn turn) {
    if (users == 0 && (idleAt.passed() || (turn != null && turn.isWanted()))) {
      ending.detach();
    }
    return ending.requested();
  }

  private Tab adopt(Page page) {
    Tab tab = new Tab(page, Site.base(host));
    tabs.add(tab);
    if (Chrome.attachTo(host) != null) {
      tab.emulateFocus();
    }
    return tab;
  }
}
