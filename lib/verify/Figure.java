package lib.verify;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A number in a text, with each value that it may mean. Two figures match when they share one, so
 * {@code $1.2 million} matches {@code 1,200,000}, and {@code 410} does not match {@code 14100}.
 *
 * @param values in plain decimals, each followed by {@code %} if it is a percentage
 * @param bare the values without the unit, which in a table may stand in the heading
 */
record Figure(int start, int end, List<String> values, List<String> bare) {
  private static final int LONGEST = 40;
  private static final int PERCENT = -1;
  private static final Map<String, Integer> UNITS =
      units(
          Map.of(
              PERCENT,
              "% ％ percent percentage pct pc prozent procent pourcent porciento",
              2,
              "hundred",
              3,
              "thousand k 千",
              4,
              "万 萬",
              5,
              "lakh",
              6,
              "million millions millionen millones milioni milione miljoen mio mln mil mn mm m",
              7,
              "crore",
              8,
              "亿 億",
              9,
              "billion billions milliard milliards milliarden miliardi miljard mrd bln bn b",
              12,
              "trillion trillions trn tn t 兆"));
  private static final Set<String> MEASURES = Set.of("m", "mm", "b", "t");
  private static final Pattern TWO_WORD_PERCENT =
      Pattern.compile("(?i)per[ -]cent|pour cent|por ciento");
  private static final Pattern GROUPED =
      Pattern.compile("\\d{1,3}(?:(?:,\\d\\d)*(?:[,'’ ]\\d{3})+)(?:\\.\\d+)?");
  private static final Pattern GROUPED_WITH_COMMA_DECIMALS =
      Pattern.compile("[1-9]\\d{0,2}(?:[.'’ ]\\d{3})+(?:,\\d+)?|\\d+,(?:\\d\\d?|\\d{4,})|0,\\d+");
  private static final Pattern RANGE = Pattern.compile(" ?(?:[-–—/]|to|and|or) ?[$€£¥]?");

  private static Map<String, Integer> units(Map<Integer, String> namesByPower) {
    Map<String, Integer> units = new HashMap<>();
    namesByPower.forEach(
        (power, names) -> List.of(names.split(" ")).forEach(name -> units.put(name, power)));
    return units;
  }

  /** Every figure of the text, in order, but for those in addresses and footnote marks. */
  static List<Figure> in(String text) {
    List<Figure> figures = new ArrayList<>();
    char[] chars = text.toCharArray();
    for (int at = 0; at < chars.length; at++) {
      char c = chars[at];
      if (c == ':' && text.startsWith("://", at)) {
        while (at < text.length()
            && text.charAt(at) > ' '
            && text.charAt(at) < 127
            && text.charAt(at) != '|') {
          at++;
        }
      } else if (c >= '0' && (c <= '9' || (c > 127 && Character.isDigit(c)))) {
        at = read(text, at, figures) - 1;
      }
    }
    return figures;
  }

  /** Adds the figure that starts here, and returns where its digits end. */
  private static int read(String text, int start, List<Figure> figures) {
    StringBuilder digits = new StringBuilder();
    int end = start;
    for (; end < text.length(); end++) {
      char c = text.charAt(end);
      if (Character.isDigit(c)) {
        digits.append((char) ('0' + Character.digit(c, 10)));
      } else if (joinsDigits(text, start, end)) {
        // Only a plain space may also stand between two numbers.
        digits.append(c != ' ' && Character.isSpaceChar(c) ? '\'' : c);
      } else {
        break;
      }
    }
    if (digits.length() > LONGEST || (charAt(text, start - 1) == '[' && charAt(text, end) == ']')) {
      return end;
    }
    boolean fraction =
        charAt(text, start - 1) == '.' && " $(-−+".indexOf(charAt(text, start - 2)) >= 0;
    List<String> bare = readings(fraction ? "0." + digits : digits.toString());
    int unitStart = unitStart(text, end);
    int unitEnd = unitEnd(text, unitStart);
    String unit =
        unitStart >= text.length()
            ? ""
            : text.substring(unitStart, unitEnd).toLowerCase(Locale.ROOT);
    boolean isMoney = Character.getType(charAt(text, start - 1)) == Character.CURRENCY_SYMBOL;
    // Unless it is money, 5m may be five metres, and 5 t surely is five tonnes.
    boolean mayBeMeasure = !isMoney && MEASURES.contains(unit);
    Integer power =
        mayBeMeasure && unitStart > end && Character.isLowerCase(text.charAt(unitStart))
            ? null
            : UNITS.get(unit.replace(" ", "").replace("-", ""));
    List<String> values = new ArrayList<>(power == null ? bare : scaled(bare, power));
    // Pages shorten percentage points in many ways.
    if (power != null && (mayBeMeasure || unit.equals("percentage"))) {
      values.addAll(bare);
    }
    Figure before = figures.isEmpty() ? null : figures.getLast();
    if (before != null
        && start - before.end <= 6
        && before.isPlain()
        && RANGE.matcher(text).region(Math.min(before.end, start), start).matches()) {
      // In 9-10% the unit is that of both ends, and in 2020-21 the century.
      if (power != null) {
        before.values.addAll(scaled(before.bare, power));
      } else if (digits.length() == 2
          && before.end - before.start == 4
          && start == before.end + 1) {
        values.add(text.substring(before.start, before.start + 2) + digits);
      }
    }
    figures.add(new Figure(start, power == null ? end : unitEnd, values, bare));
    return end;
  }

