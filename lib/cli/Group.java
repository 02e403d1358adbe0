package lib.cli;

import java.util.stream.Collectors;
import lib.core.Failure;

/** A command that only holds others. */
public abstract class Group extends Action {
  @Override
  protected final void run(Context context) {
    String names =
        context.path().getLast().items().stream()
            .map(CommandTree::name)
            .collect(Collectors.joining(", "));
    throw Failure.usage(context.commandName() + " needs a command.", "Use one of: " + names + ".");
  }
}
