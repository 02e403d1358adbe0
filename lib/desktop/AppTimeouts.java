package lib.desktop;

import java.time.Duration;
import lib.core.Mode;

/**
 * How long pplx waits for the app. All but {@code settle} and {@code still} are limits: a wait ends
 * as soon as the screen shows what it is waiting for.
 *
 * @param step for a press or a write to show
 * @param launch for the app's window, and for a sent question to appear in it
 * @param settle how long an answer must stay the same once the app's busy control has gone
 * @param still how long a search's answer must stay the same without that sign
 * @param silence how long a search may show nothing new
 */
public record AppTimeouts(
    Duration step, Duration launch, Duration settle, Duration still, Duration silence) {
  /** The longest pauses reported in an answer are 5.6 s in a search and 8.1 s in research. */
  public static final AppTimeouts USUAL =
      new AppTimeouts(
          Duration.ofSeconds(2),
          Duration.ofSeconds(20),
          Duration.ofMillis(500),
          Duration.ofSeconds(6),
          Duration.ofMinutes(2));

  Duration still(Mode mode) {
    return mode == Mode.SEARCH ? still : still.multipliedBy(5).dividedBy(3);
  }

  Duration silence(Mode mode) {
    return mode == Mode.SEARCH ? silence : silence.multipliedBy(20);
  }
}
