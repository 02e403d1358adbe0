package lib.batch;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lib.core.Failure;
import org.jspecify.annotations.Nullable;

/** Reads separated text with one separator. */
final class CsvRows implements RowSource {
  /** Stands for the separator of a file with one column, in which commas are plain text. */
  private static final char NO_SEPARATOR = '\uFFFF';

  /**
   * A last line of our own. FastCSV lets an unclosed quote swallow the rest of a file in silence,
   * and then it swallows this too.
   */
  private static final String END = "\uFFFE";

  private final String text;
  private final char separator;
  private final String name;

  private CsvRows(String text, char separator, String name) {
    this.text = text;
    this.separator = separator;
    this.name = name;
  }

  /** The ways in which the text may be meant. The header decides between them. */
  static List<RowSource> readings(String text, String name) {
    String ended = text + "\n" + END;
    return Stream.of(NO_SEPARATOR, ',', ';', '\t', '|')
        .<RowSource>map(separator -> new CsvRows(ended, separator, name))
        .toList();
  }

  @Override
  public Stream<SheetRow> rows() {
    Iterator<CsvRecord> records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .skipEmptyLines(false)
            .trimWhitespacesAroundQuotes(true)
            .ofCsvRecord(text)
            .iterator();
    return Stream.iterate(next(records, 0), Objects::nonNull, row -> next(records, row.number()));
  }

  private @Nullable SheetRow next(Iterator<CsvRecord> records, long previous) {
    try {
      CsvRecord record = records.next();
      List<String> fields = record.getFields();
      if (fields.equals(List.of(END))) {
        return null;
      }
      if (fields.getLast().endsWith(END)) {
        throw misquoted("a quote that is never closed, in line " + record.getStartingLineNumber());
      }
      return new SheetRow(
          record.getStartingLineNumber(), fields.stream().map(SheetCell::of).toList());
    } catch (CsvParseException e) {
      throw misquoted("a stray quote or an overlong row, in the row after line " + previous)
          .causedBy(e);
    }
  }

  private Failure misquoted(String fault) {
    return Failure.usage(
        name + " has " + fault + ".",
        "Put that cell in quotes, and write each quote inside it twice.");
  }
}
