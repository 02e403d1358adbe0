package lib.render;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lib.core.Text;
import lib.host.Host;
import lib.host.Terminal;

/** Rows of short fields, lined up. At a terminal a long last field is cut to the window. */
public final class Columns {
  private Columns() {}

  public static void print(Host host, List<List<String>> rows) {
    lines(host, rows).forEach(line -> host.out().print(line + "\n"));
  }

  /** One line for each row. */
  public static List<String> lines(Host host, List<List<String>> rows) {
    List<String> lines = new ArrayList<>();
    List<List<Line>> cells =
        rows.stream()
            .map(row ->
                row.stream().map(field -> Line.of(Text.oneLine(field), Style.PLAIN)).toList())
            .toList();
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<Line> row : cells) {
      for (int i = 0; i < row.size(); i++) {
        widths.merge(i, row.get(i).width(), Math::max);
      }
    }
    int columns =
        host.isScreen(Terminal.Stream.OUT) ? host.terminal().size().columns() : Integer.MAX_VALUE;
    for (List<Line> row : cells) {
      Line line = new Line();
      for (int i = 0; i < row.size() - 1; i++) {
        int width = widths.getOrDefault(i, 0);
        line.add(row.get(i))
            .add(" ".repeat(width == 0 ? 0 : width - row.get(i).width() + 2), Style.PLAIN);
      }
      line.add(row.getLast().fit(columns - line.width() < 12 ? 40 : columns - line.width()));
      lines.add(line.paint(false).stripTrailing());
    }
    return lines;
  }
}
