package lib.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import lib.api.Preload;
import lib.core.Failure;
import lib.core.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Finds the command that the arguments name, and makes sure that a slip is never paid for. */
final class Dispatch {
  /** The API commands' options with a value, which may also stand before the command. */
  private static final Set<String> SHARED_WITH_VALUE =
      Set.of("--timeout", "--max-retries", "--rate-limit", "--user-agent", "--out");

  private final Context context;
  private final List<String> typed;
  private final List<String> arguments;
  private final List<CommandTree> path = new ArrayList<>();
  private @Nullable CommandLine built;

  Dispatch(Context context, List<String> typed) {
    this.context = context;
    this.typed = typed;
    arguments = new ArrayList<>(typed);
    path.add(context.program().menu());
  }

  int run() {
    if (String.join("", typed).indexOf('\uFFFD') >= 0
        && !System.getProperty("sun.jnu.encoding", "").equals("UTF-8")) {
      throw Failure.usage(
          "This locale lost some characters of the arguments.",
          "Set LC_ALL=C.UTF-8, or pipe the question in.");
    }
    int word = nextWord(0);
    while (word >= 0 && menu().find(arguments.get(word)).isPresent()) {
      path.add(menu().find(arguments.remove(word)).orElseThrow());
      built = null;
      word = menu().items().isEmpty() ? -1 : nextWord(0);
    }
    context.enter(List.copyOf(path));
    if (Online.class.isAssignableFrom(menu().action())) {
      Preload.start(context.host());
    }
    var plugins = context.program().plugins();
    if (plugins != null && word == 0 && path.size() == 1) {
      Optional<Integer> exitCode = plugins.apply(context, typed);
      if (exitCode.isPresent()) {
        return exitCode.get();
      }
    }
    if (word >= 0 && menu().asks()) {
      refuseSlip(word);
    }
    Action action = command().getCommand();
    action.inspect(arguments);
    try {
      action.parsed = command().parseArgs(arguments.toArray(new String[0]));
    } catch (CommandLine.ParameterException e) {
      throw misused(e);
    }
    if (action.help) {
      context.host().out().print(HelpCommand.text(context, path));
    } else {
      action.run(context);
    }
    return 0;
  }

  private CommandTree menu() {
    return path.getLast();
  }

  private CommandLine command() {
    if (built == null) {
      built = menu().build();
    }
    return built;
  }

  /** The next argument that is neither an option nor an option's value, before any {@code --}. */
  private int nextWord(int from) {
    int at = from;
    while (at < arguments.size() && !arguments.get(at).equals("--")) {
      String argument = arguments.get(at);
      if (!argument.startsWith("-") || argument.equals("-")) {
        return at;
      }
      at += takesNextArgument(argument) ? 2 : 1;
    }
    return -1;
  }

  private boolean takesNextArgument(String argument) {
    CommandSpec spec = command().getCommandSpec();
    OptionSpec option = spec.optionsMap().get(argument);
    if (option != null || argument.startsWith("--")) {
      return option != null ? option.arity().min() > 0 : SHARED_WITH_VALUE.contains(argument);
    }
    // In a cluster such as -qf, the first option with a value takes the rest, or else the next.
    for (int i = 1; i < argument.length(); i++) {
      OptionSpec letter = spec.posixOptionsMap().get(argument.charAt(i));
      if (letter != null && letter.arity().min() > 0) {
        return i == argument.length() - 1;
      }
    }
    return false;
  }

  private void refuseSlip(int at) {
    String word = arguments.get(at);
    String next = at + 1 < arguments.size() ? arguments.get(at + 1) : "";
    String anyway =
        "To ask it anyway: "
            + context.commandName()
            + " -- "
            + words(arguments.subList(at, arguments.size()));
    if (List.of("content fetch", "content snippets", "auth login").contains(word + " " + next)) {
      throw Failure.usage(
          "\""
              + word
              + " "
              + next
              + "\" is a command of Perplexity's own pplx, which is another program.",
          anyway);
    }
    for (CommandTree item : menu().items()) {
      if (Typos.isSlipFor(word.toLowerCase(Locale.ROOT), item)) {
        boolean alone = nextWord(at + 1) < 0 && !arguments.contains("--");
        CommandSpec meant = item.build().getCommandSpec();
        boolean quotedQuery =
            !meant.positionalParameters().isEmpty() && (next.contains(" ") || next.equals("-"));
        if (alone
            || quotedQuery
            || item.find(next).isPresent()
            || meant.optionsMap().containsKey(next.split("=", -1)[0])) {
          throw Failure.usage(
              "\""
                  + word
                  + "\" is not a command. Did you mean \""
                  + context.commandName()
                  + " "
                  + item.name()
                  + "\"?",
              anyway);
        }
      }
    }
  }

  private Failure misused(CommandLine.ParameterException e) {
    String help = "See " + context.commandName() + " --help";
    if (!(e instanceof CommandLine.UnmatchedArgumentException unmatched)
        || unmatched.getUnmatched().isEmpty()) {
      return Failure.usage(Text.brief(String.valueOf(e.getMessage()), 300), help);
    }
    String extra = Text.brief(unmatched.getUnmatched().getFirst(), 60);
    if (unmatched.isUnknownOption()) {
      return Failure.usage(
          "Unknown option " + extra + ".",
          help + (menu().asks() ? ", or put -- before a question that has such words." : ""));
    }
    String choices =
        menu().items().stream().map(CommandTree::name).collect(Collectors.joining(", "));
    String cause =
        "\""
            + context.commandName()
            + "\" is a command, and does not take \""
            + extra
            + "\""
            + (choices.isEmpty() ? "." : "; it has: " + choices + ".");
    boolean takesWords = !command().getCommandSpec().positionalParameters().isEmpty();
    return Failure.usage(
        cause,
        (takesWords ? "Put quotes around words that belong together. " : "")
            + (path.getFirst().asks()
                ? "To ask it as a question, quote it whole: "
                    + path.getFirst().name()
                    + " \""
                    + words(typed)
                    + "\""
                : help));
  }

  private static String words(List<String> arguments) {
    return Text.brief(
        arguments.stream()
            .takeWhile(word -> !word.startsWith("-"))
            .collect(Collectors.joining(" ")),
        80);
  }
}
