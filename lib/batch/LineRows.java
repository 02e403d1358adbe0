package lib.batch;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.host.Json;

/** Reads the inputs that have a row in each line and no header, and gives them one as row 0. */
final class LineRows {
  private LineRows() {}

  static RowSource plain(String text) {
    return () -> rows(List.of("line"), text, (line, _) -> List.of(SheetCell.of(line)));
  }

  /** JSON Lines. The columns are the keys of all lines, in the order in which they first occur. */
  static RowSource json(String text, String name) {
    Set<String> keys = new LinkedHashSet<>();
    rows(
            List.of(),
            text,
            (line, number) -> {
              keys.addAll(object(line, number, name).keySet());
              InputSheet.checkWidth(keys.size(), name);
              return List.of(SheetCell.ABSENT);
            })
        .limit(InputSheet.MOST_ROWS + 2)
        .forEach(_ -> {});
    return () ->
        rows(
            List.copyOf(keys),
            text,
            (line, number) -> {
              Map<String, Json> fields = object(line, number, name);
              List<SheetCell> cells = new ArrayList<>();
              for (String key : keys) {
                Json field = fields.get(key);
                cells.add(field == null ? SheetCell.ABSENT : SheetCell.of(field.value()));
              }
              return cells;
            });
  }

  private static Stream<SheetRow> rows(
      List<String> header, String text, BiFunction<String, Long, List<SheetCell>> cells) {
    AtomicLong count = new AtomicLong();
    return Stream.concat(
        Stream.of(new SheetRow(0, header.stream().map(SheetCell::of).toList())),
        text.lines()
            .filter(line -> count.incrementAndGet() > 0 && !line.isBlank())
            .map(line -> new SheetRow(count.get(), cells.apply(line, count.get()))));
  }

  private static Map<String, Json> object(String line, long number, String name) {
    String fault = "it is another kind of value";
    try {
      Json json = Json.parseUnambiguous(line);
      if (json.isObject()) {
        return json.fields();
      }
    } catch (Json.Malformed e) {
      fault = String.valueOf(e.getMessage()).replace("line 1, ", "");
    }
    throw Failure.usage(
        "Line " + number + " of " + name + " is not a JSON object: " + fault + ".",
        "Give one whole object in each line, with no key twice, such as {\"company\": \"Acme\"}.");
  }
}
