package lib.render;

import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import lib.core.Answer;
import lib.core.Remainder;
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
      if (format == Format.JSON) {
        Map<String, Object> json = AnswerJson.of(answer);
        json.remove("reasoning");
        json.putAll(moreJson);
        host.out().print(Json.pretty(json) + "\n");
      }
      return false;
    }
    Remainder rest = Remainder.of(printed.toString(), answer.text());
    print(rest.text());
    endLine();
    print(format == Format.FULL ? Answer.sourceList(answer.cited()) : "");
    return rest.startsOver();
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
