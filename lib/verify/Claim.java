package lib.verify;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import lib.core.Citation;
import lib.core.Marker;

/**
 * A sentence or table row of an answer.
 *
 * @param text on one line, with its markers
 * @param statement the same without its markers
 * @param numbers the sources that it cites, or else those at the end of a paragraph that cites
 *     nowhere else
 */
record Claim(String text, String statement, Set<Integer> numbers, List<Detail> details) {
  private static final Pattern LINK =
      Pattern.compile("\\[(\\[\\d{1,5}]|[^\\[\\]\\n]{1,200}+)]\\((https?://[^\\s)]{1,2000}+)\\)");

  /** A line of a list of sources that the model wrote itself. */
  private static final Pattern LISTED_SOURCE =
      Pattern.compile("(?m)^(?:[-*] )?\\[\\^?\\d{1,5}]:? .{0,400}?https?://.*");

  /** Every sentence of the answer that says something, cited or not. */
  static List<Claim> in(String written, List<Citation> sources) {
    String answer = linksAsMarkers(LISTED_SOURCE.matcher(written).replaceAll(""), sources);
    List<Claim> claims = new ArrayList<>();
    int paragraph = 0;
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
      if (end == answer.length() || answer.charAt(end - 1) == '\n') {
        shareClosingMarkers(claims.subList(paragraph, claims.size()));
        paragraph = claims.size();
      }
      start = end;
    }
    return claims;
  }

  /** The web app often cites once, for all of a paragraph or list item. */
  private static void shareClosingMarkers(List<Claim> paragraph) {
    List<Claim> earlier = paragraph.subList(0, Math.max(0, paragraph.size() - 1));
    if (earlier.stream().allMatch(claim -> claim.numbers().isEmpty())) {
      earlier.stream()
          .filter(claim -> !claim.details().isEmpty())
          .forEach(claim -> claim.numbers().addAll(paragraph.getLast().numbers()));
    }
  }

  /** Some models cite by a link to the source, whose words may be just a number. */
  private static String linksAsMarkers(String answer, List<Citation> sources) {
    Map<String, Integer> indexes = new HashMap<>();
    sources.forEach(source -> indexes.putIfAbsent(source.url(), source.index()));
    return LINK.matcher(answer)
        .replaceAll(link -> {
          Integer index = indexes.get(link.group(2));
          String words = link.group(1).matches("\\[?\\^?\\d{1,2}]?") ? "" : "$1";
          return index == null ? "$0" : words + "[" + index + "]";
        });
  }
}
