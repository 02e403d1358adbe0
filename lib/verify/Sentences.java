package lib.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Text;

/**
 * Cuts Markdown into sentences and table rows. The JDK's BreakIterator knows neither rows nor that
 * a marker after the full stop belongs to the sentence before it.
 */
final class Sentences {
  /** A quotation mark that stays open for longer than this is taken to be none. */
  private static final int LONGEST_QUOTATION = 400;

  private static final int LONGEST_LINK = 2000;
  private static final Pattern TAIL =
      Pattern.compile("[.!?\"”’»)*_」]*+( ?[\\[【][\\w^:,;， –-]{0,80}\\d[\\]】])*+");
  private static final Set<String> ABBREVIATIONS =
      Set.of(
          ("Mr Mrs Ms Dr Prof St Mt No Fig Vol Art vs ca approx est Rs Sen Gov Gen Inc Ltd Corp Co"
                  + " Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec")
              .split(" "));
  private static final Pattern BLOCK_MARK =
      Pattern.compile("^(?:(?:[>#]+|[-*+•]|\\d{1,3}[.)]) +){1,8}");

  private Sentences() {}

  /** Where each sentence ends. The first starts at 0, and each other where the one before ends. */
  static List<Integer> ends(String text) {
    List<Integer> ends = new ArrayList<>();
    char[] chars = text.toCharArray();
    Matcher tail = TAIL.matcher(text);

    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      boolean row = text.indexOf('|', start, end) >= 0 && isRow(text.substring(start, end));
      int quotedUntil = -1;
      for (int at = start; at < end && !row; at++) {
        char c = chars[at];
        if (c == ' ' || (c > '?' && c < 128)) {
          continue;
        }
        if (c == '“' || c == '«' || c == '「' || (c == '"' && at > quotedUntil && opens(text, at))) {
          char closer = c == '“' ? '”' : c == '«' ? '»' : c == '「' ? '」' : c;
          quotedUntil = text.indexOf(closer, at + 1, Math.min(end, at + 1 + LONGEST_QUOTATION));
        } else if (isStop(c) && at >= quotedUntil - 1 && tail.region(at + 1, end).lookingAt()) {
          int after = tail.end();
          boolean marked = tail.start(1) >= 0;
          boolean gap = after + 1 < end && text.charAt(after) == ' ';
          if ((after < end && c > 127)
              || (gap && marked)
              || (gap
                  && !Character.isLowerCase(text.charAt(after + 1))
                  && !(c == '.' && endsInAbbreviation(text, start, at)))) {
            ends.add(after);
          }
          at = after - 1;
        }
      }
      if (row || !wrapsAt(text, end)) {
        ends.add(Math.min(end + 1, text.length()));
      }
    }
    return ends;
  }

  /** Also an initial, or the number of a list item. */
  private static boolean endsInAbbreviation(String text, int lineStart, int end) {
    int start = end;
    while (start > Math.max(lineStart, end - 8)
        && Character.isLetterOrDigit(text.charAt(start - 1))) {
      start--;
    }
    String word = text.substring(start, end);
    return ABBREVIATIONS.contains(word)
        || (word.length() == 1 && Character.isLetter(word.charAt(0)))
        || (end - lineStart <= 8 && text.substring(lineStart, end).matches("[ #]*\\d{1,3}"));
  }

  private static boolean isStop(char c) {
    return c == '.' || c == '!' || c == '?' || c == '。' || c == '！' || c == '？';
  }

  private static boolean opens(String text, int at) {
    return at == 0 || !Character.isLetterOrDigit(text.charAt(at - 1));
  }

  static boolean isRow(String line) {
    return line.stripLeading().startsWith("|") || line.contains(" | ");
  }

  /** Whether a sentence goes on after this line break, as in text that was wrapped by hand. */
  private static boolean wrapsAt(String text, int lineEnd) {
    return lineEnd > 0
        && lineEnd + 1 < text.length()
        && Character.isLowerCase(text.charAt(lineEnd + 1))
        && (Character.isLetterOrDigit(text.charAt(lineEnd - 1)) || text.charAt(lineEnd - 1) == ',');
  }

  /** Without bold marks and the targets of links, whose numbers a reader never sees. */
  static String visible(String written) {
    String markdown = written.replace("&nbsp;", " ").replace("&amp;", "&").replace("{,}", ",");
    StringBuilder text = new StringBuilder(markdown.length());
    int opened = -1;
    int kept = 0;
    char[] chars = markdown.toCharArray();
    for (int at = 0; at + 1 < chars.length; at++) {
      char c = chars[at];
      char next = chars[at + 1];
      if (c == '[') {
        opened = text.length() + at - kept;
      } else if ((c == '*' && next == '*') || (c == '\\' && "$%.*_#&-".indexOf(next) >= 0)) {
        text.append(markdown, kept, at);
        at++;
        kept = c == '*' ? at + 1 : at;
      } else if (c == ']' && next == '(' && opened >= 0) {
        int close = markdown.indexOf(')', at, Math.min(markdown.length(), at + LONGEST_LINK));
        if (close > 0 && isAddress(markdown, at + 2)) {
          text.append(markdown, kept, at).deleteCharAt(opened);
          at = close;
          kept = close + 1;
        }
        opened = -1;
      }
    }
    return kept == 0 ? markdown : text.append(markdown, kept, markdown.length()).toString();
  }

  private static boolean isAddress(String text, int at) {
    return text.startsWith("http", at) || "/#.<".indexOf(text.charAt(at)) >= 0;
  }

  /** On one line, and without the marks of a heading, a quote or a list item. */
  static String tidy(String sentence) {
    return BLOCK_MARK.matcher(Text.oneLine(sentence)).replaceFirst("");
  }
}
