package lib.render;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Run;
import lib.host.Host;
import lib.host.Terminal;

/** Shows one answer: as it arrives, then whole. Close it before printing anything else. */
public abstract sealed class AnswerView implements Events, AutoCloseable
    permits PipeView, TerminalView {
  static final String REWRITTEN =
      "Perplexity's final text differs from what it streamed, so it is printed again in full. Trust"
          + " the second copy.";

  /** What to show. */
  public enum Format {
    /** The answer, its sources and a footer. */
    FULL,
    /** The answer alone, and any notes. */
    QUIET,
    /** One JSON object, and any notes. */
    JSON,
    /** Only what Perplexity is doing, and any notes; the caller prints the result. */
    PROGRESS,
    /** As {@code PROGRESS}, without the spinner. */
    NOTHING;

    boolean isProse() {
      return this == FULL || this == QUIET;
    }
  }

  final Host host;
  final Format format;
  final Map<String, Object> moreJson = new LinkedHashMap<>();
  private final long startedAt = System.nanoTime();

  AnswerView(Host host, Format format) {
    this.host = host;
    this.format = format;
  }

  /** Rendered if stdout is a terminal, else plain. */
  public static AnswerView open(Host host, Format format) {
    return format.isProse() && host.isScreen(Terminal.Stream.OUT)
        ? new TerminalView(host, format)
        : new PipeView(host, format);
  }

  /** Gives the JSON format one more key, after those of the answer. */
  public final void addToJson(String key, Object value) {
    moreJson.put(key, value);
  }

  /** Prints what is left of the answer, then its notes and footer on stderr. */
  public final void finish(Answer answer) {
    boolean again = show(answer);
    host.out().flush();
    if (again) {
      Messages.note(host, REWRITTEN);
    }
    answer.notes().forEach(note -> Messages.note(host, note));
    if (format == Format.FULL) {
      long tenths = (System.nanoTime() - startedAt) / 100_000_000;
      Messages.aside(
          host,
          answer.byline()
              + (tenths == 0 ? "" : " · " + tenths / 10 + "." + tenths % 10 + " s")
              + " · "
              + answer.id());
    }
  }

  @Override
  public final boolean wantsText() {
    return format.isProse();
  }

  @Override
  public final void note(String note) {
    tell(() -> Messages.note(host, note));
  }

  /** Shown under {@code -q} too, since it tells which files left the machine. */
  @Override
  public final void step(String line) {
    tell(() -> Messages.aside(host, line));
  }

  /** A long run's id, so that the user has it even if this process is killed. */
  @Override
  public final void saved(Run run) {
    if (!run.mode().isQuick()) {
      step("Started " + run.mode() + " with the id " + run.id());
    }
  }

  private void tell(Runnable message) {
    var _ =
        aside(() -> {
          message.run();
          return true;
        });
  }

  @Override
  public final boolean confirm(String question) {
    return aside(() -> host.confirm(question));
  }

  /** Lets something else use the terminal for a moment. */
  abstract boolean aside(BooleanSupplier other);

  /** Returns whether text that was already out had to be printed again. */
  abstract boolean show(Answer answer);

  @Override
  public abstract void close();
}
