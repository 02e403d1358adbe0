package lib.cli.mac;

import java.util.List;
import lib.cli.CommandTree;

/** The commands of the Mac app backend. */
public final class Mac {
  private Mac() {}

  public static List<CommandTree> commands() {
    return List.of(
        dump(),
        caffeinate(),
        CommandTree.of("setup-caffeinate", CaffeinateCommand.CaffeinateSetup.class),
        CommandTree.of("remove-caffeinate", CaffeinateCommand.CaffeinateRemove.class));
  }

  public static CommandTree dump() {
    return CommandTree.of("dump", DumpCommand.class);
  }

  public static CommandTree caffeinate() {
    return CommandTree.of(
        "caffeinate",
        CaffeinateCommand.CaffeinateGroup.class,
        CommandTree.of("setup", CaffeinateCommand.CaffeinateSetup.class),
        CommandTree.of("remove", CaffeinateCommand.CaffeinateRemove.class),
        CommandTree.of("status", CaffeinateCommand.CaffeinateStatus.class));
  }
}
