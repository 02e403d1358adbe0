package lib.web;

import java.time.Duration;

/**
 * How long the backend waits.
 *
 * @param page for a page to load, or to react
 * @param botCheck for a bot check to pass by itself
 * @param person after that, for someone to pass it in a visible browser
 * @param silence on an open stream, before it also looks for the run elsewhere
 * @param contact for any sign of a run whose stream was cut; two look-ups may still follow
 * @param retry before the second look for such a run; later pauses double
 * @param idle before it closes a browser that nobody uses
 */
public record WebTimeouts(
    Duration page,
    Duration botCheck,
    Duration person,
    Duration silence,
    Duration contact,
    Duration retry,
    Duration idle) {
  public static final WebTimeouts STANDARD =
      new WebTimeouts(
          Duration.ofSeconds(20),
          Duration.ofSeconds(15),
          Duration.ofMinutes(2),
          Duration.ofSeconds(30),
          Duration.ofSeconds(35),
          Duration.ofSeconds(1),
          Duration.ofMinutes(5));
}
