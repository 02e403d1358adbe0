package lib.columns;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Marker;
import lib.host.Json;

/** Finds what backs a cell among the run's own results. Nothing else is ever taken as a source. */
final class CellSources {
  private static final Pattern ID = Pattern.compile("\\[?(?:web:)?(\\d{1,9})]?");

  private CellSources() {}

  /** The results that the model named. It is asked for ids, and may write a marker or a URL. */
  static List<Citation> named(Json references, Answer answer) {
    return (references.isArray() ? references.items() : List.of(references))
        .stream()
            .map(reference -> String.valueOf(reference.value()).strip())
            .flatMap(reference -> {
              Matcher id = ID.matcher(reference);
              int index = id.matches() ? Integer.parseInt(id.group(1)) : -1;
              return answer.citations().stream()
                  .filter(source -> source.index() == index || source.url().equals(reference));
            })
            .toList();
  }

  /** The results that prose cites, by a marker or a link. */
  static List<Citation> citedInText(Answer answer) {
    Set<Integer> numbers = Marker.numbersIn(answer.text());
    return answer.citations().stream()
        .filter(source ->
            numbers.contains(source.index()) || answer.text().contains("](" + source.url() + ")"))
        .toList();
  }
}
