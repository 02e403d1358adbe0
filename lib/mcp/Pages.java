package lib.mcp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Markers;

/** Cuts a long answer into pages that join to the original, each with the sources that it cites. */
public final class Pages {
  /** Under the smallest size at which a known client cuts a result off. */
  static final int CHARACTERS = 24_000;

  private static final int LONGEST_MARKER = "[web: 99999]".length();

  /** A stretch of the text. An answer that cites nothing has all its sources on each. */
  public record Page(String text, List<Citation> sources) {}

  private Pages() {}

  /** At least one page, none over {@code size} characters. */
  public static List<Page> of(Answer answer, int size) {
    String text = answer.text();
    if (text.length() <= size) {
      return List.of(new Page(text, answer.citedIn(text)));
    }
    // Only the whole text shows what is code, so markers are found there, and flagged in place.
    Queue<List<Integer>> markers = new ArrayDeque<>();
    String flagged = new Markers(flagging(markers)).finish(text.replace("[web:", "[web;"));
    List<Page> pages = new ArrayList<>();
    List<Citation> everywhere = answer.citedIn("");
    int start = 0;
    while (start < text.length()) {
      int end = end(text, start, size);
      Set<Integer> cited = new HashSet<>();
      for (int i = start; i < end; i++) {
        if (flagged.charAt(i) == '{' && text.charAt(i) != '{') {
          cited.addAll(markers.remove());
        }
      }
      List<Citation> sources =
          answer.citations().stream().filter(source -> cited.contains(source.index())).toList();
      pages.add(new Page(text.substring(start, end), everywhere.isEmpty() ? sources : everywhere));
      start = end;
    }
    return pages;
  }

  /** Starts each marker with a brace, and queues the numbers that it cites. */
  private static Markers.Rewriter flagging(Queue<List<Integer>> markers) {
    return new Markers.Rewriter() {
      @Override
      public String rewrite(int number, boolean labelled) {
        return list("[" + number + "]", List.of(number), true);
      }

      @Override
      public String list(String written, List<Integer> numbers, boolean sure) {
        markers.add(numbers);
        return "{" + written.substring(1);
      }
    };
  }

  /** After a paragraph, a line or a word if the page's last quarter has one. */
  private static int end(String text, int start, int size) {
    int limit = start + size;
    if (limit >= text.length()) {
      return text.length();
    }
    int from = limit - size / 4;
    String tail = text.substring(from, limit);
    int end = limit;
    for (String gap : List.of("\n\n", "\n", " ")) {
      if (tail.contains(gap)) {
        end = from + tail.lastIndexOf(gap) + gap.length();
        break;
      }
    }
    for (int i = end - 1; i > Math.max(start, end - LONGEST_MARKER) && text.charAt(i) != ']'; i--) {
      if (text.charAt(i) == '[') {
        end = i;
        break;
      }
    }
    return Character.isSurrogatePair(text.charAt(end - 1), text.charAt(end)) ? end - 1 : end;
  }
}
