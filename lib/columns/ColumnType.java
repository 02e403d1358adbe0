package lib.columns;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an asked column holds. */
public enum ColumnType {
  TEXT("string", "text"),
  INT("integer", "a whole number"),
  NUMBER("number", "a number"),
  BOOL("boolean", "true or false"),
  DATE("string", "a date as YYYY-MM-DD");

  /** No separators and no leading zeros, which mean different things in different countries. */
  private static final Pattern PLAIN_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,40})(\\.\\d{1,40})?");

  /** More would make a number such as 1e999999999 fill the memory when it is written out. */
  private static final int LARGEST_EXPONENT = 300;

  final String jsonType;
  final String wording;

  ColumnType(String jsonType, String wording) {
    this.jsonType = jsonType;
    this.wording = wording;
  }

  /** The value as a String, BigDecimal, Boolean or LocalDate; null if it is not of this type. */
  @Nullable Object convert(Object value) {
    if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
      return null;
    }
    String text = value.toString().strip();
    return switch (this) {
      case TEXT -> text;
      case INT, NUMBER ->
          value instanceof Number || PLAIN_NUMBER.matcher(text).matches() ? number(text) : null;
      case BOOL ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes" -> true;
            case "false", "no" -> false;
            default -> null;
          };
      case DATE -> date(text);
    };
  }

  private @Nullable BigDecimal number(String text) {
    BigDecimal number = new BigDecimal(text).stripTrailingZeros();
    if (Math.abs((long) number.scale()) > LARGEST_EXPONENT || (this == INT && number.scale() > 0)) {
      return null;
    }
    return number.setScale(Math.max(0, number.scale()));
  }

  private static @Nullable LocalDate date(String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeParseException e) {
      return null;
    }
  }
}
