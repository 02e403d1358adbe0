package lib.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * A command and those under it. Only the one that is called gets built, as picocli's reflection
 * over all of them would take longer than the rest of a run.
 *
 * @param backend {@code api} or {@code ui} if everything from here down is tied to that
 */
public record CommandTree(
    String name,
    Class<? extends Action> action,
    List<CommandTree> items,
    @Nullable String backend) {
  public static CommandTree of(String name, Class<? extends Action> action, CommandTree... items) {
    return new CommandTree(name, action, List.of(items), null);
  }

  public CommandTree with(List<CommandTree> more) {
    List<CommandTree> all = new ArrayList<>(items);
    all.addAll(more);
    return new CommandTree(name, action, List.copyOf(all), backend);
  }

  public CommandTree tiedTo(String tie) {
    return new CommandTree(name, action, items, tie);
  }

  Optional<CommandTree> find(String word) {
    for (CommandTree item : items) {
      if (item.name.equals(word)) {
        return Optional.of(item);
      }
    }
    return Optional.empty();
  }

  boolean asks() {
    return AskCommand.class.isAssignableFrom(action);
  }

  /** From the annotation, since building every command just for this line is slow. */
  String summary() {
    Command command = action.getAnnotation(Command.class);
    return command == null || command.description().length == 0 ? "" : command.description()[0];
  }

  /** The example lines, which a command gives as its footer. */
  public List<String> examples() {
    Command command = action.getAnnotation(Command.class);
    return command == null ? List.of() : List.of(command.footer());
  }

  /** This command alone. */
  public CommandLine build() {
    try {
      CommandLine command = new CommandLine(action.getConstructor().newInstance());
      command.getCommandSpec().usageMessage().width(100).abbreviateSynopsis(true).sortOptions(true);
      // A subclass's description replaces the one that it inherits.
      if (action.isAnnotationPresent(Command.class)) {
        command
            .getCommandSpec()
            .usageMessage()
            .description(action.getAnnotation(Command.class).description());
      }
      return command
          .setCommandName(name)
          .setExpandAtFiles(false)
          .setOverwrittenOptionsAllowed(true);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** This command with all under it, for help, completion and the schema. */
  public CommandLine buildTree() {
    CommandLine command = build();
    items.forEach(item -> command.addSubcommand(item.name, item.buildTree()));
    return command;
  }
}
