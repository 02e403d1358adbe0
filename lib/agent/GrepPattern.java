package lib.agent;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** One of grep's basic or extended expressions, matched by RE2 in time linear in the text. */
final class GrepPattern {
  private static final int MAX_CHARS = 500;

  /** RE2 writes counted repeats out, so nested counts multiply its memory. */
  private static final int MAX_REPEATS = 2000;

  /** A line's length times the pattern's size. One match cannot be stopped, so this bounds it. */
  private static final long MAX_STEPS = 200_000_000;

  private static final java.util.regex.Pattern COUNT =
      java.util.regex.Pattern.compile("(\\d{0,3})(?:,(\\d{0,3}))?\\\\?}");

  private static final java.util.regex.Pattern ESCAPED_SIGN =
      java.util.regex.Pattern.compile("\\\\x\\{([0-7]?\\p{XDigit})}");

  private final Pattern pattern;
  private final Output out;

  /** Words of which every match holds one, if the pattern plainly has such. */
  private final @Nullable WordFinder needed;

  GrepPattern(String typed, boolean extended, boolean anyCase, Output out) {
    this.out = out;
    if (typed.length() > MAX_CHARS) {
      throw new Refused("the pattern is over " + MAX_CHARS + " characters");
    }
    String re2 = translate(typed, extended);
    try {
      pattern = Pattern.compile(re2, anyCase ? Pattern.CASE_INSENSITIVE : 0);
    } catch (PatternSyntaxException e) {
      throw new Refused("the pattern is not valid: " + e.getDescription());
    }
    needed = neededWords(re2);
  }

  /** Hands over each matching line with its number, for as long as {@code found} returns true. */
  void search(String name, String text, BiPredicate<Integer, String> found) {
    int candidate = -1;
    int start = 0;
    for (int number = 1; start < text.length(); number++) {
      if (candidate < start) {
        candidate = needed == null ? start : needed.next(text, start);
        if (candidate < 0) {
          return;
        }
      }
      int end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      if (candidate <= end) {
        out.checkTime();
        if ((long) (end - start) * pattern.programSize() > MAX_STEPS) {
          throw new Refused("line " + number + " of " + name + " is too long for this pattern");
        }
        String line = text.substring(start, end);
        if (pattern.matcher(line).find() && !found.test(number, line)) {
          return;
        }
      }
      start = end + 1;
    }
  }

  /** The longest plain text of each branch, once all that is optional or in a group is gone. */
  private static @Nullable WordFinder neededWords(String re2) {
    // Escaped signs become single characters from U+0100 on, which no operator can be taken for.
    String plain =
        ESCAPED_SIGN
            .matcher(re2.replaceAll("\\[[^]]*]", "."))
            .replaceAll(sign -> Character.toString(0x100 + Integer.parseInt(sign.group(1), 16)))
            .replaceAll("\\\\x\\{\\w+}|\\\\.", ".")
            .replaceFirst("^\\(([^()]*)\\)$", "$1");
    while (plain.contains("(")) {
      plain = plain.replaceAll("\\([^()]*\\)", ".");
    }
    List<String> words = new ArrayList<>();
    for (String branch : plain.replaceAll(".\\+?([*?]|\\{[^}]*})", ".").split("\\|", -1)) {
      String longest = "";
      for (String word : branch.split("[.+*?^$]", -1)) {
        longest = word.length() > longest.length() ? word : longest;
      }
      if (longest.isEmpty()) {
        return null;
      }
      StringBuilder word = new StringBuilder();
      longest.chars().forEach(c -> word.append((char) (c % 0x100)));
      words.add(word.toString());
    }
    return new WordFinder(words);
  }

  private static String translate(String typed, boolean extended) {
    StringBuilder re2 = new StringBuilder();
    long repeats = 1;
    boolean opening = true;
    int at = 0;
    while (at < typed.length()) {
      boolean escaped = typed.charAt(at) == '\\' && at + 1 < typed.length();
      at += escaped ? 1 : 0;
      int c = typed.codePointAt(at);
      at += Character.charCount(c);
      boolean special = "(){|+?".indexOf(c) >= 0 ? escaped != extended : !escaped;
      Matcher count = COUNT.matcher(typed).region(at, typed.length());
      if (special && c == '{' && !opening && count.lookingAt()) {
        String least = "0" + count.group(1);
        String most = count.group(2);
        re2.append('{').append(Integer.parseInt(least)).append(most == null ? "" : "," + most);
        re2.append('}');
        // Only a count on a group can multiply the counts before it.
        int times = Math.max(1, Integer.parseInt(most == null || most.isEmpty() ? least : most));
        repeats = re2.indexOf("){") < 0 ? Math.max(repeats, times) : repeats * times;
        if (repeats > MAX_REPEATS) {
          throw new Refused("the pattern's counts multiply to over " + MAX_REPEATS);
        }
        at = count.end();
      } else if (special && c == '(' && extended && typed.startsWith("?", at)) {
        if (!typed.startsWith("?:", at)) {
          throw new Refused("the pattern has (?, which grep -E does not know");
        }
        re2.append('(');
        at += 2;
      } else if (special && c == '[') {
        at = bracket(typed, at, re2);
      } else if (escaped && c >= '1' && c <= '9') {
        throw new Refused("the pattern has a back-reference, which is not supported");
      } else if (escaped && "bB<>wWsSdDt".indexOf(c) >= 0) {
        re2.append('\\').appendCodePoint(c == '<' || c == '>' ? 'b' : c);
      } else if (special && isOperator(c, typed, at, extended, opening)) {
        re2.appendCodePoint(c);
      } else {
        re2.append(literal(c));
      }
      opening =
          special && (c == '(' || c == '|' || (c == '^' && opening && typed.startsWith("*", at)));
    }
    return re2.toString();
  }

  /** In a basic expression, {@code ^} and {@code $} are anchors only at the ends of a branch. */
  private static boolean isOperator(
      int c, String typed, int after, boolean extended, boolean opening) {
    return switch (c) {
      case '.', '(', ')', '|' -> true;
      case '*', '+', '?' -> !opening;
      case '^' -> extended || opening;
      case '$' ->
          extended
              || after == typed.length()
              || typed.startsWith("\\)", after)
              || typed.startsWith("\\|", after);
      default -> false;
    };
  }

  private static int bracket(String typed, int after, StringBuilder re2) {
    List<Integer> ranges = new ArrayList<>();
    int end = Glob.bracket(typed, after - 1, "^", false, ranges);
    if (end < 0) {
      throw new Refused("the pattern has a [ that is not closed, or an unknown [:class:]");
    }
    re2.append(typed.charAt(after) == '^' ? "[^" : "[");
    for (int i = 0; i < ranges.size(); i += 2) {
      re2.append(literal(ranges.get(i))).append('-').append(literal(ranges.get(i + 1)));
    }
    re2.append(']');
    return end;
  }

  private static String literal(int c) {
    return c < 128 && (Character.isLetterOrDigit(c) || c == '_')
        ? Character.toString(c)
        : "\\x{" + Integer.toHexString(c) + "}";
  }
}
