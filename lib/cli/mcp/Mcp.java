package lib.cli.mcp;

import java.util.List;
import lib.cli.CommandTree;
import lib.cli.HelpCommand;
import lib.cli.Program;
import lib.cli.VersionCommand;
import lib.cli.setup.Setup;
import lib.cli.subscription.Subscription;

/** Hands the MCP commands to the scripts. */
public final class Mcp {
  private Mcp() {}

  /** The commands of {@code mcp.java}. */
  public static Program program() {
    return new Program(
        menu("pplx-mcp")
            .with(
                List.of(
                    CommandTree.of("version", VersionCommand.class),
                    CommandTree.of("help", HelpCommand.class))),
        Subscription::backends);
  }

  public static List<CommandTree> commands() {
    return List.of(menu("mcp"));
  }

  private static CommandTree menu(String name) {
    return CommandTree.of(name, McpCommand.class).with(Setup.mcpCommands());
  }
}
