package lib.render;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;
import lib.host.Terminal;

/**
 * A terminal's scrollback, and below it a few live lines that are redrawn on a thread of their own,
 * so that however fast text arrives it is laid out only once a frame.
 */
final class Screen implements AutoCloseable {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final long SPIN_MILLIS = 80;
  private static final long FRAME_MILLIS = 12;

  /** Lines to keep for good, and lines to show until the next frame. */
  record Frame(List<Line> kept, List<Line> live) {}

  private final PrintStream out;
  private final Terminal terminal;
  private final boolean colour;
  private final Supplier<Frame> frames;
  private final long startedAt = System.nanoTime();
  private final java.util.concurrent.Semaphore changes = new java.util.concurrent.Semaphore(0);
  private final StopSignal closed = new StopSignal();
  private List<Integer> liveWidths = List.of();
  private volatile String activity = "Asking Perplexity";
  private boolean paused;

  Screen(Host host, Terminal.Stream stream, Supplier<Frame> frames) {
    out = stream == Terminal.Stream.OUT ? host.out() : host.err();
    terminal = host.terminal();
    colour = host.hasColour(stream);
    this.frames = frames;
  }

  void start() {
    Thread.ofPlatform().daemon().name("screen").start(this::animate);
  }

  void activity(String words) {
    activity = Text.brief(words, 300);
    changed();
  }

  void changed() {
    changes.release();
  }

  /** Clears the live lines while something else uses the terminal. */
  boolean pauseFor(BooleanSupplier other) {
    pause(true);
    try {
      return other.getAsBoolean();
    } finally {
      pause(false);
    }
  }

  private synchronized void pause(boolean now) {
    paused = now;
    draw(List.of(), List.of());
  }

  @Override
  public synchronized void close() {
    if (!closed.requested()) {
      closed.detach();
      draw(List.of(), List.of());
    }
  }

  /** For after the close. */
  synchronized void print(List<Line> lines) {
    draw(lines, List.of());
  }

  private void animate() {
    try {
      while (!closed.requested()) {
        long before = System.nanoTime();
        frame();
        // Resting as long as the frame took keeps a huge block from using all the time.
        closed.pause(
            Duration.ofNanos(Math.max(FRAME_MILLIS * 1_000_000, System.nanoTime() - before)));
        var _ = changes.tryAcquire(SPIN_MILLIS, TimeUnit.MILLISECONDS);
        changes.drainPermits();
      }
    } catch (Failure | InterruptedException stopped) {
      close();
    }
  }

  private synchronized void frame() {
    if (closed.requested() || paused) {
      return;
    }
    Frame frame = frames.get();
    Terminal.Size size = terminal.size();
    // What scrolls off the top could not be erased again.
    int room = Math.max(0, size.rows() - 3);
    List<Line> live =
        new ArrayList<>(
            frame.live().subList(Math.max(0, frame.live().size() - room), frame.live().size()));
    long millis = (System.nanoTime() - startedAt) / 1_000_000;
    live.add(
        Line.of(SPINNER.charAt((int) (millis / SPIN_MILLIS % SPINNER.length())) + " ", Style.ACCENT)
            .add((millis >= 3000 ? millis / 1000 + " s · " : "") + activity, Style.DIM));
    live.replaceAll(line -> line.fit(size.columns()));
    draw(frame.kept(), live);
  }

  private void draw(List<Line> kept, List<Line> live) {
    StringBuilder text = new StringBuilder();
    if (!liveWidths.isEmpty()) {
      // A window made narrower has rewrapped the old lines into more rows.
      int columns = terminal.size().columns();
      int up =
          liveWidths.stream().mapToInt(width -> Math.max(1, Math.ceilDiv(width, columns))).sum()
              - 1;
      text.append(up > 0 ? "\r\033[" + up + "A" : "\r");
      // Not one erase-below from the first row, which tmux takes for a page to put in its history.
      text.append(up > 0 ? "\033[K\033[B\033[J\033[A" : "\033[K");
    }
    kept.forEach(line -> text.append(line.paint(colour)).append('\n'));
    if (!live.isEmpty()) {
      // With wrapping off, a glyph that the terminal measures otherwise cannot add a row.
      text.append(
          live.stream()
              .map(line -> line.paint(colour))
              .collect(Collectors.joining("\n", "\033[?7l", "\033[?7h")));
    }
    liveWidths = live.stream().map(Line::width).toList();
    out.print(text);
    out.flush();
  }
}
