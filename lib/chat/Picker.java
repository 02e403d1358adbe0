package lib.chat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import lib.core.Choice;
import lib.core.Text;
import lib.host.Host;
import lib.host.Terminal;
import lib.render.Line;
import lib.render.Style;
import org.jline.keymap.BindingReader;
import org.jline.keymap.KeyMap;

/** A list to choose from with the arrow keys. It leaves nothing on the screen. */
final class Picker {
  private enum Key {
    UP,
    DOWN,
    CHOOSE,
    BACK,
    LEAVE,
    OTHER
  }

  private final Host host;
  private final String title;
  private final List<Choice> choices;
  private final String current;
  private int selected;
  private boolean leaving;

  Picker(Host host, String title, List<Choice> choices, String current) {
    this.host = host;
    this.title = title;
    this.choices = choices;
    this.current = current;
    selected = Math.max(0, choices.stream().map(Choice::id).toList().indexOf(current));
  }

  Optional<Choice> run(BindingReader reader) {
    KeyMap<Key> keys = new KeyMap<>();
    keys.bind(Key.UP, "\033[A", "\033OA", "k", KeyMap.ctrl('P'));
    keys.bind(Key.DOWN, "\033[B", "\033OB", "j", KeyMap.ctrl('N'), "\t");
    keys.bind(Key.CHOOSE, "\r", "\n");
    keys.bind(Key.BACK, "\033", "q", KeyMap.ctrl('D'));
    keys.bind(Key.LEAVE, KeyMap.ctrl('C'));
    // Or their Escape would close the list, and the rest would land in the prompt.
    for (String rest : List.of("C", "D", "H", "F", "1~", "2~", "3~", "4~", "5~", "6~")) {
      keys.bind(Key.OTHER, "\033[" + rest, "\033O" + rest);
    }
    keys.setNomatch(Key.OTHER);
    keys.setAmbiguousTimeout(KeyWatch.ESCAPE_MILLIS);
    try {
      while (true) {
        draw(lines());
        Key key = Objects.requireNonNullElse(reader.readBinding(keys), Key.LEAVE);
        if (key == Key.UP || key == Key.DOWN) {
          selected = Math.floorMod(selected + (key == Key.UP ? -1 : 1), choices.size());
        } else if (key != Key.OTHER) {
          leaving = key == Key.LEAVE;
          return key == Key.CHOOSE ? Optional.of(choices.get(selected)) : Optional.empty();
        }
      }
    } finally {
      draw(List.of(new Line()));
    }
  }

  boolean isLeaving() {
    return leaving;
  }

  private List<Line> lines() {
    int rows = Math.clamp(host.terminal().size().rows() - 3L, 1, Math.min(14, choices.size()));
    int first = Math.clamp(selected - rows / 2L, 0, choices.size() - rows);
    int widest = choices.stream().mapToInt(choice -> label(choice, false).width()).max().orElse(0);
    String place = rows < choices.size() ? (selected + 1) + "/" + choices.size() + " · " : "";
    List<Line> lines = new ArrayList<>();
    lines.add(Line.of(title, Style.BOLD).add("  " + place + "↑ ↓ Enter Escape", Style.DIM));
    for (int i = first; i < first + rows; i++) {
      Line line = label(choices.get(i), i == selected);
      if (widest + 12 < host.terminal().size().columns()) {
        line.add(" ".repeat(widest - line.width() + 2), Style.PLAIN)
            .add(Text.oneLine(choices.get(i).detail()), Style.DIM);
      }
      lines.add(line);
    }
    return lines;
  }

  private Line label(Choice choice, boolean isSelected) {
    return Line.of(
        (isSelected ? "❯ " : "  ")
            + Text.oneLine(choice.label())
            + (choice.id().equals(current) ? " ✓" : ""),
        isSelected ? Style.ACCENT : Style.PLAIN);
  }

  /** The cursor rests on the first line, so a window that was resized needs no counting of rows. */
  private void draw(List<Line> lines) {
    int columns = host.terminal().size().columns();
    boolean colour = host.hasColour(Terminal.Stream.OUT);
    StringBuilder text = new StringBuilder("\r\033[K\n\033[J\033[A\033[?7l");
    text.append(
        lines.stream()
            .map(line -> line.fit(columns).paint(colour))
            .collect(Collectors.joining("\n")));
    text.append(lines.size() > 1 ? "\033[" + (lines.size() - 1) + "A\033[?25l" : "\033[?25h");
    text.append("\r\033[?7h");
    host.out().print(text);
    host.out().flush();
  }
}
