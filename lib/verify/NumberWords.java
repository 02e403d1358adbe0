package lib.verify;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a whole number in English words, such as {@code twenty-five} or {@code half a million}. */
final class NumberWords {
  private static final String ONES = "one two three four five six seven eight nine";
  private static final String TEENS =
      "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
  private static final String TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
  private static final String SCALES = "thousand million billion trillion";

  /** The words that a number may start with, but for an {@code a} before them. */
  static final String OPENINGS = String.join(" ", "zero dozen hundred", ONES, TEENS, TENS, SCALES);

  private static final String BELOW_100 =
      "(?:%s(?:[ -]%s)?|%s|%2$s)".formatted(anyOf(TENS), anyOf(ONES), anyOf(TEENS));
  private static final String BELOW_1000 =
      "(?:(?:%s |(?<=\\ba ))(?:dozen|hundred(?: (?:and )?%1$s)?)|%1$s)".formatted(BELOW_100);
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(zero|(?:%s |(?<=\\ba ))%s(?: %1$s(?: %2$s)?){0,3}|%1$s)\\b( per ?cent\\b)?"
              .formatted(BELOW_1000, anyOf(SCALES)));
  private static final Map<String, Long> WORTH = worth();

  private NumberWords() {}

  private static String anyOf(String words) {
    return "(?:" + words.replace(' ', '|') + ")\\b";
  }

  private static Map<String, Long> worth() {
    Map<String, Long> worth = new HashMap<>(Map.of("zero", 0L, "dozen", 12L, "hundred", 100L));
    long value = 0;
    for (String word : String.join(" ", ONES, TEENS, TENS, SCALES).split(" ", -1)) {
      value = value < 20 ? value + 1 : value < 90 ? value + 10 : value == 90 ? 1000 : value * 1000;
      worth.put(word, value);
    }
    return worth;
  }

  /** The number that starts at this word, if one does. */
  static @Nullable Figure at(String text, int start) {
    Matcher number = NUMBER.matcher(text).region(start, text.length()).useTransparentBounds(true);
    if (!number.lookingAt()) {
      return null;
    }
    long total = 0;
    long group = 0;
    for (String word : number.group(1).toLowerCase(Locale.ROOT).split("[ -]", -1)) {
      long worth = WORTH.getOrDefault(word, 0L);
      if (worth >= 1000) {
        total += Math.max(1, group) * worth;
        group = 0;
      } else {
        group = worth == 100 || word.equals("dozen") ? Math.max(1, group) * worth : group + worth;
      }
    }
    boolean halved = text.regionMatches(true, start - 7, "half a ", 0, 7);
    String bare = Long.toString((total + group) / (halved ? 2 : 1));
    return new Figure(
        start, number.end(), List.of(number.start(2) < 0 ? bare : bare + "%"), List.of(bare));
  }
}
