package lib.web;

import java.time.Duration;

/**
 * How long the backend waits.
 *
 * @param page for a page to load, or to react
 * @param silence on an open stream, before it also looks for the run elsewhere
 * @param contact for any sign of a run whose stream was cut; two look-ups may still follow
 * @param retry before the second look for such a run; later pauses double
 * @param idle before it closes a browser that nobody uses
 */
public record Patience(
    Duration page, Duration silence, Duration contact, Duration retry, Duration idle) {
  public static final Patience STANDARD =
      new Patience(
          Duration.ofSeconds(20),
          Duration.ofSeconds(30),
          Duration.ofSeconds(35),
          Duration.ofSeconds(1),
          Duration.ofMinutes(5));
}
