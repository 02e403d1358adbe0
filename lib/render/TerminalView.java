package lib.render;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.ListedSource;
import lib.core.Remainder;
import lib.core.Text;
import lib.host.Host;
import lib.host.Terminal;

/** Rendered Markdown. Finished blocks go to the scrollback, and the growing one is redrawn. */
final class TerminalView extends AnswerView {
  /** Longer lines are hard to read, however wide the window. */
  private static final int WIDEST = 110;

  private final Screen screen;
  private final Object lock = new Object();
  private final StringBuilder streamed = new StringBuilder();
  private String preview = "";
  private int keptChars;
  private boolean keptAny;

  private String liveText = "";
  private int liveColumns;
  private List<Line> live = List.of();

  TerminalView(Host host, Format format) {
    super(host, format);
    screen = new Screen(host, Terminal.Stream.OUT, this::frame);
    screen.start();
  }

  @Override
  public void progress(String activity) {
    screen.activity(activity);
  }

  @Override
  public void text(String more) {
    synchronized (lock) {
      streamed.append(more);
    }
    screen.activity("Writing");
  }

  @Override
  public void preview(String textSoFar) {
    synchronized (lock) {
      preview = textSoFar;
    }
    screen.changed();
  }

  @Override
  public void restarted() {
    preview("");
  }

  @Override
  boolean aside(BooleanSupplier other) {
    return screen.pauseFor(other);
  }

  /** Called only under the screen's lock, which guards all but the fields behind {@code lock}. */
  private Screen.Frame frame() {
    String pending;
    String provisional;
    synchronized (lock) {
      if (Math.max(streamed.length() - keptChars, preview.length()) > Markdown.LONGEST) {
        return new Screen.Frame(List.of(), List.of());
      }
      pending = streamed.substring(keptChars);
      provisional = preview;
    }
    int settled = pending.equals(liveText) ? 0 : Markdown.settled(pending);
    List<Line> kept = layOut(pending.substring(0, settled));
    keptChars += settled;
    keptAny |= !kept.isEmpty();
    String tail = provisional.isEmpty() ? pending.substring(settled) : provisional;
    if (!tail.equals(liveText) || columns() != liveColumns) {
      liveText = tail;
      liveColumns = columns();
      live = layOut(tail).stream().filter(Line::isMeasured).toList();
    }
    return new Screen.Frame(kept, live);
  }

  @Override
  boolean show(Answer answer) {
    screen.close();
    Remainder rest = Remainder.of(streamed.substring(0, keptChars), answer.text());
    List<Line> lines = new ArrayList<>(layOut(rest.text()));
    streamed.setLength(keptChars);
    List<ListedSource> sources =
        format == Format.FULL ? ListedSource.of(answer.cited()) : List.of();
    if (!sources.isEmpty()) {
      lines.add(new Line());
      lines.add(Line.of("Sources", Style.BOLD));
      int digits = Integer.toString(sources.getLast().citation().index()).length();
      sources.forEach(source -> lines.addAll(source(source, digits + 3)));
    }
    if (format == Format.FULL) {
      lines.add(new Line());
    }
    screen.print(lines);
    return rest.startsOver();
  }

  /** The address is never wrapped or cut by us, so that it can be clicked and copied anywhere. */
  private List<Line> source(ListedSource listed, int leastMargin) {
    Citation source = listed.citation();
    String marker = listed.markers() + " ";
    int margin = Math.max(leastMargin, marker.length());
    Line first = Line.of(" ".repeat(margin - marker.length()) + marker, Style.ACCENT);
    Line title = Line.of(Text.oneLine(source.title()), Style.PLAIN.linkedTo(source.url()));
    Line url = Line.of(Text.oneLine(source.url()), Style.DIM.linkedTo(source.url()));
    if (title.width() == 0 || margin + title.width() + 2 + url.width() <= columns()) {
      return List.of(first.add(title).add(title.width() == 0 ? "" : "  ", Style.PLAIN).add(url));
    }
    return List.of(
        first.add(title.fit(Math.max(2, columns() - margin))),
        Line.of(" ".repeat(margin), Style.PLAIN).add(url));
  }

  /** Keeps what was streamed of an answer that did not finish. */
  @Override
  public void close() {
    screen.close();
    synchronized (lock) {
      screen.print(layOut(streamed.substring(keptChars)));
      streamed.setLength(keptChars);
    }
  }

  private List<Line> layOut(String markdown) {
    List<Line> lines =
        new ArrayList<>(markdown.isEmpty() ? List.of() : Markdown.render(markdown, columns()));
    if (keptAny && !lines.isEmpty()) {
      lines.addFirst(new Line());
    }
    return lines;
  }

  private int columns() {
    return Math.min(WIDEST, host.terminal().size().columns());
  }
}
