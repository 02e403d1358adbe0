package lib.desktop;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import lib.core.Deadline;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.mac.Element;
import lib.mac.MacOs;
import lib.mac.TreeSnapshot;
import org.jspecify.annotations.Nullable;

/** The running app's window. No element is kept between looks, so none can go stale. */
final class AppWindow {

  private static final int LEAST_LOOKS = 3;

  private final MacOs mac;
  private final PerplexityApp app;
  private final Labels labels;
  private final AppTimeouts timeouts;
  private final ProcessHandle process;
  private final Set<ScreenContents.SearchScope> scope =
      EnumSet.noneOf(ScreenContents.SearchScope.class);
  private StopSignal stop;
  private boolean tidying;

  /** Why a look showed nothing. */
  private enum BlankReason {
    NO_WINDOW,
    NO_DISPLAY,
    NO_REPLY,
    REDRAWN
  }

  private @Nullable BlankReason blank;

  AppWindow(
      MacOs mac,
      PerplexityApp app,
      Labels labels,
      AppTimeouts timeouts,
      ProcessHandle process,
      StopSignal stop) {
    this.mac = mac;
    this.app = app;
    this.labels = labels;
    this.timeouts = timeouts;
    this.process = process;
    this.stop = stop;
  }

  /** Brings the window back if it was closed, and waits for it if the app is starting. */
  void reveal() {
    try (TreeSnapshot snapshot = new TreeSnapshot(mac, pid())) {
      if (main(snapshot).isPresent()) {
        return;
      }
    }
    app.bundle().open(mac);
    require();
  }

  /** Waits for a window, or says why there is none. */
  void require() {
    await(Duration.ZERO, _ -> Optional.of(true));
  }

  int pid() {
    return (int) process.pid();
  }

  /**
   * Runs a step of tidying up, which a request to stop must not cut short. Returns false if the
   * step fails, and waits only briefly for a window that has gone.
   */
  boolean despiteStop(BooleanSupplier step) {
    StopSignal usual = stop;
    boolean nested = tidying;
    stop = new StopSignal();
    tidying = true;
    try {
      return step.getAsBoolean();
    } catch (RuntimeException e) {
      return false;
    } finally {
      stop = usual;
      tidying = nested;
    }
  }

  void lookHarder() {
    scope.add(ScreenContents.SearchScope.THOROUGH);
  }

  /** Stops skipping the sidebar if the thread turns out to be in it. True the first time. */
  boolean widen(ScreenContents screen) {
    return screen.hidesThread() && scope.add(ScreenContents.SearchScope.SIDEBAR);
  }

  /** One look. Empty if there was no window, or it changed or hung while it was being read. */
  <T> Optional<T> glance(Function<ScreenContents, Optional<T>> probe) {
    try (TreeSnapshot snapshot = new TreeSnapshot(mac, pid())) {
      Optional<ScreenContents> screen =
          main(snapshot).map(w -> new ScreenContents(w, app, labels, scope));
      if (screen.isPresent() && snapshot.isWhole()) {
        blank = null;
        return probe.apply(screen.get());
      }
      boolean loops =
          screen.isEmpty() && snapshot.application().children().stream().anyMatch(Element::isCycle);
      if (snapshot.isWhole()) {
        blank = loops ? BlankReason.NO_DISPLAY : BlankReason.NO_WINDOW;
      } else {
        blank = snapshot.isSilent() ? BlankReason.NO_REPLY : BlankReason.REDRAWN;
      }
      return Optional.empty();
    }
  }

  /** Input-method pop-ups are dialogs and can come first, as can a settings window. */
  private static Optional<Element> main(TreeSnapshot snapshot) {
    List<Element> windows =
        snapshot.windows().stream().filter(w -> w.is("AXWindow") && !w.is("AXDialog")).toList();
    return windows.stream()
        .filter(w -> windows.size() == 1 || w.last(e -> e.is(ScreenContents.TEXT_AREA)).isPresent())
        .findFirst()
        .or(() -> windows.stream().findFirst());
  }

