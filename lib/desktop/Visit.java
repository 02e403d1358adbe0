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
import lib.core.Mode;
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
  private Clipboard.Outcome lastLoan = Clipboard.Outcome.KEPT;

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

  AnswerEnd watchForEnd(Mode mode) {
    return new AnswerEnd(mac.host().ticker(), patience, mode);
  }

  /** What the button copies, which should resemble the shown text. Empty if nothing. */
  Copied copy(String shown, Function<Screen, Optional<Element>> button) {
    Clipboard.Loan loan =
        Clipboard.borrow(
            mac.frameworks(),
            patience.step().dividedBy(4),
            shown,
            () ->
                window.despiteStop(
                    () -> window.read(screen -> Window.pressed(button.apply(screen)))));
    lastLoan = loan.outcome();
    if (lastLoan == Clipboard.Outcome.LOST) {
      notes.add("What was on the clipboard could not be put back.");
    }
    return Copied.parse(loan.text());
  }

  /** Whether the last copy was left out in order to protect what the clipboard holds. */
  boolean sparedClipboard() {
    return lastLoan == Clipboard.Outcome.PASSWORD || lastLoan == Clipboard.Outcome.UNREADABLE;
  }

  /** An answer that could not be copied, with a note that says why and what it lacks. */
  Copied offScreen(List<String> paragraphs) {
    String why =
        switch (lastLoan) {
          case PASSWORD -> "The clipboard holds a password, which pplx leaves alone";
          case UNREADABLE -> "What is on the clipboard could not be saved";
          case KEPT, LOST -> "The app's Copy button did not give the answer";
        };
    notes.add(
        why
            + ", so the answer was read off the screen: it has no formatting or citation markers,"
            + " and may be incomplete.");
    return new Copied(String.join("\n\n", paragraphs).replace("\uFFFC", "").strip(), List.of());
  }

  /** Registers how to put a setting of the app back as it was found. */
  void afterwards(String setting, BooleanSupplier putBack) {
    undo.putIfAbsent(setting, putBack);
  }

  /** Puts back what was changed, the latest first. A failure here must not cost the answer. */
  void tidyUp() {
    for (Map.Entry<String, BooleanSupplier> step : List.copyOf(undo.entrySet()).reversed()) {
      if (!window.despiteStop(step.getValue())) {
        notes.add("The app's " + step.getKey() + " could not be put back as it was.");
      }
    }
    undo.clear();
  }
}
