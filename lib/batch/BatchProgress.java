package lib.batch;

import java.time.Duration;
import java.util.Locale;
import lib.core.Money;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;
import lib.host.Terminal;
import lib.host.Threads;
import lib.render.Messages;
import org.jspecify.annotations.Nullable;

/** Counts what a batch has done, and at a terminal draws it as a bar on stderr. */
final class BatchProgress implements AutoCloseable {
  private static final Duration FRAME = Duration.ofMillis(200);
  private static final int BAR_CELLS = 20;

  private final Host host;
  private final int rows;
  private final int openRows;
  private final long startedAt = System.nanoTime();
  private final StopSignal closed = new StopSignal();
  private int endedRows;
  private int expired;
  private double usd;
  private boolean drawn;
  private String lastNote = "";

  /** Of all {@code rows}, {@code openRows} wait for a question to be asked or collected. */
  BatchProgress(Host host, int rows, int openRows, boolean quiet) {
    this.host = host;
    this.rows = rows;
    this.openRows = openRows;
    if (!quiet && openRows > 0 && host.isScreen(Terminal.Stream.ERR)) {
      Threads.inBackground(() -> {
        // The pause throws once this is closed.
        while (true) {
          draw();
          closed.pause(FRAME);
        }
      });
    }
  }

  synchronized void ended(int rowsOfQuestion) {
    endedRows += rowsOfQuestion;
  }

  synchronized void spent(@Nullable Double cost) {
    usd += cost == null ? 0 : cost;
  }

  /** An earlier run that Perplexity no longer has. */
  synchronized void expired() {
    expired++;
  }

  synchronized int expiredRuns() {
    return expired;
  }

  /** What this command has spent, and the time that it has taken. */
  synchronized String totals() {
    return Money.format(usd) + " · " + span(seconds());
  }

  /** Says it once, however many questions meet the same trouble in a row. */
  synchronized void note(String note) {
    if (!note.equals(lastNote)) {
      lastNote = note;
      erasedFor(() -> Messages.note(host, note));
    }
  }

  /** Takes the bar off the screen while something else is printed. */
  synchronized void erasedFor(Runnable printing) {
    if (drawn) {
      host.err().print("\r\033[K");
      host.err().flush();
      drawn = false;
    }
    printing.run();
  }

  private synchronized void draw() {
    if (closed.requested()) {
      return;
    }
    int done = rows - openRows + endedRows;
    int filled = (int) ((long) BAR_CELLS * done / rows);
    String left =
        endedRows == 0
            ? ""
            : " · " + span(seconds() * (openRows - endedRows) / endedRows) + " left";
    String figures =
        String.format(Locale.ROOT, "%,d/%,d rows · %s%s", done, rows, Money.format(usd), left);
    int room = Math.max(2, host.terminal().size().columns() - 1);
    String bar =
        figures.length() + BAR_CELLS < room
            ? "█".repeat(filled) + "░".repeat(BAR_CELLS - filled) + " "
            : "";
    host.err().print("\r" + Text.brief(bar + figures, room) + "\033[K");
    host.err().flush();
    drawn = true;
  }

  private double seconds() {
    return (System.nanoTime() - startedAt) / 1e9;
  }

  private static String span(double seconds) {
    long whole = Math.round(seconds);
    return whole < 120
        ? whole + " s"
        : whole < 7200 ? whole / 60 + " min" : whole / 3600 + " h " + whole / 60 % 60 + " min";
  }

  @Override
  public void close() {
    erasedFor(closed::detach);
  }
}
