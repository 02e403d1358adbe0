package lib.batch;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One row of the input.
 *
 * @param number as an editor or a spreadsheet shows it
 */
record SheetRow(long number, List<SheetCell> cells) {
  SheetCell cell(int column) {
    return column < cells.size() ? cells.get(column) : SheetCell.ABSENT;
  }

  /** The number of cells up to the last that holds something. Zero for a blank row. */
  int width() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).text().isBlank()) {
      width--;
    }
    return width;
  }

  boolean repeats(SheetRow header) {
    return width() == header.width()
        && IntStream.range(0, width())
            .allMatch(
                at -> cell(at).text().strip().equalsIgnoreCase(header.cell(at).text().strip()));
  }

  List<String> texts() {
    return cells.stream().map(SheetCell::text).toList();
  }
}
