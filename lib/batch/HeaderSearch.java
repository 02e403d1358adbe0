package lib.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import lib.columns.ColumnName;
import lib.core.Failure;
import lib.core.Text;
import org.jspecify.annotations.Nullable;

/** Finds the row that names all of a template's fields, and with it the way to read the file. */
final class HeaderSearch {
  private static final int ROWS_SEARCHED = 100;

  /**
   * A row that could be the header.
   *
   * @param above how many rows that are not blank come before it
   */
  record Candidate(
      RowSource source, SheetRow row, int above, List<String> missing, boolean startsTable) {
    /**
     * A title or a line of export details can hold a field's name, and so can a row of data. So the
     * first row that fits is the header, unless a wider table starts below it.
     */
    boolean beats(Candidate other) {
      if (row.number() == other.row.number()) {
        return row.cells().size() > other.row.cells().size();
      }
      boolean isLater = row.number() > other.row.number();
      Candidate first = isLater ? other : this;
      Candidate second = isLater ? this : other;
      return isLater == (second.startsTable && second.row.width() > first.row.width());
    }
  }

  private final List<String> fields;

  /** Rows that fit and stand as a header would: below a blank row, or wider than all above. */
  private final List<Candidate> rivals = new ArrayList<>();

  private @Nullable Candidate found;
  private @Nullable Candidate nearest;
  private @Nullable Failure fault;

  private HeaderSearch(List<String> fields) {
    this.fields = fields;
  }

  /**
   * Searches the top of each reading, or only the first row where that is known to be the header.
   */
  static Candidate find(
      List<RowSource> readings, List<String> fields, String name, boolean firstRowOnly) {
    HeaderSearch search = new HeaderSearch(fields);
    readings.forEach(source -> search.scan(source, firstRowOnly ? 1 : ROWS_SEARCHED));
    if (search.found != null) {
      search.refuseDoubt(search.found, name);
      return search.found;
    }
    Candidate nearest = search.nearest;
    if (nearest == null) {
      throw search.fault != null
          ? search.fault
          : Failure.usage(name + " is empty.", "Check that it was saved.");
    }
    List<String> names = nearest.row().texts().stream().filter(text -> !text.isBlank()).toList();
    throw Failure.usage(
        name
            + " has no column "
            + quoted(nearest.missing())
            + ". Its columns seem to be "
            + Text.brief(quoted(names), 400)
            + ".",
        "Name them in a template, as in \"Tell me about {"
            + Text.brief(names.getFirst(), 40)
            + "}\".");
  }

  /** Details above a table can look just like a table, and then only the user knows which is. */
  private void refuseDoubt(Candidate header, String name) {
    for (Candidate rival : rivals) {
      if (rival.source().equals(header.source())
          && rival.above() > header.above()
          && !rival.row().repeats(header.row())) {
        throw Failure.usage(
            "Rows "
                + header.row().number()
                + " and "
                + rival.row().number()
                + " of "
                + name
                + " could both be the header.",
            "Delete whatever stands above the header, or give the column another name.");
      }
    }
  }

  private void scan(RowSource source, int limit) {
    List<SheetRow> top = new ArrayList<>();
    try {
      source
          .rows()
          .limit(10L * ROWS_SEARCHED)
          .filter(row -> row.width() > 0)
          .limit(limit)
          .forEach(top::add);
    } catch (Failure failure) {
      // With the wrong separator, rightly quoted cells look misquoted.
      fault = failure;
    }
    for (int above = 0; above < top.size(); above++) {
      SheetRow row = top.get(above);
      Set<String> keys = row.texts().stream().map(ColumnName::key).collect(Collectors.toSet());
      List<String> missing = new ArrayList<>(fields.stream().distinct().toList());
      missing.removeIf(field -> keys.contains(ColumnName.key(field)));
      Candidate candidate = new Candidate(source, row, above, missing, startsTable(top, above));
      if (missing.isEmpty() && (found == null || candidate.beats(found))) {
        found = candidate;
      }
      if (missing.isEmpty()
          && above > 0
          && (followsBlank(row, top.get(above - 1)) || row.width() > widest(top, above))) {
        rivals.add(candidate);
      }
      if (nearest == null
          || missing.size() < nearest.missing().size()
          || (missing.size() == nearest.missing().size() && row.width() > nearest.row().width())) {
        nearest = candidate;
      }
    }
  }

  /** Whether this row is wider than all above it, and so are most below, with their empty cells. */
  private static boolean startsTable(List<SheetRow> top, int at) {
    int widest = widest(top, at);
    List<SheetRow> below = top.subList(at + 1, top.size());
    return top.get(at).width() > widest
        && 2 * below.stream().filter(row -> row.cells().size() > widest).count() > below.size();
  }

  private static int widest(List<SheetRow> top, int above) {
    return top.subList(0, above).stream().mapToInt(SheetRow::width).max().orElse(0);
  }

  private static boolean followsBlank(SheetRow row, SheetRow before) {
    return row.number() > before.number() + String.join(",", before.texts()).lines().count();
  }

  private static String quoted(List<String> names) {
    return names.stream()
        .map(name -> "\"" + Text.brief(name, 60) + "\"")
        .collect(Collectors.joining(", "));
  }
}
