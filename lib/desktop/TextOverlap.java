package lib.desktop;

import java.util.regex.Pattern;
import lib.core.Text;

/** Compares copied Markdown with the same text as it is drawn, by its letters and digits alone. */
final class TextOverlap {
  private static final Pattern MARKUP =
      Pattern.compile("\\[\\d{1,4}]|]\\(https?://[^\\s)]{0,2000}\\)");
  private static final int PIECE = 12;
  private static final int SAMPLES = 100;

  private TextOverlap() {}

  static String letters(String text) {
    StringBuilder letters = new StringBuilder();
    MARKUP
        .matcher(text)
        .replaceAll("")
        .codePoints()
        .filter(Character::isLetterOrDigit)
        .forEach(letters::appendCodePoint);
    // An answer can be all symbols.
    return letters.isEmpty() ? Text.oneLine(text.replace("\uFFFC", "")) : letters.toString();
  }

  static String lastLetters(String text, int count) {
    String letters = letters(text);
    return letters.substring(Math.max(0, letters.length() - count));
  }

  /** How much of {@code part} is in {@code whole}, from 0 to 1, judged on evenly spread samples. */
  static double share(String part, String whole) {
    String sought = letters(part);
    String within = letters(whole);
    if (sought.length() <= PIECE) {
      return !sought.isEmpty() && within.contains(sought) ? 1 : 0;
    }
    int samples = Math.min(SAMPLES, Math.ceilDiv(sought.length(), PIECE));
    int found = 0;
    for (int i = 0; i < samples; i++) {
      int at = (int) ((long) i * (sought.length() - PIECE) / (samples - 1));
      found += within.contains(sought.substring(at, at + PIECE)) ? 1 : 0;
    }
    return (double) found / samples;
  }

  /** Whether they are one answer. The screen may show less than the copy, or more around it. */
  static boolean same(String copied, String shown) {
    return share(copied, shown) >= 0.6 || share(shown, copied) >= 0.6;
  }
}
