package lib.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lib.columns.AskedColumns;
import lib.columns.Findings;
import lib.core.Text;

/** Writes CSV or TSV that a spreadsheet opens safely. */
final class CsvSink implements RowSink {
  private static final String FORMULA = "[=+@\\-\uFF1D\uFF0B\uFF20\uFF0D]";
  private static final Pattern STARTS_AS_FORMULA = Pattern.compile("\\s*" + FORMULA);

  /** Where Excel expects semicolons it ignores our quotes, and each of these starts a cell. */
  private static final Pattern FORMULA_WITHIN =
      Pattern.compile("(?<=[;\\t\\n])(?=\"*+" + FORMULA + ")");

  private final CsvWriter writer;
  private final int width;
  private final AskedColumns columns;

  CsvSink(OutputStream out, char separator, List<String> header, AskedColumns columns)
      throws IOException {
    this.columns = columns;
    width = header.size();
    // Without the byte order mark, Excel reads the file in a legacy code page.
    out.write("\uFEFF".getBytes(UTF_8));
    writer = CsvWriter.builder().fieldSeparator(separator).build(out);
    writer.writeRecord(Stream.concat(header.stream(), columns.header().stream()).toList());
  }

  @Override
  public void write(SheetRow input, Findings findings) throws IOException {
    List<String> cells = new ArrayList<>();
    for (int column = 0; column < width; column++) {
      cells.add(input.cell(column).text());
    }
    for (SheetCell cell : RowSink.flat(findings, columns)) {
      cells.add(cell.value() instanceof Number ? cell.text() : inert(cell.text()));
    }
    try {
      writer.writeRecord(cells);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static String inert(String fromTheWeb) {
    String text = FORMULA_WITHIN.matcher(Text.printable(fromTheWeb)).replaceAll(" ");
    return STARTS_AS_FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  @Override
  public void finish() throws IOException {
    writer.flush();
  }
}