  /** Looks until the probe finds something; empty at the limit. Throws if it cannot see at all. */
  <T> Optional<T> await(Duration limit, Function<ScreenContents, Optional<T>> probe) {
    Ticker ticker = mac.host().ticker();
    Deadline end = ticker.in(limit);
    Deadline quickLooks = ticker.in(timeouts.step().dividedBy(2));
    long lastSeenAt = ticker.nanos();
    int looks = 0;
    while (true) {
      stop.check();
      Optional<T> found = glance(probe);
      if (found.isPresent()) {
        return found;
      }
      if (blank != null) {
        // While an answer streams in, the window may be redrawn during every look.
        Duration bearable = blank == BlankReason.REDRAWN ? timeouts.silence() : timeouts.launch();
        long blindLimit = (tidying ? timeouts.step() : bearable).toNanos();
        explain(blank, new Deadline(ticker, lastSeenAt + blindLimit).passed());
        ticker.pause(timeouts.step().dividedBy(blank == BlankReason.REDRAWN ? 100 : 10), stop);
        continue;
      }
      lastSeenAt = ticker.nanos();
      if (quickLooks.passed()) {
        lookHarder();
      }
      // On a busy machine the limit can pass within one look.
      if (++looks >= LEAST_LOOKS && end.passed()) {
        return Optional.empty();
      }
      ticker.pause(timeouts.step().dividedBy(100), stop);
    }
  }

  private void explain(BlankReason why, boolean overdue) {
    if (!process.isAlive()) {
      throw Failure.setup("The Perplexity app has quit.", "Try again, and pplx starts it.");
    }
    if (why != BlankReason.REDRAWN) {
      mac.requireUnlocked();
    }
    if (overdue) {
      throw switch (why) {
        case NO_REPLY -> Failure.network("The Perplexity app is not responding.", "Restart it.");
        case REDRAWN -> AppFailures.layout("it never keeps still for long enough to be read");
        case NO_WINDOW ->
            Failure.setup(
                "The Perplexity app has no window open.",
                "Open one. A Mac with no display needs a virtual one.");
        case NO_DISPLAY ->
            Failure.setup(
                "The Mac has no display, so the Perplexity app has no window.",
                "Attach a display, a dummy plug or a virtual display.");
      };
    }
  }

  /** Applies the reader to the window, retrying until it can be read completely. */
  <T> T read(Function<ScreenContents, T> reader) {
    return await(Duration.ZERO, screen -> Optional.of(reader.apply(screen))).orElseThrow();
  }

  boolean until(Predicate<ScreenContents> condition) {
    return until(timeouts.step(), condition);
  }

  boolean until(Duration limit, Predicate<ScreenContents> condition) {
    return await(limit, s -> condition.test(s) ? Optional.of(true) : Optional.empty()).isPresent();
  }

  /** Presses the element once, as soon as it is there. False if it never is. */
  boolean press(Function<ScreenContents, Optional<Element>> finder) {
    return until(screen -> pressed(finder.apply(screen)));
  }

  static boolean pressed(Optional<Element> element) {
    element.ifPresent(Element::press);
    return element.isPresent();
  }

  /** Closes whatever is open over the window, trying each way in turn and checking it. */
  boolean closePopup(
      Predicate<ScreenContents> isOpen, Function<ScreenContents, Optional<Element>> opener) {
    List<Consumer<ScreenContents>> ways =
        List.of(
            screen -> screen.popup().ifPresent(popup -> popup.perform("AXCancel")),
            screen -> {
              // In the current app, Escape can open a launcher that swallows later questions.
              if (app.isLegacy()) {
                mac.frameworks().pressEscape(pid());
              }
            },
            screen ->
                pressed(
                    screen
                        .popup()
                        .flatMap(popup -> popup.first(e -> screen.isButton(e, Label.DISMISS)))
                        .or(() -> opener.apply(screen))));
    for (Consumer<ScreenContents> way : ways) {
      boolean open =
          read(screen -> {
            boolean still = isOpen.test(screen);
            if (still) {
              way.accept(screen);
            }
            return still;
          });
      if (!open || until(timeouts.step().dividedBy(5), isOpen.negate())) {
        return true;
      }
    }
    return until(isOpen.negate());
  }

  boolean closePopup() {
    return closePopup(screen -> screen.popup().isPresent(), _ -> Optional.empty());
  }
}
