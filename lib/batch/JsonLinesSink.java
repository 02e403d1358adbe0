package lib.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import lib.columns.AskedColumns;
import lib.columns.Findings;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Writes one JSON object for each row. */
final class JsonLinesSink implements RowSink {
  private final OutputStream out;
  private final List<String> keys;
  private final AskedColumns columns;

  JsonLinesSink(OutputStream out, List<String> header, AskedColumns columns) {
    this.out = out;
    this.columns = columns;
    keys = keys(header);
  }

  /** The header, with {@code column_3} for a third column that has no name. */
  static List<String> keys(List<String> header) {
    return IntStream.range(0, header.size())
        .mapToObj(at -> header.get(at).isBlank() ? "column_" + (at + 1) : header.get(at))
        .toList();
  }

  @Override
  public void write(SheetRow input, Findings findings) throws IOException {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int column = 0; column < keys.size(); column++) {
      SheetCell cell = input.cell(column);
      // A workbook's 007 is the number 7 in a format, and its 09:30 the number 0.396.
      boolean isCode = cell.format() != null && cell.text().matches("0\\d.*|\\d+[ :-].*");
      if (!cell.equals(SheetCell.ABSENT)) {
        fields.put(keys.get(column), isCode ? cell.text() : cell.value());
      }
    }
    fields.putAll(columns.json(findings));
    out.write((Json.write(fields) + "\n").getBytes(UTF_8));
  }

  @Override
  public void finish() throws IOException {
    out.flush();
  }
}
