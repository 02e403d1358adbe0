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

/**
 * One use of the window: what the parts of a driver share, and what must be put back afterwards.
 */
final class AppSession {
  final MacOs mac;
  final PerplexityApp app;
  final Labels labels;
  final AppTimeouts timeouts;
  final AppPreferences preferences;
  final AppWindow window;
  final WindowLock lock;
  final Events events;
  final StopSignal stop;
  final Set<String> notes = new LinkedHashSet<>();

  private final Map<String, BooleanSupplier> undo = new LinkedHashMap<>();

  private boolean underWay;
  private Clipboard.ContentFate lastLoan = Clipboard.ContentFate.KEPT;

  AppSession(
      MacOs mac,
      PerplexityApp app,
      Labels labels,
      AppTimeouts timeouts,
      AppWindow window,
      WindowLock lock,
      Events events,
      StopSignal stop) {
    this.mac = mac;
    this.app = app;
    this.labels = labels;
    this.timeouts = timeouts;
    this.window = window;
    this.lock = lock;
    this.events = events;
    this.stop = stop;
    preferences = new AppPreferences(mac, app);
  }

  /** Called just before the question goes out, so that no kill can leave it unrecorded. */
  void sending(RunFingerprint fingerprint) {
    lock.setLastRun(fingerprint.id());
    found(fingerprint);
  }

  /** Has the run saved, now that it is on screen or its fingerprint has gained a fact. */
  void found(RunFingerprint fingerprint) {
    underWay = true;
    events.started(fingerprint.handle());
  }

  boolean isUnderWay() {
    return underWay;
  }

  AnswerEnd watchForEnd(Mode mode) {
    return new AnswerEnd(mac.host().ticker(), timeouts, mode);
  }

  /** What the button copies, which should resemble the shown text. Empty if nothing. */
  ClipboardAnswer copy(String shown, Function<ScreenContents, Optional<Element>> button) {
    Clipboard.Loan loan =
        Clipboard.borrow(
            mac.frameworks(),
            timeouts.step().dividedBy(4),
            shown,
            () ->
                window.despiteStop(
                    () -> window.read(screen -> AppWindow.pressed(button.apply(screen)))));
    lastLoan = loan.outcome();
    if (lastLoan == Clipboard.ContentFate.LOST) {
      notes.add("What was on the clipboard could not be put back.");
    }
    return ClipboardAnswer.parse(loan.text());
  }

  /** Whether the last copy was left out in order to protect what the clipboard holds. */
  boolean sparedClipboard() {
    return lastLoan == Clipboard.ContentFate.PASSWORD
        || lastLoan == Clipboard.ContentFate.UNREADABLE;
  }

  /** An answer that could not be copied, with a note that says why and what it lacks. */
  ClipboardAnswer offScreen(List<String> paragraphs) {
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
    return new ClipboardAnswer(
        String.join("\n\n", paragraphs).replace("\uFFFC", "").strip(), List.of());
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
