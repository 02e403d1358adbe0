package lib.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * One of grep's regular expressions, which cannot run past the time limit. Java's matcher cannot be
 * interrupted, so the text that it reads watches the clock, and the translation leaves it no way to
 * loop without reading.
 */
final class LinePattern {
  private static final int MAX_CHARS = 500;
  private static final Pattern COUNT = Pattern.compile("(\\d{0,3})(,\\d{0,3})?\\\\?}");

  /** Under transparent bounds a lookahead asks the text for its length, even an empty one. */
  private static final String GROUP = "(?:(?=)(?:";

  private final Pattern pattern;
  private final Output out;
  private final boolean anyCase;
  private final List<String> needed;
  private Needles needles = new Needles(null);

  LinePattern(String typed, boolean extended, boolean anyCase, Output out) {
    this.out = out;
    this.anyCase = anyCase;
    if (typed.length() > MAX_CHARS) {
      throw new Refused("the pattern is over " + MAX_CHARS + " characters");
    }
    int flags = Pattern.DOTALL | Pattern.UNIX_LINES;
    try {
      pattern =
          Pattern.compile(
              translate(typed, extended),
              anyCase ? flags | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : flags);
    } catch (PatternSyntaxException e) {
      throw new Refused("the pattern is not valid: " + e.getDescription());
    }
    needed = needles.finish().stream().map(this::folded).toList();
  }

  private String folded(String text) {
    return anyCase ? text.toLowerCase(Locale.ROOT) : text;
  }

  /** Hands over each matching line with its number, for as long as {@code found} returns true. */
  void search(String text, java.util.function.BiPredicate<Integer, String> found) {
    if (!needed.isEmpty() && needed.stream().noneMatch(folded(text)::contains)) {
      return;
    }
    Matcher matcher = pattern.matcher(new Watched(text)).useTransparentBounds(true);
    int start = 0;
    for (int number = 1; start < text.length(); number++) {
      int end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      try {
        if (matcher.region(start, end).find() && !found.test(number, text.substring(start, end))) {
          return;
        }
      } catch (StackOverflowError e) {
        throw new Refused("the pattern repeats a group too often for a long line");
      }
      start = end + 1;
    }
  }

  private String translate(String typed, boolean extended) {
    StringBuilder java = new StringBuilder();
    boolean repeatable = false;
    boolean opening = true;
    int at = 0;
    while (at < typed.length()) {
      boolean escaped = typed.charAt(at) == '\\' && at + 1 < typed.length();
      at += escaped ? 1 : 0;
      int c = typed.codePointAt(at);
      at += Character.charCount(c);
      boolean special = "(){|+?".indexOf(c) >= 0 ? escaped != extended : !escaped;
      Matcher count = COUNT.matcher(typed).region(at, typed.length());
      boolean wasOpening = opening;
      opening = false;
      if (special && ("*+?".indexOf(c) >= 0 || (c == '{' && count.lookingAt())) && !wasOpening) {
        if (!repeatable && !(c == '?' && "*+".indexOf(java.charAt(java.length() - 1)) >= 0)) {
          throw new Refused("the pattern repeats something that cannot be repeated");
        }
        java.append(c == '{' ? "{0" + count.group().replace("\\", "") : Character.toString(c));
        at = c == '{' ? count.end() : at;
        needles.repeated();
        repeatable = false;
      } else if (special && (c == '(' || c == '|')) {
        at += c == '(' && extended && typed.startsWith("?:", at) ? 2 : 0;
        if (c == '(' && extended && typed.startsWith("?", at)) {
          throw new Refused("the pattern has (?, which grep -E does not know");
        }
        java.append(c == '(' ? GROUP : "|");
        if (c == '(') {
          needles = needles.open();
        } else {
          needles.or();
        }
        repeatable = false;
        opening = true;
      } else if (special && c == '[') {
        at = bracket(typed, at, java);
        needles.other();
        repeatable = true;
      } else if (escaped ? "bB<>".indexOf(c) >= 0 : isAnchor(typed, at, extended, wasOpening)) {
        java.append(
            switch (c) {
              case '<' -> "\\b(?=\\w)";
              case '>' -> "\\b(?<=\\w)";
              default -> (escaped ? "\\" : "") + Character.toString(c);
            });
        repeatable = false;
        opening = c == '^' && !extended && typed.startsWith("*", at);
      } else {
        java.append(atom(c, escaped, special));
        repeatable = true;
      }
    }
    return java.toString();
  }

  /** In a basic expression, {@code ^} and {@code $} are anchors only at the ends of a branch. */
  private static boolean isAnchor(String typed, int after, boolean extended, boolean opening) {
    char c = typed.charAt(after - 1);
    boolean closing =
        after == typed.length() || typed.startsWith("\\)", after) || typed.startsWith("\\|", after);
    return (c == '^' && (extended || opening)) || (c == '$' && (extended || closing));
  }

  private String atom(int c, boolean escaped, boolean special) {
    if (escaped && c >= '1' && c <= '9') {
      throw new Refused("the pattern has a back-reference, which is not supported");
    }
    if (escaped ? "wWsSdDt".indexOf(c) >= 0 : c == '.') {
      needles.other();
      return (escaped ? "\\" : "") + Character.toString(c);
    }
    if (special && c == ')') {
      needles = needles.close();
      return "))";
    }
    needles.literal(c);
    return literal(c);
  }

  private static int bracket(String typed, int after, StringBuilder java) {
    List<Integer> ranges = new ArrayList<>();
    int end = Glob.bracket(typed, after - 1, "^", false, ranges);
    if (end < 0) {
      throw new Refused("the pattern has a [ that is not closed");
    }
    java.append(typed.charAt(after) == '^' ? "[^" : "[");
    for (int i = 0; i < ranges.size(); i += 2) {
      java.append(literal(ranges.get(i))).append('-').append(literal(ranges.get(i + 1)));
    }
    java.append(']');
    return end;
  }

  private static String literal(int c) {
    return "\\x{" + Integer.toHexString(c) + "}";
  }

  private final class Watched implements CharSequence {
    private final String text;
    private int reads;

    Watched(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      tick();
      return text.charAt(index);
    }

    @Override
    public int length() {
      tick();
      return text.length();
    }

    private void tick() {
      if ((++reads & 0xFFFF) == 0) {
        out.checkTime();
      }
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
