package lib.desktop;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import lib.core.Events;
import lib.core.StopSignal;
import lib.mac.Clipboard;
import lib.mac.Element;
import lib.mac.MacOs;

/** One use of the window: what the parts of a flow share, and what must be put back afterwards. */
final class Visit {
  final MacOs mac;
  final App app;
  final Labels labels;
  final Patience patience;
  final Preferences preferences;
  final Window window;
  final WindowLock lock;
  final Events events;
  final StopSignal stop;
  final Set<String> notes = new LinkedHashSet<>();

  private final Map<String, BooleanSupplier> undo = new LinkedHashMap<>();

  private boolean underWay;

  Visit(
      MacOs mac,
      App app,
      Labels labels,
      Patience patience,
      Window window,
      WindowLock lock,
      Events events,
      StopSignal stop) {
    this.mac = mac;
    this.app = app;
    this.labels = labels;
    this.patience = patience;
    this.window = window;
    this.lock = lock;
    this.events = events;
    this.stop = stop;
    preferences = new Preferences(mac, app);
  }

  /** Called just before the question goes out, so that no kill can leave it unrecorded. */
  void sending(Ticket ticket) {
    lock.setLastRun(ticket.id());
    found(ticket);
  }

  /** The run is on screen, or its ticket has gained something. */
  void found(Ticket ticket) {
    underWay = true;
    events.started(ticket.handle());
  }

  boolean isUnderWay() {
    return underWay;
  }

  /** What the button copies; empty if nothing. */
  String copy(Function<Screen, Optional<Element>> button) {
    Clipboard.Loan loan =
        Clipboard.borrow(
            mac.frameworks(),
            patience.step().dividedBy(4),
            () ->
                window.despiteStop(
                    () -> window.read(screen -> Window.pressed(button.apply(screen)))));
    if (!loan.restored()) {
      notes.add("What was on the clipboard could not be put back.");
    }
    return loan.text();
  }

  /** Registers how to put a setting of the app back as it was found. */
  void afterwards(String setting, BooleanSupplier putBack) {
    undo.putIfAbsent(setting, putBack);
  }

  /** Puts back what was changed, the latest first. Trouble here must not cost the answer. */
  void tidyUp() {
    for (Map.Entry<String, BooleanSupplier> step : List.copyOf(undo.entrySet()).reversed()) {
      if (!window.despiteStop(step.getValue())) {
        notes.add("The app's " + step.getKey() + " could not be put back as it was.");
      }
    }
  }
}
