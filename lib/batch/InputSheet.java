package lib.batch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lib.columns.ColumnName;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** The table that a batch reads, checked from end to end, with the question of each row. */
public final class InputSheet {
  static final int MOST_ROWS = 100_000;
  private static final int MOST_COLUMNS = 1_000;
  private static final int MOST_BYTES = 32 << 20;

  private static final Pattern SPREADSHEET_ERROR =
      Pattern.compile("#(N/A|REF!|VALUE!|NAME\\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)");

  /** A row with either its question or the reason why it has none. */
  record Item(SheetRow row, @Nullable String question, @Nullable String fault) {}

  private final String name;
  private final @Nullable Path file;
  private final SheetFormat format;
  private final Template template;
  private final HeaderSearch.Candidate header;
  private final List<Integer> fieldColumns;
  private int width;
  private int size;
  private int longestCell;

  /** Reads a file, or standard input for {@code -}. Whatever is wrong with it fails here. */
  public InputSheet(Host host, String typed, @Nullable String templateText) {
    file = typed.equals("-") ? null : host.path(typed);
    name = file == null ? "Standard input" : typed;
    format = SheetFormat.of(typed);
    template =
        Template.parse(
            templateText != null
                ? templateText
                : format == SheetFormat.LINES ? "{line}" : "{question}");
    List<RowSource> readings =
        readings(
            file == null ? Disk.read(host.in(), MOST_BYTES, name) : Disk.read(file, MOST_BYTES));
    boolean headed = format != SheetFormat.LINES && format != SheetFormat.JSONL;
    header =
        HeaderSearch.find(
            readings,
            template.fields(),
            format == SheetFormat.XLSX ? "The first sheet of " + name : name,
            !headed);
    fieldColumns = template.fields().stream().map(this::column).toList();
    measure(header.row());
    rows()
        .forEach(row -> {
          measure(row);
          if (++size > MOST_ROWS) {
            throw Failure.usage(name + " has over 100,000 rows.", "Split it.");
          }
        });
    if (size == 0) {
      throw Failure.usage(name + " has no rows to ask about.", "Check that it was saved whole.");
    }
  }

  private List<RowSource> readings(byte[] content) {
    if (format == SheetFormat.XLSX) {
      return List.of(new XlsxRows(content, name));
    }
    String text = Disk.text(content, name);
    // UTF-16 without a byte order mark passes for UTF-8 with a NUL beside each letter.
    if (text.substring(0, Math.min(2, text.length())).indexOf(0) >= 0) {
      throw Failure.usage(name + " is not UTF-8 text.", "Save it as UTF-8.");
    }
    return switch (format) {
      case JSONL -> List.of(LineRows.json(text, name));
      case LINES -> List.of(LineRows.plain(text));
      default -> CsvRows.readings(text, name);
    };
  }

  private int column(String field) {
    String key = ColumnName.key(field);
    int[] columns =
        IntStream.range(0, header.row().cells().size())
            .filter(at -> ColumnName.key(header.row().cell(at).text()).equals(key))
            .toArray();
    if (columns.length > 1) {
      throw Failure.usage(
          name
              + " has the column \""
              + field
              + "\" twice, as columns "
              + (columns[0] + 1)
              + " and "
              + (columns[1] + 1)
              + ".",
          "Rename one of them.");
    }
    return columns[0];
  }

  private void measure(SheetRow row) {
    width = Math.max(width, row.width());
    checkWidth(width, name);
    for (SheetCell cell : row.cells()) {
      longestCell = Math.max(longestCell, cell.text().length());
    }
  }

  static void checkWidth(int columns, String name) {
    if (columns > MOST_COLUMNS) {
      throw Failure.usage(name + " has over 1,000 columns.", "Leave out some.");
    }
  }

  private Stream<SheetRow> rows() {
    // An object whose values are all empty was still written as a row.
    return header
        .source()
        .rows()
        .filter(row -> row.width() > 0 || format == SheetFormat.JSONL)
        .skip(header.above() + 1L);
  }

  /** The rows below the header that are not blank. */
  Stream<Item> items() {
    return rows().map(this::item);
  }

  private Item item(SheetRow row) {
    if (format != SheetFormat.XLSX && row.width() > header.row().cells().size()) {
      return new Item(
          row,
          null,
          "Not asked: the row has more cells than the header. A cell that holds the separator needs"
              + " quotes.");
    }
    if (row.width() > 1 && header.row().number() > 0 && row.repeats(header.row())) {
      return new Item(row, null, "Not asked: the row repeats the header.");
    }
    List<String> values = new ArrayList<>();
    for (int column : fieldColumns) {
      String value = Template.tidy(row.cell(column).text());
      String fault =
          value.isEmpty()
              ? " is empty."
              : SPREADSHEET_ERROR.matcher(value).matches()
                  ? " holds the error " + value + "."
                  : XlsxRows.UNCALCULATED.equals(row.cell(column).format())
                      ? " is a formula that was saved without its value."
                      : null;
      if (fault != null) {
        return new Item(row, null, "Not asked: " + template.fields().get(values.size()) + fault);
      }
      values.add(value);
    }
    return new Item(row, template.fill(values), null);
  }

  /** A name for each column that holds anything, as it is written. It may be empty. */
  List<String> header() {
    return IntStream.range(0, width).mapToObj(at -> header.row().cell(at).text()).toList();
  }

  /** The header's row, if rows above it are left out. */
  @Nullable Long headerRowBelowTitle() {
    return header.above() == 0 ? null : header.row().number();
  }

  String name() {
    return name;
  }

  @Nullable Path file() {
    return file;
  }

  int size() {
    return size;
  }

  int longestCell() {
    return longestCell;
  }
}
