package lib.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import lib.host.Host;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The first page of help: examples, the common options and the main commands, on one screen. */
final class Overview {
  private static final String EXAMPLES =
      """
      Examples:
        NAME "what is MCP?"
        git diff | NAME "review this"
        NAME -c "and in Europe?"
        NAME --recency 1w --json "news of the JDK" | jq -r '.citations[].url'
        NAME -f paper.pdf "what does it claim?" -o report.html
      """;

  private static final List<String> COMMON_OPTIONS =
      List.of(
          "--continue",
          "--file",
          "--mode",
          "--model",
          "--backend",
          "--recency",
          "--domain",
          "--json",
          "--quiet");

  private record Section(String title, List<String> commands) {}

  private static final List<Section> SECTIONS =
      List.of(
          new Section(
              "Ask, check and find again", List.of("chat", "research", "verify", "history")),
          new Section(
              "Always on the API, which is paid",
              List.of("search", "ask", "reason", "fetch", "batch")),
          new Section("Set up", List.of("login", "mcp", "install", "doctor", "config")));

  /** Second spellings of what the overview shows. They work, and {@code help all} has them. */
  private static final Set<String> DUPLICATES =
      Set.of("api", "ui", "jobs", "setup-caffeinate", "remove-caffeinate", "version", "help");

  private static final Set<String> MAC_ONLY = Set.of("dump", "caffeinate");

  private Overview() {}

  /** Whether help and completion offer this command of a program on this system. */
  static boolean isShown(String command) {
    return !DUPLICATES.contains(command) && (Host.isMac() || !MAC_ONLY.contains(command));
  }

  static String text(CommandTree tree, String name, List<String> plugins) {
    StringBuilder text =
        new StringBuilder("Usage: " + name + " [OPTIONS] QUESTION, or " + name + " COMMAND\n");
    text.append(tree.summary()).append("\n\n").append(EXAMPLES.replace("NAME", name));
    CommandSpec spec = tree.build().getCommandSpec();
    text.append("\nCommon options:\n");
    for (String flag : COMMON_OPTIONS) {
      OptionSpec option = spec.findOption(flag);
      String letter = option.shortestName().length() == 2 ? option.shortestName() + ", " : "";
      String value = option.arity().min() > 0 ? " " + option.paramLabel() : "";
      // The first sentence is the gist.
      text.append(
          row(letter + flag + value, option.description()[0].replaceFirst("(?<=\\.) .*", ""), 17));
    }
    List<String> others =
        new ArrayList<>(
            tree.items().stream().map(CommandTree::name).filter(Overview::isShown).toList());
    for (Section section : SECTIONS) {
      List<CommandTree> commands =
          section.commands().stream().flatMap(one -> tree.find(one).stream()).toList();
      text.append(commands.isEmpty() ? "" : "\n" + section.title() + ":\n");
      commands.forEach(command -> text.append(row(command.name(), command.summary(), 10)));
      others.removeAll(section.commands());
    }
    text.append("\nAlso: ").append(String.join(", ", others)).append(".\n");
    if (!plugins.isEmpty()) {
      text.append("Your plugins: ").append(String.join(", ", plugins)).append(".\n");
    }
    return text
        + "\""
        + name
        + " help COMMAND\" explains one, and \""
        + name
        + " help all\" has every option and command.\n";
  }

  static String row(String term, String meaning, int width) {
    return "  " + term + " ".repeat(Math.max(2, width - term.length())) + meaning + "\n";
  }
}
