package lib.batch;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import lib.columns.AskedColumns;
import lib.columns.ColumnName;
import lib.columns.Findings;
import lib.columns.Findings.Fact;
import lib.core.Failure;
import lib.core.Text;

/** Writes the output, a row at a time. */
interface RowSink {
  void write(SheetRow input, Findings findings) throws IOException;

  /** Writes what is left. The stream stays open. */
  void finish() throws IOException;

  static RowSink open(
      SheetFormat format, OutputStream out, List<String> header, AskedColumns columns)
      throws IOException {
    return switch (format) {
      case CSV -> new CsvSink(out, ',', header, columns);
      case TSV -> new CsvSink(out, '\t', header, columns);
      case XLSX -> new XlsxSink(out, header, columns);
      case JSONL, LINES -> new JsonLinesSink(out, header, columns);
    };
  }

  /** Refuses an input that this format could not give back whole. */
  static void check(SheetFormat format, InputSheet input, AskedColumns columns) {
    Set<String> added = columns.header().stream().map(ColumnName::key).collect(Collectors.toSet());
    Set<String> keys = new HashSet<>();
    for (String name : JsonLinesSink.keys(input.header())) {
      String column = "\"" + Text.brief(name, 60) + "\"";
      if (added.contains(ColumnName.key(name))) {
        throw Failure.usage(
            input.name()
                + " already has a column "
                + column
                + ", and the output adds one of that name.",
            "Rename it. The output adds " + String.join(", ", columns.header()) + ".");
      }
      if (!keys.add(name) && format == SheetFormat.JSONL) {
        throw Failure.usage(
            input.name() + " has the column " + column + " twice, which JSON cannot hold.",
            "Rename one of them.");
      }
    }
    if (format == SheetFormat.XLSX && input.longestCell() > XlsxSink.LONGEST_CELL) {
      throw Failure.usage(
          input.name() + " has a cell of over 32,767 characters, which a workbook cannot hold.",
          "Write a .csv or .jsonl file.");
    }
  }

  /** The added cells of a row, for the formats that have no lists. */
  static List<SheetCell> flat(Findings findings, AskedColumns columns) {
    List<SheetCell> cells = new ArrayList<>();
    for (int i = 0; i < columns.names().size(); i++) {
      Fact fact = findings.isAnswered() ? findings.facts().get(i) : Fact.NONE;
      cells.add(SheetCell.of(fact.value()));
      cells.add(SheetCell.of(fact.urlsInOneLine()));
    }
    Double usd = findings.costUsd();
    cells.add(SheetCell.of(String.join(" ", findings.notes())));
    cells.add(SheetCell.of(findings.error()));
    cells.add(SheetCell.of(usd == null ? null : BigDecimal.valueOf(usd).stripTrailingZeros()));
    cells.add(SheetCell.of(findings.id()));
    return cells;
  }
}
