package lib.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import lib.core.Failure;
import lib.host.Invocation;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code help}. */
@Command(
    description = "Show the help for a command.",
    footer = {"  pplx help history show", "  pplx help all"})
public final class HelpCommand extends Action {
  private static final String EXIT_CODES =
      """
      Exit codes: 0 success, 1 Perplexity refused or failed, 2 usage or set-up,
      3 network or time-out, 130 interrupted.
      """;

  @Parameters(paramLabel = "COMMAND", description = "A command, all, or exit-codes.")
  List<String> words = new ArrayList<>();

  @Override
  protected void run(Context context) {
    if (words.equals(List.of("exit-codes"))) {
      context.host().out().print(EXIT_CODES);
      return;
    }
    List<CommandTree> path = new ArrayList<>(context.path().subList(0, context.path().size() - 1));
    if (words.equals(List.of("all"))) {
      context.host().out().print(fullText(path) + pluginsLine(context, path));
      return;
    }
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
    context.host().out().print(text(context, path));
  }

  /** Whether to offer the command, which is not so for second spellings or another system's. */
  public static boolean isOffered(String command) {
    return Overview.isShown(command) || command.equals("help");
  }

  /** The help of the last command on the path: an overview if it is a whole program. */
  static String text(Context context, List<CommandTree> path) {
    CommandTree tree = path.getLast();
    String text =
        tree.asks() && tree.find("help").isPresent()
            ? Overview.text(tree, name(path), plugins(context, path))
            : fullText(path);
    String example = path.getFirst().name() + " help";
    String own = Invocation.inHint(context.host(), example);
    return own.equals(example)
        ? text
        : text + "For \"" + example + "\" and the like, you type: " + own + "\n";
  }

  private static List<String> plugins(Context context, List<CommandTree> path) {
    return path.size() == 1 && context.program().hasPlugins()
        ? PluginFolder.names(context.host()).stream()
            .filter(name -> path.getFirst().find(name).isEmpty())
            .toList()
        : List.of();
  }

  private static String pluginsLine(Context context, List<CommandTree> path) {
    List<String> plugins = plugins(context, path);
    return plugins.isEmpty() ? "" : "\nYour plugins: " + String.join(", ", plugins) + ".\n";
  }

  private static String name(List<CommandTree> path) {
    return path.stream().map(CommandTree::name).collect(Collectors.joining(" "));
  }

  /** Every option and command of the last command on the path, with its examples. */
  public static String fullText(List<CommandTree> path) {
    CommandTree menu = path.getLast();
    CommandLine command = menu.build().setCommandName(name(path));
    command
        .getCommandSpec()
        .usageMessage()
        .footerHeading("%nExamples:%n")
        .footer(menu.examples().toArray(String[]::new));
    StringBuilder text = new StringBuilder(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
    text.append(menu.items().isEmpty() ? "" : "\nCommands:\n");
    int width = menu.items().stream().mapToInt(item -> item.name().length()).max().orElse(0);
    for (CommandTree item : menu.items()) {
      text.append(Overview.row(item.name(), item.summary(), width + 2));
    }
    return text + (path.size() == 1 ? "\n" + EXIT_CODES : "");
  }
}
