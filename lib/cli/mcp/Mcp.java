package lib.cli.mcp;

import java.util.List;
import lib.cli.HelpCommand;
import lib.cli.Menu;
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
                    Menu.of("version", VersionCommand.class), Menu.of("help", HelpCommand.class))),
        Subscription::backends);
  }

  public static List<Menu> commands() {
    return List.of(menu("mcp"));
  }

  private static Menu menu(String name) {
    return Menu.of(name, McpCommand.class).with(Setup.mcpCommands());
  }
}
