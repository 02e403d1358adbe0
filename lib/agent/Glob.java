package lib.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A wildcard pattern for a name or a path, as the shell and git read it. Matching never takes more
 * than the product of the two lengths.
 */
final class Glob {
  /** What {@code [:name:]} means between brackets, as pairs of first and last character. */
  private static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("alnum", "09azAZ"),
          Map.entry("alpha", "azAZ"),
          Map.entry("blank", "  \t\t"),
          Map.entry("cntrl", "\0\37\177\177"),
          Map.entry("digit", "09"),
          Map.entry("graph", "!~"),
          Map.entry("lower", "az"),
          Map.entry("print", " ~"),
          Map.entry("punct", "!/:@[`{~"),
          Map.entry("space", "  \t\r"),
          Map.entry("upper", "AZ"),
          Map.entry("xdigit", "09afAF"));

  private enum Span {
    ONE_CHARACTER,
    /** {@code *}: any text without a slash. */
    IN_NAME,
    /** Two stars at the end: any text. */
    ANY_TEXT,
    /** Two stars and their slash: any number of folders. */
    FOLDERS
  }

  /** {@code ranges} are pairs of first and last character. */
  private record Part(Span span, List<Integer> ranges, boolean negated, boolean isWild) {}

  private final List<Part> parts = new ArrayList<>();
  private final boolean anyCase;
  private final boolean anyDepth;
  private boolean wellFormed = true;

  /** The pattern without its escapes, when it has no wildcard. */
  private final @Nullable String literal;

  /** The longest plain text in the pattern, which rules most names out at once. */
  private String longest = "";

  Glob(String pattern) {
    this(pattern, false, 0);
  }

  /**
   * A pattern with git's options.
   *
   * @param anyCase as git's core.ignoreCase, which folds ASCII letters only
   * @param nameStart a place, besides those after a slash, where two stars can stand for folders
   */
  Glob(String pattern, boolean anyCase, int nameStart) {
    this.anyCase = anyCase;
    anyDepth = pattern.length() >= 2 && pattern.replace("*", "").isEmpty();
    StringBuilder plain = new StringBuilder();
    int at = 0;
    while (at < pattern.length()) {
      int c = pattern.codePointAt(at);
      List<Integer> ranges = new ArrayList<>();
      int end = c == '[' ? bracket(pattern, at, "!^", true, ranges) : -1;
      if (end > 0 || c == '?') {
        boolean negated = c == '?' || "!^".indexOf(pattern.charAt(at + 1)) >= 0;
        parts.add(new Part(Span.ONE_CHARACTER, ranges, negated, true));
        at = Math.max(end, at + 1);
      } else if (c == '*') {
        at = stars(pattern, at, at == nameStart || at == 0 || pattern.charAt(at - 1) == '/');
      } else {
        boolean escaped = c == '\\' && at + 1 < pattern.length();
        wellFormed &= escaped || (c != '\\' && c != '[');
        c = escaped ? pattern.codePointAt(++at) : folded(c);
        parts.add(new Part(Span.ONE_CHARACTER, List.of(c, c), false, false));
        plain.appendCodePoint(c);
        longest = plain.length() > longest.length() ? plain.toString() : longest;
        at += Character.charCount(c);
      }
      if (parts.getLast().isWild()) {
        plain.setLength(0);
      }
    }
    literal = parts.stream().anyMatch(Part::isWild) ? null : longest;
  }

  /** Reads a run of stars, and returns where the next part starts. */
  private int stars(String pattern, int start, boolean startsName) {
    int end = start;
    while (pattern.startsWith("*", end)) {
      end++;
    }
    Span span = Span.IN_NAME;
    if (startsName && end - start > 1) {
      if (pattern.startsWith("/", end)) {
        span = Span.FOLDERS;
        end++;
      } else if (end == pattern.length() || pattern.startsWith("\\/", end)) {
        span = Span.ANY_TEXT;
      }
    }
    parts.add(new Part(span, List.of(), true, true));
    return end;
  }

  /**
   * Reads the bracket expression that opens at {@code start} into pairs of first and last
   * character. Returns where it ends, or -1 if it never does or names an unknown class.
   */
  static int bracket(
      String pattern, int start, String negators, boolean escapes, List<Integer> ranges) {
    int first = start + 1;
    if (first < pattern.length() && negators.indexOf(pattern.charAt(first)) >= 0) {
      first++;
    }
    boolean afterSingle = false;
    int at = first;
    while (at < pattern.length() && (at == first || pattern.charAt(at) != ']')) {
      int close = pattern.startsWith("[:", at) ? pattern.indexOf(']', at + 2) : -1;
      if (close > at + 2 && pattern.charAt(close - 1) == ':') {
        String named = CLASSES.get(pattern.substring(at + 2, close - 1));
        if (named == null) {
          return -1;
        }
        named.chars().forEach(ranges::add);
        afterSingle = false;
        at = close + 1;
        continue;
      }
      boolean range =
          afterSingle
              && pattern.charAt(at) == '-'
              && at + 1 < pattern.length()
              && pattern.charAt(at + 1) != ']';
      at += range ? 1 : 0;
      at += escapes && pattern.charAt(at) == '\\' && at + 1 < pattern.length() ? 1 : 0;
      int c = pattern.codePointAt(at);
      at += Character.charCount(c);
      if (range) {
        ranges.set(ranges.size() - 1, Math.max(c, ranges.getLast()));
      } else {
        ranges.addAll(List.of(c, c));
      }
      afterSingle = !range;
    }
    return at < pattern.length() ? at + 1 : -1;
  }

  @Nullable String literal() {
    return literal;
  }

  /** Whether this is {@code **}, which between slashes stands for any number of folders. */
  boolean isAnyDepth() {
    return anyDepth;
  }

  /**
   * False for an open bracket or a last backslash. A shell takes those as text, git as no match.
   */
  boolean isWellFormed() {
    return wellFormed;
  }

  boolean matches(String path) {
    String text = anyCase ? folded(path) : path;
    if (literal != null || !text.contains(longest)) {
      return text.equals(literal);
    }
    int[] characters = text.codePoints().toArray();
    // reached[i] says whether the parts so far can match the first i characters.
    boolean[] reached = new boolean[characters.length + 1];
    reached[0] = true;
    for (Part part : parts) {
      boolean[] next = new boolean[reached.length];
      next[0] = reached[0] && part.span() != Span.ONE_CHARACTER;
      boolean begun = false;
      for (int i = 0; i < characters.length; i++) {
        int c = characters[i];
        begun |= reached[i];
        next[i + 1] =
            switch (part.span()) {
              case ONE_CHARACTER -> reached[i] && takes(part, c);
              case IN_NAME -> reached[i + 1] || (next[i] && c != '/');
              case ANY_TEXT -> reached[i + 1] || begun;
              case FOLDERS -> reached[i + 1] || (begun && c == '/');
            };
      }
      reached = next;
    }
    return reached[characters.length];
  }

  private boolean takes(Part part, int c) {
    int upper = anyCase && c >= 'a' && c <= 'z' ? Character.toUpperCase(c) : c;
    boolean listed = false;
    for (int i = 0; i < part.ranges().size(); i += 2) {
      int first = part.ranges().get(i);
      int last = part.ranges().get(i + 1);
      // Git tries the capital letter against a range, but not against a single character.
      listed |= (c >= first && c <= last) || (first < last && upper >= first && upper <= last);
    }
    return listed != part.negated() && (c != '/' || !part.isWild());
  }

  private int folded(int c) {
    return anyCase && c >= 'A' && c <= 'Z' ? Character.toLowerCase(c) : c;
  }

  private String folded(String text) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      characters[i] = (char) folded(characters[i]);
    }
    return new String(characters);
  }
}
