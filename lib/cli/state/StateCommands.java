package lib.cli.state;

import java.util.List;
import lib.cli.CommandTree;

/** The commands for what is stored. */
public final class StateCommands {
  private StateCommands() {}

  public static List<CommandTree> commands() {
    return List.of(
        CommandTree.of(
            "history",
            HistoryCommand.class,
            CommandTree.of("search", HistorySearchCommand.class),
            CommandTree.of("show", HistoryShowCommand.class),
            CommandTree.of("rm", HistoryRemoveCommand.class),
            CommandTree.of("clear", HistoryClearCommand.class)),
        CommandTree.of("usage", UsageCommand.class),
        CommandTree.of(
            "config",
            ConfigCommand.class,
            CommandTree.of("get", ConfigCommand.GetSetting.class),
            CommandTree.of("set", ConfigCommand.Change.class),
            CommandTree.of("unset", ConfigCommand.Unset.class),
            CommandTree.of("list", ConfigCommand.class)));
  }
}
