package lib.desktop;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Watches for a button that shows while the app writes an answer, and goes when it has finished.
 * Its label is either a known one, or is learned: a button that was absent before the question was
 * sent and present while the text grew.
 */
final class BusyControl {
  /** What the buttons say about the answer. */
  enum Sign {
    /** No such button has been seen. */
    NONE,
    /** A button with a known stop label shows. */
    BUSY,
    /** A learned button shows. It may be one that never goes. */
    PERHAPS_BUSY,
    /** The button came and went. */
    GONE
  }

  private final Labels labels;
  private final Set<String> before = new HashSet<>();
  private final Set<String> learned = new HashSet<>();
  private Set<String> shown = Set.of();
  private boolean learns;
  private boolean sawStop;

  BusyControl(Labels labels) {
    this.labels = labels;
  }

  /** Notes the labels of buttons that are there before the question is sent. */
  void ignore(Set<String> buttons) {
    before.addAll(buttons);
    learns = true;
  }

  /** Takes in one look's buttons, and whether the text has grown since the look before. */
  Sign saw(Set<String> buttons, boolean grew) {
    Set<String> previous = shown;
    shown = buttons.stream().filter(label -> !before.contains(label)).collect(Collectors.toSet());
    if (shown.stream().anyMatch(label -> labels.match(Label.STOP, label))) {
      sawStop = true;
      return Sign.BUSY;
    }
    if (sawStop) {
      return Sign.GONE;
    }
    if (learns && grew) {
      // A button that arrives with the last words belongs to the finished answer.
      shown.stream()
          .filter(label -> previous.contains(label) && labels.knownPart(label).isEmpty())
          .forEach(learned::add);
    }
    if (learned.isEmpty()) {
      return Sign.NONE;
    }
    return learned.stream().anyMatch(shown::contains) ? Sign.PERHAPS_BUSY : Sign.GONE;
  }
}
