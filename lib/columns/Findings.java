package lib.columns;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Citation;
import org.jspecify.annotations.Nullable;

/**
 * What one question adds to a row.
 *
 * @param facts one for each asked column, or none where there is no answer
 * @param id of the saved run
 */
public record Findings(
    List<Fact> facts,
    List<String> notes,
    @Nullable String error,
    @Nullable Double costUsd,
    @Nullable String id) {
  /**
   * One asked cell.
   *
   * @param value a String, BigDecimal, Boolean, LocalDate or JSON object; null if it was not found
   * @param sources from the run's own results
   * @param numbered whether the value cites them by their indexes
   */
  public record Fact(@Nullable Object value, List<Citation> sources, boolean numbered) {
    public static final Fact NONE = new Fact(null, List.of(), false);

    /** For JSON. Where the value cites them, {@code [n]} is the n-th and a gap is empty. */
    public List<String> urls() {
      if (!numbered) {
        return sources.stream().map(Citation::url).distinct().toList();
      }
      List<String> unplaced = new ArrayList<>();
      List<String> urls = Citation.urlsByIndex(sources, source -> unplaced.add(source.url()));
      return Stream.concat(urls.stream(), unplaced.stream()).toList();
    }

    /** For a cell. Where the value cites them, each follows its number. */
    public String urlsInOneLine() {
      return sources.stream()
          .map(source -> (numbered ? "[" + source.index() + "] " : "") + source.url())
          .distinct()
          .collect(Collectors.joining(" "));
    }
  }

  public static final Findings NONE = new Findings(List.of(), List.of(), null, null, null);

  public boolean isAnswered() {
    return !facts.isEmpty();
  }

  public Findings withNote(String note) {
    List<String> all = new ArrayList<>(notes);
    all.add(note);
    return new Findings(facts, all, error, costUsd, id);
  }

  public Findings withError(String why) {
    return new Findings(facts, notes, why, costUsd, id);
  }

  public Findings withCost(@Nullable Double usd) {
    return new Findings(facts, notes, error, usd, id);
  }
}
