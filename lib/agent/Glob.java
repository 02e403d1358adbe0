package lib.agent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A wildcard pattern for one name, as the shell and git read it. Not a regular expression, so that
 * matching never takes more than the product of the two lengths.
 */
final class Glob {
  /** What {@code [:name:]} means between brackets, as pairs of first and last character. */
  static final Map<String, String> CLASSES =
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

  /** One character out of some ranges, or with {@code repeats} any number of any. */
  private record Part(List<Integer> ranges, boolean negated, boolean repeats) {
    boolean takes(int c) {
      for (int i = 0; i < ranges.size(); i += 2) {
        if (c >= ranges.get(i) && c <= ranges.get(i + 1)) {
          return !negated;
        }
      }
      return negated;
    }
  }

  private final List<Part> parts = new ArrayList<>();

  /** The pattern without its escapes, when it has no wildcard. */
  private final @Nullable String literal;

  /** The plain text after the last wildcard, which rules most names out at once. */
  private final String ending;

  private final boolean anyDepth;

  Glob(String pattern) {
    anyDepth = pattern.length() >= 2 && pattern.replace("*", "").isEmpty();
    StringBuilder plain = new StringBuilder();
    boolean wild = false;
    int at = 0;
    while (at < pattern.length()) {
      int c = pattern.codePointAt(at);
      List<Integer> ranges = new ArrayList<>();
      int end = c == '[' ? bracket(pattern, at, "!^", true, ranges) : -1;
      if (end > 0) {
        parts.add(new Part(ranges, "!^".indexOf(pattern.charAt(at + 1)) >= 0, false));
        plain.setLength(0);
        wild = true;
        at = end;
      } else if (c == '*' || c == '?') {
        parts.add(new Part(List.of(), true, c == '*'));
        plain.setLength(0);
        wild = true;
        at++;
      } else {
        if (c == '\\' && at + 1 < pattern.length()) {
          c = pattern.codePointAt(++at);
        }
        parts.add(new Part(List.of(c, c), false, false));
        plain.appendCodePoint(c);
        at += Character.charCount(c);
      }
    }
    ending = plain.toString();
    literal = wild ? null : ending;
  }

  /**
   * Reads the bracket expression that opens at {@code start} into pairs of first and last
   * character. Returns where it ends, or -1 if it never does.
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
      int limit = Math.min(pattern.length(), at + "[:xdigit:]".length());
      int close = pattern.startsWith("[:", at) ? pattern.indexOf(":]", at + 2, limit) : -1;
      String named = close < 0 ? null : CLASSES.get(pattern.substring(at + 2, close));
      if (named != null) {
        named.chars().forEach(ranges::add);
        afterSingle = false;
        at = close + 2;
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

  boolean matches(String name) {
    if (literal != null) {
      return literal.equals(name);
    }
    if (!name.endsWith(ending)) {
      return false;
    }
    int part = 0;
    int at = 0;
    int lastStar = -1;
    int starEnd = 0;
    while (at < name.length()) {
      int c = name.codePointAt(at);
      if (part < parts.size() && parts.get(part).repeats()) {
        lastStar = part++;
        starEnd = at;
      } else if (part < parts.size() && parts.get(part).takes(c)) {
        part++;
        at += Character.charCount(c);
      } else if (lastStar >= 0) {
        part = lastStar + 1;
        starEnd = name.offsetByCodePoints(starEnd, 1);
        at = starEnd;
      } else {
        return false;
      }
    }
    while (part < parts.size() && parts.get(part).repeats()) {
      part++;
    }
    return part == parts.size();
  }

  /** Whether the names of a path match the parts of a pattern that was split at its slashes. */
  static boolean matches(List<Glob> pattern, List<String> names) {
    boolean[] reached = new boolean[names.size() + 1];
    reached[0] = true;
    for (int p = 0; p < pattern.size(); p++) {
      Glob glob = pattern.get(p);
      boolean[] next = new boolean[reached.length];
      for (int i = 0; i < reached.length; i++) {
        if (reached[i] && glob.anyDepth) {
          // At the end it means what is inside, and so at least one name.
          Arrays.fill(next, p == pattern.size() - 1 ? i + 1 : i, next.length, true);
        } else if (reached[i] && i < names.size() && glob.matches(names.get(i))) {
          next[i + 1] = true;
        }
      }
      reached = next;
    }
    return reached[names.size()];
  }
}
