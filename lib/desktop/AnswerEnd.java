package lib.desktop;

import java.time.Duration;
import java.util.List;
import lib.core.Deadline;
import lib.core.Mode;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.desktop.BusyControl.Sign;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an answer is whole, for both apps. The text alone cannot tell: it may pause for
 * seconds after any sentence, and the tree may show less than Copy gives. So an answer is whole
 * when two copies are equal and the tree has kept still between them. The copies are half a second
 * apart if a busy control came and went, and several seconds apart otherwise.
 */
final class AnswerEnd {
  private final Ticker ticker;
  private final AppTimeouts timeouts;
  private final Mode mode;
  private Object tree = List.of();
  private Sign sign = Sign.NONE;
  private boolean doubted;
  private long changedAt;
  private @Nullable ClipboardAnswer lastCopy;
  private long copiedAt;

  AnswerEnd(Ticker ticker, AppTimeouts timeouts, Mode mode) {
    this.ticker = ticker;
    this.timeouts = timeouts;
    this.mode = mode;
    restart();
  }

  /** Starts to measure anew how long the window has kept still. */
  void restart() {
    changedAt = ticker.nanos();
  }

  /** Takes in one look, and says whether it differs from the one before. */
  boolean saw(Object treeNow, Sign signNow) {
    if (treeNow.equals(tree) && signNow == sign) {
      return false;
    }
    // A control that comes back after it has gone does not mark the end.
    doubted |= sign == Sign.GONE && signNow != Sign.GONE;
    tree = treeNow;
    sign = signNow;
    restart();
    // After the control has gone, the copy is kept: it tells a tree that is catching up from an
    // answer that is still growing.
    if (!trustsControl()) {
      lastCopy = null;
    }
    return true;
  }

  boolean isBusy() {
    return sign == Sign.BUSY;
  }

  /** Whether the short wait applies. */
  boolean trustsControl() {
    return sign == Sign.GONE && !doubted;
  }

  /** From now on only the long wait will do, whatever the busy control did. */
  void doubt() {
    doubted = true;
  }

  boolean isStillFor(Duration duration) {
    return after(changedAt, duration).passed();
  }

  /**
   * Whether it is time for a copy. Callers ask before a look as well as after it, because the time
   * that the look itself takes does not show that the text kept still.
   */
  boolean isCopyDue() {
    return !isBusy() && nextCopy().passed();
  }

  private Deadline nextCopy() {
    if (lastCopy == null) {
      return after(changedAt, trustsControl() ? Duration.ZERO : timeouts.settle());
    }
    return after(copiedAt - changedAt > 0 ? copiedAt : changedAt, gap());
  }

  private Duration gap() {
    if (trustsControl()) {
      return timeouts.settle();
    }
    return timeouts.still(mode).multipliedBy(sign == Sign.PERHAPS_BUSY ? 3 : 1);
  }

  /** Takes in a copy that was due, and says whether it equals the one before. */
  boolean confirms(ClipboardAnswer copy) {
    boolean equal = copy.equals(lastCopy);
    if (!equal && lastCopy != null) {
      doubt();
    }
    lastCopy = copy;
    copiedAt = ticker.nanos();
    return equal;
  }

  /** Waits for the next look: briefly while the answer changes, and longer through a silence. */
  void pause(StopSignal stop) {
    Duration poll = timeouts.step().dividedBy(isStillFor(timeouts.step().dividedBy(4)) ? 10 : 50);
    Deadline copy = nextCopy();
    if (copy.passed()) {
      ticker.pause(poll, stop);
    } else {
      copy.pause(poll, stop);
    }
  }

  /** Throws once nothing has changed for longer than an answer can take. */
  void checkSilence() {
    // A stop button stays through minutes of research that show no text.
    Duration limit = timeouts.silence(isBusy() ? Mode.RESEARCH : mode);
    if (isStillFor(limit)) {
      throw AppFailures.silent(limit);
    }
  }

  private Deadline after(long moment, Duration duration) {
    return new Deadline(ticker, moment + duration.toNanos());
  }
}
