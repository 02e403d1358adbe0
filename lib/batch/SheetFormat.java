package lib.batch;

import java.util.Locale;
import lib.core.Names;

/** The kinds of file that a batch reads and writes, told by a file's ending. */
enum SheetFormat {
  CSV,
  TSV,
  XLSX,
  JSONL,
  /** One question a line. Only read. */
  LINES;

  static SheetFormat of(String file) {
    for (SheetFormat format : values()) {
      if (file.toLowerCase(Locale.ROOT).endsWith("." + Names.of(format))) {
        return format;
      }
    }
    return LINES;
  }
}
