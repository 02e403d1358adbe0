package lib.core;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A whole answer.
 *
 * @param text Markdown, in which {@code [n]} means the citation whose index is n
 * @param citations every source, numbered from 1 without gaps
 * @param model the one that answered, which may not be the one asked for
 * @param notes whatever the reader must know to trust the answer
 * @param calls the model's requests to run the question's tool; with some, the text may be empty
 */
public record Answer(
    String text,
    List<Citation> citations,
    Mode mode,
    String model,
    String backend,
    String id,
    @Nullable Double costUsd,
    List<String> notes,
    List<Tool.Call> calls) {
  public Answer {
    citations = List.copyOf(citations);
    notes = List.copyOf(notes);
    calls = List.copyOf(calls);
  }

  /** The same answer under the id of its saved run, with {@code earlier} notes put first. */
  public Answer saved(String runId, List<String> earlier) {
    Set<String> all = new LinkedHashSet<>(earlier);
    all.addAll(notes);
    return new Answer(
        text, citations, mode, model, backend, runId, costUsd, List.copyOf(all), calls);
  }

  /** The sources that {@code part} of the text cites, or all of them when the answer cites none. */
  public List<Citation> citedIn(String part) {
    List<Citation> cited = marked(part);
    return cited.isEmpty() && marked(text).isEmpty() ? citations : cited;
  }

  private List<Citation> marked(String part) {
    Set<Integer> numbers = Markers.numbersIn(part);
    return citations.stream().filter(citation -> numbers.contains(citation.index())).toList();
  }
}