  /** Whether it has no unit such as {@code %} or {@code million}. */
  boolean isPlain() {
    return values.getFirst().equals(bare.getFirst());
  }

  /** A point or comma joins any digits; a space or apostrophe only groups of three. */
  private static boolean joinsDigits(String text, int start, int at) {
    char c = text.charAt(at);
    if (!Character.isDigit(charAt(text, at + 1))) {
      return false;
    }
    return c == '.'
        || c == ','
        || ((Character.isSpaceChar(c) || c == '\'' || c == '’')
            && (at - start <= 3 || text.charAt(at - 4) == c)
            && Character.isDigit(charAt(text, at + 2))
            && Character.isDigit(charAt(text, at + 3))
            && !Character.isDigit(charAt(text, at + 4)));
  }

  /**
   * After a hyphen, a plus, a mark of emphasis or spaces, or on the next line if the text was
   * wrapped there.
   */
  private static int unitStart(String text, int end) {
    int at = "-+*\n".indexOf(charAt(text, end)) >= 0 ? end + 1 : end;
    while (at < text.length() && Character.isSpaceChar(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private static int unitEnd(String text, int start) {
    char first = charAt(text, start);
    if (first == 'p' || first == 'P') {
      Matcher percent = TWO_WORD_PERCENT.matcher(text).region(start, text.length());
      if (percent.lookingAt()) {
        return percent.end();
      }
    }
    int end = start + 1;
    while (first < 127
        && Character.isLetter(first)
        && charAt(text, end) < 0x250
        && Character.isLetter(charAt(text, end))) {
      end++;
    }
    return end;
  }

  /** What digits with separators may mean, in English and in continental spelling. */
  private static List<String> readings(String digits) {
    List<String> readings = new ArrayList<>();
    int point = digits.indexOf('.');
    boolean simple = true;
    for (int i = 0; i < digits.length(); i++) {
      simple &= i == point || Character.isDigit(digits.charAt(i));
    }
    if (simple || GROUPED.matcher(digits).matches()) {
      readings.add(decimal(simple ? digits : digits.replaceAll("[^\\d.]", ""), 0));
    }
    if ((!simple || digits.length() - point == 4)
        && GROUPED_WITH_COMMA_DECIMALS.matcher(digits).matches()) {
      readings.add(decimal(digits.replaceAll("[^\\d,]", "").replace(',', '.'), 0));
    }
    // A version such as 3.15.2 is only itself. With a space it may also be two numbers.
    if (readings.isEmpty()) {
      readings.add(digits);
    }
    if (digits.indexOf(' ') > 0 && digits.indexOf(' ') == digits.lastIndexOf(' ')) {
      List.of(digits.split(" ")).forEach(part -> readings.addAll(readings(part)));
    }
    return readings;
  }

  private static List<String> scaled(List<String> values, int power) {
    List<String> scaled = new ArrayList<>();
    for (String value : values) {
      boolean number = !Double.isNaN(amount(value));
      scaled.add(power == PERCENT ? value + "%" : number ? decimal(value, power) : value);
    }
    return scaled;
  }

  /** One of the values as a number; NaN for a version or a list. */
  static double amount(String value) {
    String digits = value.endsWith("%") ? value.substring(0, value.length() - 1) : value;
    boolean number =
        digits.indexOf('.') == digits.lastIndexOf('.')
            && digits.chars().allMatch(c -> c == '.' || Character.isDigit(c));
    return number ? Double.parseDouble(digits) : Double.NaN;
  }

  static String decimal(String digits, int power) {
    return power == 0 && digits.charAt(0) != '0' && digits.indexOf('.') < 0
        ? digits
        : new BigDecimal(digits).scaleByPowerOfTen(power).stripTrailingZeros().toPlainString();
  }

  /** A space outside the text. */
  static char charAt(String text, int at) {
    return at >= 0 && at < text.length() ? text.charAt(at) : ' ';
  }
}
