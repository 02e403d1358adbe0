package lib.verify;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import lib.core.Marker;

/**
 * A sentence or table row of an answer.
 *
 * @param text on one line, with its markers
 * @param statement the same without its markers
 * @param numbers the sources that it cites, if any
 */
record Claim(String text, String statement, Set<Integer> numbers, List<Detail> details) {
  /** Every sentence of the answer that says something, cited or not. */
  static List<Claim> in(String answer) {
    List<Claim> claims = new ArrayList<>();
    Queue<Marker> markers = new ArrayDeque<>(Marker.in(answer));
    int start = 0;
    for (int end : Sentences.ends(answer)) {
      Set<Integer> numbers = new LinkedHashSet<>();
      StringBuilder unmarked = new StringBuilder();
      int kept = start;
      while (!markers.isEmpty() && markers.element().start() < end) {
        Marker marker = markers.remove();
        numbers.addAll(marker.numbers());
        unmarked.append(answer, kept, marker.start()).append(' ');
        kept = Math.min(marker.end(), end);
      }
      String statement =
          Sentences.tidy(Sentences.visible(unmarked.append(answer, kept, end).toString()));
      String text = Sentences.tidy(Sentences.visible(answer.substring(start, end)));
      if (statement.codePoints().anyMatch(Character::isLetterOrDigit)) {
        claims.add(new Claim(text, statement, numbers, Detail.in(statement)));
      } else if (!claims.isEmpty()) {
        // Markers on a line of their own belong to what stands before them.
        claims.getLast().numbers().addAll(numbers);
      }
      start = end;
    }
    return claims;
  }
}
