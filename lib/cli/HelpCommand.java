package lib.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import lib.core.Failure;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code help}. */
@Command(description = "Show the help for a command.")
public final class HelpCommand extends Action {
  private static final String EXIT_CODES =
      """
      Exit codes: 0 success, 1 Perplexity refused or failed, 2 usage or set-up,
      3 network or time-out, 130 interrupted.
      """;

  @Parameters(paramLabel = "COMMAND", description = "A command, or exit-codes.")
  List<String> words = new ArrayList<>();

  @Override
  protected void run(Context context) {
    if (words.equals(List.of("exit-codes"))) {
      context.host().out().print(EXIT_CODES);
      return;
    }
    List<CommandTree> path = new ArrayList<>(context.path().subList(0, context.path().size() - 1));
    for (String word : words) {
      path.add(
          path.getLast()
              .find(word)
              .orElseThrow(() ->
                  Failure.usage(
                      "help is a command, and there is no command \"" + word + "\".",
                      "To ask it as a question, quote it whole: pplx \"help "
                          + String.join(" ", words)
                          + "\"")));
    }
    context.host().out().print(text(path));
  }

  /** The help of the last command on the path. */
  public static String text(List<CommandTree> path) {
    CommandTree menu = path.getLast();
    CommandLine command =
        menu.build()
            .setCommandName(path.stream().map(CommandTree::name).collect(Collectors.joining(" ")));
    StringBuilder text = new StringBuilder(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
    text.append(menu.items().isEmpty() ? "" : "\nCommands:\n");
    int width = menu.items().stream().mapToInt(item -> item.name().length()).max().orElse(0);
    for (CommandTree item : menu.items()) {
      text.append("  ")
          .append(item.name())
          .append(" ".repeat(width + 2 - item.name().length()))
          .append(item.summary())
          .append('\n');
    }
    return text + (path.size() == 1 ? "\n" + EXIT_CODES : "");
  }
}
