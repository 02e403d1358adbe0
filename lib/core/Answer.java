package lib.core;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A whole answer.
 *
 * @param text Markdown, in which {@code [n]} means the citation whose index is n
 * @param citations every source, by index. Indexes can have gaps, and a URL can stand under two
 * @param model the one that answered, which may not be the one asked for
 * @param notes whatever the reader must know to trust the answer
 * @param calls the model's requests to run the question's tool; with some, the text may be empty
 * @param reasoning the {@code <think>} block that stood before the text, as written; usually empty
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
    List<Tool.Call> calls,
    String reasoning) {
  /** The note on an answer that has reasoning and no text. */
  public static final String ONLY_THOUGHT = "The model only thought, and gave no answer.";

  public Answer {
    citations = List.copyOf(citations);
    notes = List.copyOf(notes);
    calls = List.copyOf(calls);
  }

  /** An answer without reasoning. */
  public Answer(
      String text,
      List<Citation> citations,
      Mode mode,
      String model,
      String backend,
      String id,
      @Nullable Double costUsd,
      List<String> notes,
      List<Tool.Call> calls) {
    this(text, citations, mode, model, backend, id, costUsd, notes, calls, "");
  }

  /** The same answer under the id of its saved run, with {@code earlier} notes put first. */
  public Answer saved(String runId, List<String> earlier) {
    Set<String> all = new LinkedHashSet<>(earlier);
    all.addAll(notes);
    return new Answer(
        text, citations, mode, model, backend, runId, costUsd, List.copyOf(all), calls, reasoning);
  }

  /** A stretch of this answer, such as a page, with only these sources. */
  public Answer part(String stretch, List<Citation> sources) {
    return new Answer(stretch, sources, mode, model, backend, id, costUsd, notes, List.of());
  }

  /** The sources that the text cites, or all of them when it cites none. */
  public List<Citation> cited() {
    Set<Integer> numbers = Marker.numbersIn(text);
    List<Citation> cited = new ArrayList<>();
    for (Citation citation : citations) {
      if (numbers.contains(citation.index())) {
        cited.add(citation);
      }
    }
    return cited.isEmpty() ? citations : cited;
  }

  /** The text and the sources that it cites, as {@code pplx} prints them into a pipe. */
  public String markdown() {
    return Text.printable(text.stripTrailing()) + "\n" + sourceList(cited());
  }

  /** As {@link #markdown}, but with every source, and then the notes and where it came from. */
  public String markdownInFull() {
    StringBuilder all = new StringBuilder(text.stripTrailing()).append('\n');
    all.append(sourceList(citations)).append(notes.isEmpty() ? "" : "\n");
    for (String note : notes) {
      all.append("Note: ").append(Text.oneLine(note)).append('\n');
    }
    return all + "\nid: " + id + " · " + mode + " · " + byline();
  }

  /** A blank line, a heading and a line for each page; nothing if there are none. */
  public static String sourceList(List<Citation> sources) {
    StringBuilder list = new StringBuilder(sources.isEmpty() ? "" : "\nSources:\n");
    for (ListedSource source : ListedSource.of(sources)) {
      list.append(source.line()).append('\n');
    }
    return list.toString();
  }

  /** The backend, the model and the cost where it is known. */
  public String byline() {
    String cost = costUsd == null ? "" : " · " + Money.format(costUsd);
    return backend + " · " + Text.oneLine(model) + cost;
  }
}
