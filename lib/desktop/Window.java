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
import lib.mac.Snapshot;
import org.jspecify.annotations.Nullable;

/** The running app's window. No element is kept between looks, so none can go stale. */
final class Window {

  private static final int LEAST_LOOKS = 3;

  private final MacOs mac;
  private final App app;
  private final Labels labels;
  private final Patience patience;
  private final ProcessHandle process;
  private final Set<Screen.Reach> reach = EnumSet.noneOf(Screen.Reach.class);
  private StopSignal stop;
  private boolean tidying;

  /** Why a look showed nothing. */
  private enum Blank {
    NO_WINDOW,
    NO_DISPLAY,
    NO_REPLY,
    REDRAWN
  }

  private @Nullable Blank blank;

  Window(
      MacOs mac,
      App app,
      Labels labels,
      Patience patience,
      ProcessHandle process,
      StopSignal stop) {
    this.mac = mac;
    this.app = app;
    this.labels = labels;
    this.patience = patience;
    this.process = process;
    this.stop = stop;
  }

  /** Brings the window back if it was closed, and waits for it if the app is starting. */
  void reveal() {
    try (Snapshot snapshot = new Snapshot(mac, pid())) {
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
   * Runs a step of tidying up, which a request to stop must not cut short. False, without the long
   * wait for a window, if there is none to tidy.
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
    reach.add(Screen.Reach.THOROUGH);
  }

  /** Stops skipping the sidebar if the thread turns out to be in it. True the first time. */
  boolean widen(Screen screen) {
    return screen.hidesThread() && reach.add(Screen.Reach.SIDEBAR);
  }

  /** One look. Empty if there was no window, or it changed or hung while it was being read. */
  <T> Optional<T> glance(Function<Screen, Optional<T>> probe) {
    try (Snapshot snapshot = new Snapshot(mac, pid())) {
      Optional<Screen> screen = main(snapshot).map(w -> new Screen(w, app, labels, reach));
      if (screen.isPresent() && snapshot.isWhole()) {
        blank = null;
        return probe.apply(screen.get());
      }
      boolean loops =
          screen.isEmpty() && snapshot.application().children().stream().anyMatch(Element::isCycle);
      if (snapshot.isWhole()) {
        blank = loops ? Blank.NO_DISPLAY : Blank.NO_WINDOW;
      } else {
        blank = snapshot.isSilent() ? Blank.NO_REPLY : Blank.REDRAWN;
      }
      return Optional.empty();
    }
  }

  /** Input-method pop-ups are dialogs and can come first, as can a settings window. */
  private static Optional<Element> main(Snapshot snapshot) {
    List<Element> windows =
        snapshot.windows().stream().filter(w -> w.is("AXWindow") && !w.is("AXDialog")).toList();
    return windows.stream()
        .filter(w -> windows.size() == 1 || w.last(e -> e.is(Screen.TEXT_AREA)).isPresent())
        .findFirst()
        .or(() -> windows.stream().findFirst());
  }

  /** Looks until the probe finds something; empty at the limit. Throws if it cannot see at all. */
  <T> Optional<T> await(Duration limit, Function<Screen, Optional<T>> probe) {
    Ticker ticker = mac.host().ticker();
    Deadline end = ticker.in(limit);
    Deadline quickLooks = ticker.in(patience.step().dividedBy(2));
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
        Duration bearable = blank == Blank.REDRAWN ? patience.silence() : patience.launch();
        long blindLimit = (tidying ? patience.step() : bearable).toNanos();
        explain(blank, new Deadline(ticker, lastSeenAt + blindLimit).passed());
        ticker.pause(patience.step().dividedBy(blank == Blank.REDRAWN ? 100 : 10), stop);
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
      ticker.pause(patience.step().dividedBy(100), stop);
    }
  }

  private void explain(Blank why, boolean overdue) {
    if (!process.isAlive()) {
      throw Failure.setup("The Perplexity app has quit.", "Try again, and pplx starts it.");
    }
    if (why != Blank.REDRAWN) {
      mac.requireUnlocked();
    }
    if (overdue) {
      throw switch (why) {
        case NO_REPLY -> Failure.network("The Perplexity app is not responding.", "Restart it.");
        case REDRAWN -> Trouble.layout("it never keeps still for long enough to be read");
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

  /** What one whole look shows. */
  <T> T read(Function<Screen, T> reader) {
    return await(Duration.ZERO, screen -> Optional.of(reader.apply(screen))).orElseThrow();
  }

  boolean until(Predicate<Screen> condition) {
    return until(patience.step(), condition);
  }

  boolean until(Duration limit, Predicate<Screen> condition) {
    return await(limit, s -> condition.test(s) ? Optional.of(true) : Optional.empty()).isPresent();
  }

  /** Presses the element once, as soon as it is there. False if it never is. */
  boolean press(Function<Screen, Optional<Element>> finder) {
    return until(screen -> pressed(finder.apply(screen)));
  }

  static boolean pressed(Optional<Element> element) {
    element.ifPresent(Element::press);
    return element.isPresent();
  }

  /** Closes whatever is open over the window, trying each way in turn and checking it. */
  boolean closePopup(Predicate<Screen> isOpen, Function<Screen, Optional<Element>> opener) {
    List<Consumer<Screen>> ways =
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
    for (Consumer<Screen> way : ways) {
      boolean open =
          read(screen -> {
            boolean still = isOpen.test(screen);
            if (still) {
              way.accept(screen);
            }
            return still;
          });
      if (!open || until(patience.step().dividedBy(5), isOpen.negate())) {
        return true;
      }
    }
    return until(isOpen.negate());
  }

  boolean closePopup() {
    return closePopup(screen -> screen.popup().isPresent(), _ -> Optional.empty());
  }
}
