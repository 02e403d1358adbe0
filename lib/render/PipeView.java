package lib.render;

import java.util.List;
import java.util.function.BooleanSupplier;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Text;
import lib.host.AnswerJson;
import lib.host.Host;
import lib.host.Json;
import lib.host.Terminal;
import org.jspecify.annotations.Nullable;

/** Plain Markdown or JSON. Text that may still change is never printed. */
final class PipeView extends AnswerView {
  private final StringBuilder printed = new StringBuilder();
  private final @Nullable Screen spinner;
  private boolean midLine;

  PipeView(Host host, Format format) {
    super(host, format);
    boolean spins =
        format != Format.QUIET && format != Format.NOTHING && host.isScreen(Terminal.Stream.ERR);
    spinner =
        spins
            ? new Screen(host, Terminal.Stream.ERR, () -> new Screen.Frame(List.of(), List.of()))
            : null;
    if (spinner != null) {
      spinner.start();
    }
  }

  @Override
  public void progress(String activity) {
    if (spinner != null) {
      spinner.activity(activity);
    }
  }

  @Override
  public synchronized void text(String more) {
    if (format.isProse()) {
      stopSpinner();
      printed.append(more);
      print(more);
      host.out().flush();
    }
  }

  @Override
  boolean aside(BooleanSupplier other) {
    return spinner == null ? other.getAsBoolean() : spinner.pauseFor(other);
  }

  @Override
  synchronized boolean show(Answer answer) {
    stopSpinner();
    if (!format.isProse()) {
      host.out().print(format == Format.JSON ? Json.pretty(AnswerJson.of(answer)) + "\n" : "");
      return false;
    }
    // The final text may differ from the stream only in the space around it.
    String out = printed.toString().strip();
    String text = answer.text().strip();
    boolean again = !text.startsWith(out);
    print(
        again
            ? "\n\n---\n\n" + text
            : answer.text().startsWith(printed.toString())
                ? answer.text().substring(printed.length())
                : text.substring(out.length()));
    endLine();
    List<Citation> sources = format == Format.FULL ? answer.citedIn(answer.text()) : List.of();
    print(sources.isEmpty() ? "" : "\nSources:\n");
    for (Citation source : sources) {
      print(source.line() + "\n");
    }
    return again;
  }

  @Override
  public synchronized void close() {
    stopSpinner();
    endLine();
    host.out().flush();
  }

  private void stopSpinner() {
    if (spinner != null) {
      spinner.close();
    }
  }

  private void endLine() {
    print(midLine ? "\n" : "");
  }

  /** Printable here too, since what is piped often ends up on a terminal. */
  private void print(String text) {
    if (!text.isEmpty()) {
      host.out().print(Text.printable(text));
      midLine = !text.endsWith("\n");
    }
  }
}
