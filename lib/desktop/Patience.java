package lib.desktop;

import java.time.Duration;
import lib.core.Mode;

/**
 * How long the driver waits. All but {@code settle} and {@code doubt} are limits: a wait ends as
 * soon as the screen shows what it is waiting for.
 *
 * @param step for a press or a write to show
 * @param launch for the app's window, and for a sent question to appear in it
 * @param settle how long an answer that looks finished must stay the same
 * @param doubt how long one that may be unfinished must stay the same
 * @param silence how long a search may show nothing new; the slow modes get twenty times this
 */
public record Patience(
    Duration step, Duration launch, Duration settle, Duration doubt, Duration silence) {
  public static final Patience USUAL =
      new Patience(
          Duration.ofSeconds(2),
          Duration.ofSeconds(20),
          Duration.ofMillis(500),
          Duration.ofSeconds(3),
          Duration.ofMinutes(2));

  /** Between looks at an answer: often while it changes, and less so through a long wait. */
  Duration poll(Stopwatch unchanged) {
    return step.dividedBy(unchanged.passed(doubt) ? 10 : 50);
  }

  /** With the looks and the copy that follow, as long as fits in a second from the last word. */
  Duration settleAfterWriting() {
    return settle.multipliedBy(3).dividedBy(2);
  }

  Duration silence(Mode mode) {
    return mode == Mode.SEARCH ? silence : silence.multipliedBy(20);
  }
}
