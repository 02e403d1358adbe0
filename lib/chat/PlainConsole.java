package lib.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import lib.core.Choice;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** For a terminal that cannot move its cursor, or output that goes elsewhere: whole lines only. */
final class PlainConsole implements Console {
  private final Host host;

  PlainConsole(Host host) {
    this.host = host;
  }

  @Override
  public @Nullable String read(String prompt) {
    StringBuilder message = new StringBuilder();
    String line = line(prompt);
    while (line != null && (line.endsWith("\\") || isPasting(message + line))) {
      message.append(line, 0, line.length() - (line.endsWith("\\") ? 1 : 0)).append('\n');
      line = line("");
    }
    return line == null ? null : message + line;
  }

  /** The lines of a paste arrive together, and each would be a paid question of its own. */
  private boolean isPasting(String soFar) {
    try {
      return !Commands.isCommand(soFar) && host.in().available() > 0;
    } catch (IOException e) {
      return false;
    }
  }

  private @Nullable String line(String prompt) {
    host.out().flush();
    host.err().print(prompt);
    host.err().flush();
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      for (int c = host.in().read(); c >= 0; c = host.in().read()) {
        if (c == '\n') {
          return Text.printable(line.toString(UTF_8));
        }
        line.write(c);
      }
    } catch (IOException _) {
      // A terminal that is gone ends the chat, as Ctrl+D does.
    }
    host.err().print("\n");
    return null;
  }

  @Override
  public Optional<Choice> pick(String title, List<Choice> choices, String current) {
    host.err().print(title + "\n");
    for (int i = 0; i < choices.size(); i++) {
      Choice choice = choices.get(i);
      String row = (i + 1) + ". " + choice.label() + " " + choice.detail();
      host.err().print((choice.id().equals(current) ? "* " : "  ") + Text.oneLine(row) + "\n");
    }
    String typed = Objects.requireNonNullElse(line("A number, or Enter to go back: "), "").strip();
    if (typed.isEmpty()) {
      return Optional.empty();
    }
    int number = typed.matches("\\d{1,4}") ? Integer.parseInt(typed) : 0;
    if (number < 1 || number > choices.size()) {
      throw Failure.usage(
          "\"" + Text.brief(typed, 40) + "\" is not on the list.",
          "Give a number from 1 to " + choices.size() + ".");
    }
    return Optional.of(choices.get(number - 1));
  }

  @Override
  public <T> T interruptibly(BiFunction<Host, StopSignal, T> work) {
    return work.apply(host, new StopSignal());
  }

  @Override
  public void lend(Runnable other) {
    other.run();
  }

  @Override
  public boolean isLeaving() {
    return false;
  }

  @Override
  public List<List<String>> keys() {
    return List.of(
        List.of("Enter", "Send; after a \\, start a new line"),
        List.of("Ctrl+C, Ctrl+D", "Leave; Ctrl+C also stops the answer"));
  }

  @Override
  public void close() {}
}
