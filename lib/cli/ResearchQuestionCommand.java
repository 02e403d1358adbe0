package lib.cli;

import java.util.List;
import java.util.stream.Collectors;
import lib.core.Failure;
import lib.core.Mode;
import picocli.CommandLine.Command;

/** {@code research "a topic"}. */
@Command(
    addMethodSubcommands = false,
    description = {
      "Research a topic in depth, which takes minutes.",
      "It is a question with --mode research. The commands under it always use the paid API."
    },
    footer = "  pplx research \"the state of RISC-V toolchains\"")
public final class ResearchQuestionCommand extends AskCommand {
  @Override
  protected void run(Context context) {
    List<String> topic = words.stream().filter(word -> !word.equals("-")).toList();
    // Anything else may be a mistyped command, and research is too expensive to start by mistake.
    if (topic.size() != 1 || !isSeveralWords(topic.getFirst())) {
      String commands =
          context.path().getLast().items().stream()
              .map(CommandTree::name)
              .collect(Collectors.joining(", "));
      throw Failure.usage(
          context.commandName()
              + " takes a topic of several words as one argument"
              + (commands.isEmpty() ? "." : ", or a command: " + commands + "."),
          "To research a topic, quote it whole: "
              + context.commandName()
              + " \"the state of RISC-V toolchains\"");
    }
    if (questionFlags.mode != null && Mode.parse(questionFlags.mode) != Mode.RESEARCH) {
      throw Failure.usage(
          context.commandName() + " has no other mode than research.", "Leave out --mode.");
    }
    questionFlags.mode = Mode.RESEARCH.toString();
    super.run(context);
  }

  /** Chinese and Japanese put no spaces between words. */
  private static boolean isSeveralWords(String topic) {
    return topic.strip().contains(" ")
        || topic.codePoints().filter(Character::isIdeographic).count() > 1;
  }
}
