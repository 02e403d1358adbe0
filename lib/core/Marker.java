package lib.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A bracket in Markdown that looks like a citation: {@code [4]}, {@code [^4]}, {@code [1, 2]},
 * {@code [1-3]}, {@code 【4】} or {@code [file:4]}. Finding one is a guess, which decides links,
 * notes and the sources that are listed, and never changes the text. In doubt a bracket counts,
 * since a source too many does less harm than one too few.
 *
 * @param numbers the sources that it cites; none if it cites another kind of thing, such as a file
 */
public record Marker(int start, int end, List<Integer> numbers) {
  private static final int LONGEST_RANGE = 30;
  private static final String ITEM = "(?:[a-z_]{2,24}: ?|\\^)?(?:0|[1-9]\\d{0,4})";
  private static final Pattern TOKEN =
      Pattern.compile(
          "`++|\\\\[()\\[\\]]|[\\[【](" + ITEM + "(?:(?:[,;，、] ?|[-–])" + ITEM + "){0,30})[\\]】]");
  private static final Pattern PART = Pattern.compile("([-–])?(?:([a-z_]+): ?|\\^)?(\\d+)");
  private static final Pattern LINE_START =
      Pattern.compile("([ \\t>]*+(?:(?:[-*+]|\\d{1,9}[.)]) ++)?+)(`{3,}+(?!.*`)|~{3,}+)?");
  private static final Pattern LINK_TARGET = Pattern.compile("(?:\\(|: *+)<?https?://");

  /** The markers of a whole text, in order, without those in code. Time is linear in the text. */
  public static List<Marker> in(String text) {
    List<Marker> markers = new ArrayList<>();
    Matcher opening = LINE_START.matcher(text);
    Matcher token = TOKEN.matcher(text);
    String fence = "";
    int fenceIndent = 0;
    int beforeFence = 0;
    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      var _ = opening.region(start, end).lookingAt();
      String mark = opening.group(2);
      int margin = start;
      while (margin < end && " \t\r>".indexOf(text.charAt(margin)) >= 0) {
        margin++;
      }
      // A fence that is left open ends with its list item or quote, and hides no marker.
      if (margin < end && fenceIndent > 1 && margin - start < fenceIndent && mark == null) {
        fence = "";
      }
      if (mark != null && fence.isEmpty()) {
        fence = mark;
        fenceIndent = opening.end(1) - start;
        beforeFence = markers.size();
      } else if (mark != null
          && mark.startsWith(fence)
          && text.substring(opening.end(), end).isBlank()) {
        fence = "";
        markers.subList(beforeFence, markers.size()).clear();
      } else {
        inLine(text, token.region(start, end), markers);
      }
    }
    return markers;
  }

  /** The numbers that a whole text cites. */
  public static Set<Integer> numbersIn(String text) {
    Set<Integer> numbers = new HashSet<>();
    for (Marker marker : in(text)) {
      numbers.addAll(marker.numbers());
    }
    return numbers;
  }

  /** Steps over the inline code and TeX that closes on the same line. */
  private static void inLine(String text, Matcher token, List<Marker> markers) {
    int start = token.regionStart();
    int end = token.regionEnd();
    Map<String, Integer> lastAt = new HashMap<>();
    for (int at = start; find(text, token, at, end); at = token.end()) {
      if (token.start(1) < 0) {
        lastAt.put(token.group(), token.start());
      }
    }
    String closer = "";
    for (int at = start; find(text, token, at, end); at = token.end()) {
      if (!closer.isEmpty()) {
        closer = token.group().equals(closer) ? "" : closer;
      } else if (token.start(1) < 0) {
        String wanted = token.group().replace('(', ')').replace('[', ']');
        boolean opens = wanted.startsWith("`") || !wanted.equals(token.group());
        closer = opens && lastAt.getOrDefault(wanted, -1) > token.start() ? wanted : "";
      } else if (standsAlone(text, token)) {
        add(token, markers);
      }
    }
  }

  /** As {@link Matcher#find}, which is several times slower since it tries every character. */
  private static boolean find(String text, Matcher token, int from, int end) {
    for (int at = from; at < end; at++) {
      char c = text.charAt(at);
      if ((c == '[' || c == '`' || c == '\\' || c == '【') && token.region(at, end).lookingAt()) {
        return true;
      }
    }
    return false;
  }

  /** False for a link, and within a word or formula: {@code calix[4]arene}, {@code \sqrt[3]{x}}. */
  private static boolean standsAlone(String text, MatchResult bracket) {
    char before = bracket.start() > 0 ? text.charAt(bracket.start() - 1) : ' ';
    char after = bracket.end() < text.length() ? text.charAt(bracket.end()) : ' ';
    boolean inWord = isLatin(before) && (isLatin(after) || after == '{' || after == '=');
    return !inWord
        && !((after == '(' || after == ':')
            && LINK_TARGET.matcher(text).region(bracket.end(), text.length()).lookingAt());
  }

  private static boolean isLatin(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }

  private static void add(MatchResult bracket, List<Marker> markers) {
    List<Integer> numbers = new ArrayList<>();
    String type = "web";
    int previous = 0;
    for (Matcher part = PART.matcher(bracket.group(1)); part.find(); ) {
      type = part.group(2) == null ? type : part.group(2);
      int last = Integer.parseInt(part.group(3));
      int first = part.group(1) == null ? last : previous + 1;
      boolean interval = last == 0 && part.group().length() < bracket.group(1).length();
      if (interval || last < first || last - first > LONGEST_RANGE) {
        return;
      }
      for (int number = first; number <= last && type.equals("web"); number++) {
        numbers.add(number);
      }
      previous = last;
    }
    markers.add(new Marker(bracket.start(), bracket.end(), List.copyOf(numbers)));
  }
}
