package lib.batch;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lib.columns.AskedColumns;
import lib.columns.Findings;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes a workbook of one sheet, in which text is never a formula. */
final class XlsxSink implements RowSink {
  static final int LONGEST_CELL = 32_767;
  static final String DATE = "yyyy-mm-dd";
  static final String DATE_AND_TIME = "yyyy-mm-dd hh:mm:ss";

  /** Excel has no dates before 1900, and programs disagree on its first two months. */
  private static final LocalDate FIRST_DATE = LocalDate.of(1900, 3, 1);

  /** What XML cannot hold, and the underscore of text that would be read as such an escape. */
  private static final Pattern NEEDS_ESCAPE =
      Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F]|(?=" + XlsxRows.ESCAPE.pattern() + ")_");

  private final Workbook workbook;
  private final Worksheet sheet;
  private final int width;
  private final AskedColumns columns;
  private int row;

  XlsxSink(OutputStream out, List<String> header, AskedColumns columns) {
    this.columns = columns;
    width = header.size();
    workbook = new Workbook(out, "pplx", null);
    sheet = workbook.newWorksheet("Answers");
    sheet.freezePane(0, 1);
    List<String> names = Stream.concat(header.stream(), columns.header().stream()).toList();
    for (int column = 0; column < names.size(); column++) {
      text(column, names.get(column));
      sheet.style(0, column).bold().set();
      sheet.width(column, Math.clamp(names.get(column).length() + 2, 20, 60));
    }
  }

  @Override
  public void write(SheetRow input, Findings findings) throws IOException {
    if (row % 500 == 0) {
      sheet.flush();
    }
    row++;
    for (int column = 0; column < width; column++) {
      put(column, input.cell(column));
    }
    List<SheetCell> added = RowSink.flat(findings, columns);
    if (added.stream().anyMatch(cell -> cell.text().length() > LONGEST_CELL)) {
      added =
          RowSink.flat(
              findings.withNote(
                  "A cell is cut at Excel's limit of 32,767 characters. A .csv or .jsonl output"
                      + " holds it whole."),
              columns);
    }
    for (int column = 0; column < added.size(); column++) {
      put(width + column, added.get(column));
    }
  }

  private void put(int column, SheetCell cell) {
    String format = cell.format();
    switch (cell.value()) {
      case Boolean truth -> sheet.value(row, column, truth);
      case Number number when isExact(number) -> sheet.value(row, column, number);
      case LocalDate date when isInRange(date) -> {
        sheet.value(row, column, date);
        format = Objects.requireNonNullElse(format, DATE);
      }
      case LocalDateTime moment when isInRange(moment.toLocalDate()) ->
          sheet.value(row, column, moment);
      case null, default -> {
        text(column, cell.text());
        format = null;
      }
    }
    if (format != null) {
      sheet.style(row, column).format(format).set();
    }
  }

  /** Excel keeps 15 digits, and would change a longer number. */
  private static boolean isExact(Number number) {
    BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
    return exact.precision() <= 15 && Math.abs((long) exact.scale()) < 290;
  }

  private static boolean isInRange(LocalDate date) {
    return !date.isBefore(FIRST_DATE) && date.getYear() <= 9999;
  }

  private void text(int column, String whole) {
    String text =
        NEEDS_ESCAPE
            .matcher(whole.substring(0, Math.min(whole.length(), LONGEST_CELL)))
            .replaceAll(odd -> String.format(Locale.ROOT, "_x%04X_", (int) odd.group().charAt(0)));
    if (!text.equals(text.strip())) {
      // Only shared strings keep the spaces at their ends, but they stay in memory until the end.
      sheet.value(row, column, text);
    } else if (!text.isEmpty()) {
      sheet.inlineString(row, column, text);
    }
  }

  @Override
  public void finish() throws IOException {
    workbook.finish();
  }
}
