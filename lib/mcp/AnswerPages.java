package lib.mcp;

import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Marker;

/** Cuts a long answer into pages that join to the original, each with the sources that it cites. */
public final class AnswerPages {
  /** Under the smallest size at which a known client cuts a result off. */
  static final int CHARACTERS = 24_000;

  private static final int LONGEST_MARKER = "[web: 99999]".length();

  /**
   * A stretch of the text, and its sources without their snippets. An answer that cites nothing has
   * all its sources on each.
   */
  public record AnswerPage(String text, List<Citation> sources) {}

  private AnswerPages() {}

  /** At least one page, none over {@code size} characters. */
  public static List<AnswerPage> of(Answer answer, int size) {
    String text = answer.text();
    List<Citation> cited = answer.cited().stream().map(Citation::withoutSnippet).toList();
    if (text.length() <= size) {
      return List.of(new AnswerPage(text, cited));
    }
    // Only the whole text shows what is code, so the markers are found there.
    Queue<Marker> markers = new ArrayDeque<>(Marker.in(text));
    Set<Integer> indexes = cited.stream().map(Citation::index).collect(Collectors.toSet());
    boolean citesNone =
        markers.stream().flatMap(marker -> marker.numbers().stream()).noneMatch(indexes::contains);
    List<Integer> ends = ends(text, size);
    List<List<Citation>> sources = new ArrayList<>();
    for (int end : ends) {
      Set<Integer> here = new HashSet<>();
      while (!markers.isEmpty() && markers.element().start() < end) {
        here.addAll(markers.remove().numbers());
      }
      sources.add(
          citesNone
              ? cited
              : cited.stream().filter(source -> here.contains(source.index())).toList());
    }
    // A page's text is copied only when it is read, so keeping the list does not double the answer.
    return new AbstractList<>() {
      @Override
      public AnswerPage get(int index) {
        return new AnswerPage(
            text.substring(index == 0 ? 0 : ends.get(index - 1), ends.get(index)),
            sources.get(index));
      }

      @Override
      public int size() {
        return ends.size();
      }
    };
  }

  /** Where each page of the text ends. */
  static List<Integer> ends(String text, int size) {
    List<Integer> ends = new ArrayList<>();
    for (int start = 0; start < text.length(); start = ends.getLast()) {
      ends.add(end(text, start, size));
    }
    return ends;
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
