package lib.batch;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lib.core.Failure;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/**
 * Reads the first sheet that a workbook shows. A formula gives the value that was saved with it.
 */
final class XlsxRows implements RowSource {
  private static final int MOST_UNPACKED = 128 << 20;

  /** The format of a formula that was saved without its value, which no question may use. */
  static final String UNCALCULATED = "uncalculated";

  /** How a workbook writes a character that XML cannot hold. */
  static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  /** Quoted text, escaped characters, padding, colours and locales: all that is not a pattern. */
  private static final Pattern DECORATION =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");

  /** Such as 00000 or 000\-0000, with which codes keep their leading zeros. */
  private static final Pattern PADDED = Pattern.compile("0[0 \\\\-]*0");

  /** Excel shows 15 digits, and saves 0.1 + 0.2 as 0.30000000000000004. */
  private static final MathContext SHOWN = new MathContext(15);

  private final byte[] content;
  private final String name;
  private final boolean hasStyles;
  private volatile boolean countsFrom1904;
  private volatile @Nullable Boolean calculated;

  XlsxRows(byte[] content, String name) {
    this.content = content;
    this.name = name;
    hasStyles = guarded(this::measure).stream().anyMatch(part -> part.contains("styles"));
  }

  /** Unpacks every part, since the sizes that an archive states can lie, and gives their names. */
  private List<String> measure() throws IOException {
    List<String> parts = new ArrayList<>();
    long size = 0;
    byte[] buffer = new byte[1 << 16];
    try (ZipFile zip = ZipFile.builder().setByteArray(content).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        parts.add(entry.getName().toLowerCase(Locale.ROOT));
        try (InputStream in = zip.getInputStream(entry)) {
          for (int count = 0; count >= 0; count = in.read(buffer)) {
            size += count;
            if (size > MOST_UNPACKED) {
              throw Failure.usage(
                  name + " unpacks to over " + (MOST_UNPACKED >> 20) + " MiB.",
                  "Save the sheet alone, or as CSV.");
            }
          }
        }
      }
    }
    return parts;
  }

  @Override
  public Stream<SheetRow> rows() {
    Iterator<Row> rows = open().iterator();
    return Stream.iterate(next(rows), Objects::nonNull, _ -> next(rows));
  }

  /** It is all in memory, so there is nothing to close. */
  private Stream<Row> open() {
    return guarded(() -> {
      ReadableWorkbook book =
          new ReadableWorkbook(
              new ByteArrayInputStream(content), new ReadingOptions(hasStyles, false));
      countsFrom1904 = book.isDate1904();
      return book.getSheets()
          .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
          .findFirst()
          .orElseThrow()
          .openStream();
    });
  }

  private @Nullable SheetRow next(Iterator<Row> rows) {
    return guarded(() -> {
      if (!rows.hasNext()) {
        return null;
      }
      Row row = rows.next();
      return new SheetRow(row.getRowNum(), row.stream().map(this::cell).toList());
    });
  }

  /** The library reports a damaged file with whatever exception comes to hand. */
  private <T extends @Nullable Object> T guarded(Callable<T> reading) {
    try {
      return reading.call();
    } catch (Failure failure) {
      throw failure;
    } catch (Exception e) {
      throw Failure.usage(
              name
                  + " is not an xlsx workbook that can be read. It may be damaged, locked with a"
                  + " password, or in another format.",
              "Open it, and save it again as an Excel Workbook (.xlsx) or as CSV.")
          .causedBy(e);
    }
  }

  private SheetCell cell(@Nullable Cell cell) {
    if (cell == null) {
      return SheetCell.ABSENT;
    }
    return switch (cell.getValue()) {
      case null -> isFormula(cell) && !isCalculated() ? uncalculated(cell) : SheetCell.ABSENT;
      case BigDecimal number -> number(cell, number);
      case String text ->
          SheetCell.of(
              ESCAPE
                  .matcher(text)
                  .replaceAll(code ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(code.group(1), 16)))));
      case Object other -> SheetCell.of(other);
    };
  }

  private static boolean isFormula(@Nullable Cell cell) {
    return cell != null && cell.getFormula() != null;
  }

  /**
   * A formula without a value either gave empty text, or was written by a program that calculates
   * nothing. The other formulas tell which.
   */
  private boolean isCalculated() {
    if (calculated == null) {
      calculated =
          open().flatMap(Row::stream).anyMatch(cell -> isFormula(cell) && cell.getValue() != null);
    }
    return calculated;
  }

  private static SheetCell uncalculated(Cell cell) {
    String formula = "=" + cell.getFormula();
    return new SheetCell(formula, formula, UNCALCULATED);
  }

  private SheetCell number(Cell cell, BigDecimal saved) {
    String format = format(cell);
    BigDecimal number = (saved.scale() > 0 ? saved.round(SHOWN) : saved).stripTrailingZeros();
    number = number.scale() < 0 && number.scale() > -30 ? number.setScale(0) : number;
    SheetCell plain = SheetCell.of(number);
    if (format == null || number.abs().doubleValue() > 1e30) {
      return plain;
    }
    String pattern = DECORATION.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean isTime = pattern.matches("(?s)[^yd]*[hs][^yd]*");
    if (pattern.matches("(?s).*[ymdhs].*")
        && number.doubleValue() > (isTime ? -1e-9 : -693_594)
        && number.doubleValue() < 2_958_466) {
      LocalDateTime moment = moment(cell, number);
      if (isTime) {
        long seconds = Math.round(number.doubleValue() * 86_400);
        String time =
            String.format(
                Locale.ROOT, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
        return new SheetCell(time, number, format);
      }
      Object date = moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? moment.toLocalDate() : moment;
      return new SheetCell(date.toString(), date, format);
    }
    String text = plain.text();
    if (pattern.contains("%")) {
      text = SheetCell.of(number.movePointRight(2)).text() + "%";
    } else if (PADDED.matcher(format).matches() && text.chars().allMatch(Character::isDigit)) {
      text = padded(text, format.replace("\\", ""));
    }
    return new SheetCell(text, number, format);
  }

  /** LibreOffice saves dates before 1900 as negative days, and counts no 29 February 1900. */
  private LocalDateTime moment(Cell cell, BigDecimal days) {
    LocalDate zero = countsFrom1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30);
    return days.signum() >= 0
        ? cell.asDate()
        : zero.atStartOfDay().plusSeconds(Math.round(days.doubleValue() * 86_400));
  }

  /** Some built-in formats mean "a date as this computer writes it", and have no pattern. */
  private static @Nullable String format(Cell cell) {
    int id = Objects.requireNonNullElse(cell.getDataFormatId(), 0);
    if (id == 22) {
      return XlsxSink.DATE_AND_TIME;
    }
    if (id == 32 || id == 33) {
      return "h:mm:ss";
    }
    boolean localDate = id == 14 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    return localDate ? XlsxSink.DATE : cell.getDataFormatString();
  }

  private static String padded(String digits, String format) {
    StringBuilder text = new StringBuilder(format);
    int left = digits.length();
    for (int at = text.length() - 1; at >= 0 && left > 0; at--) {
      if (text.charAt(at) == '0') {
        text.setCharAt(at, digits.charAt(--left));
      }
    }
    return digits.substring(0, left) + text;
  }
}
