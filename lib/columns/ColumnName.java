package lib.columns;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** How the names of columns are compared. */
public final class ColumnName {
  private static final Pattern IGNORED = Pattern.compile("[\\s\\p{Z}\\p{Cf}_]+");

  private ColumnName() {}

  /** Equal for names that differ only in letter case, spaces, underscores or Unicode form. */
  public static String key(String name) {
    String plain = IGNORED.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC)).replaceAll("");
    // By way of capitals, so that Straße meets STRASSE.
    return plain.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
