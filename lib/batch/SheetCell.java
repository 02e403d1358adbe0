package lib.batch;

import java.math.BigDecimal;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a table.
 *
 * @param text what a question or a CSV file gets
 * @param value what JSON or a workbook gets: a JSON value, a LocalDate or a LocalDateTime
 * @param format a workbook's number format
 */
record SheetCell(String text, @Nullable Object value, @Nullable String format) {
  /** A cell that the row does not have, as against one that is empty or null. */
  static final SheetCell ABSENT = new SheetCell("", null, "");

  static SheetCell of(@Nullable Object value) {
    String text =
        switch (value) {
          case null -> "";
          // A huge exponent is left as one, or its zeros would fill the memory.
          case BigDecimal number when Math.abs((long) number.scale()) <= 400 ->
              number.toPlainString();
          default ->
              new Json(value).isObject() || new Json(value).isArray()
                  ? Json.write(value)
                  : value.toString();
        };
    return new SheetCell(text, value, null);
  }
}
