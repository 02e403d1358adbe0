package lib.render;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.node.Block;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.Text;

/** A table in columns, or as one record a row where the terminal is too narrow for that. */
final class Table {
  private static final String GAP = " │ ";
  private static final int LONGEST_KEPT_WORD = 16;
  private static final Pattern PIPE = Pattern.compile("(?<!\\\\)\\|");

  private final List<List<Line>> rows = new ArrayList<>();
  private final Set<Integer> rightAligned = new HashSet<>();

  Table(TableBlock table) {
    for (Node section : Markdown.children(table)) {
      for (Node row : Markdown.children(section)) {
        List<Line> cells = new ArrayList<>();
        for (Node cell : Markdown.children(row)) {
          if (cell instanceof TableCell typed
              && typed.getAlignment() == TableCell.Alignment.RIGHT) {
            rightAligned.add(cells.size());
          }
          cells.add(Markdown.inline(cell, rows.isEmpty() ? Style.BOLD : Style.PLAIN));
        }
        rows.add(cells);
      }
    }
  }

  /**
   * Adds to each row's last cell what stands past the last column, which the parser drops. That is
   * where a marker after a row ends up, and the end of a row with a pipe in its text.
   */
  static Node keepSurplus(Node node, String source) {
    if (node instanceof TableRow && !node.getSourceSpans().isEmpty()) {
      SourceSpan span = node.getSourceSpans().getFirst();
      String row = source.substring(span.getInputIndex(), span.getInputIndex() + span.getLength());
      int count = Markdown.children(node).size();
      String[] cells =
          PIPE.split(row.strip().substring(row.strip().startsWith("|") ? 1 : 0), count + 1);
      String surplus = cells.length > count ? cells[count].replaceFirst("\\|$", "").strip() : "";
      if (!surplus.isEmpty()) {
        node.getLastChild().appendChild(new Text((surplus.startsWith("[") ? " " : "|") + surplus));
      }
    } else if (node instanceof Block || node.getParent() instanceof TableBlock) {
      Markdown.children(node).forEach(child -> keepSurplus(child, source));
    }
    return node;
  }

  List<Line> render(int columns) {
    int count = rows.getFirst().size();
    int[] widths = new int[count];
    int[] wanted = new int[count];
    for (List<Line> row : rows) {
      for (int i = 0; i < count; i++) {
        widths[i] =
            Math.max(
                widths[i],
                Math.clamp(
                    Math.max(row.get(i).widestWord(), Math.min(row.get(i).width(), 10)),
                    1,
                    LONGEST_KEPT_WORD));
        wanted[i] = Math.max(wanted[i], row.get(i).width());
      }
    }
    int spare = columns - GAP.length() * (count - 1) - Arrays.stream(widths).sum();
    if (spare < 0 && rows.size() > 1) {
      return records(columns);
    }
    for (boolean grew = true; grew; ) {
      grew = false;
      for (int i = 0; i < count && spare > 0; i++) {
        if (widths[i] < wanted[i]) {
          widths[i]++;
          spare--;
          grew = true;
        }
      }
    }
    return grid(widths, !Arrays.equals(widths, wanted));
  }

  private List<Line> grid(int[] widths, boolean ruleEveryRow) {
    String rule = Arrays.stream(widths).mapToObj("─"::repeat).collect(Collectors.joining("─┼─"));
    List<Line> lines = new ArrayList<>();
    for (int r = 0; r < rows.size(); r++) {
      if (r == 1 || (r > 1 && ruleEveryRow)) {
        lines.add(Line.of(rule, Style.DIM));
      }
      List<Line> row = rows.get(r);
      List<List<Line>> cells =
          IntStream.range(0, widths.length).mapToObj(i -> row.get(i).wrap(widths[i])).toList();
      int height = cells.stream().mapToInt(List::size).max().orElse(0);
      for (int y = 0; y < height; y++) {
        Line line = new Line();
        for (int i = 0; i < widths.length; i++) {
          Line part = y < cells.get(i).size() ? cells.get(i).get(y) : new Line();
          String padding = " ".repeat(Math.max(0, widths[i] - part.width()));
          boolean right = rightAligned.contains(i);
          line.add(i > 0 ? GAP : "", Style.DIM).add(right ? padding : "", Style.PLAIN).add(part);
          line.add(right || i == widths.length - 1 ? "" : padding, Style.PLAIN);
        }
        lines.add(line);
      }
    }
    return lines;
  }

  private List<Line> records(int columns) {
    List<Line> lines = new ArrayList<>();
    for (List<Line> row : rows.subList(1, rows.size())) {
      if (!lines.isEmpty()) {
        lines.add(new Line());
      }
      for (int i = 0; i < row.size(); i++) {
        Line field = new Line().add(rows.getFirst().get(i)).add(": ", Style.DIM).add(row.get(i));
        lines.addAll(
            Markdown.indent(field.wrap(columns - 2), new Line(), Line.of("  ", Style.PLAIN)));
      }
    }
    return lines;
  }
}
