package lib.core;

/**
 * What is still to be shown of an answer of which a part was streamed.
 *
 * @param startsOver whether the final text differs from what was shown, so that {@code text} is a
 *     rule and then all of it
 */
public record Remainder(String text, boolean startsOver) {
  /** A difference only in the space around the text is none. */
  public static Remainder of(String shown, String whole) {
    if (whole.startsWith(shown)) {
      return new Remainder(whole.substring(shown.length()), false);
    }
    return whole.strip().startsWith(shown.strip())
        ? new Remainder(whole.strip().substring(shown.strip().length()), false)
        : new Remainder("\n\n---\n\n" + whole.strip(), true);
  }
}
