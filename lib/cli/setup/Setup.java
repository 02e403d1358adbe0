package lib.cli.setup;

import java.util.List;
import java.util.Optional;
import lib.cli.CommandTree;
import lib.cli.Context;

/** Hands the set-up commands to the scripts. */
public final class Setup {
  /** The program that has every command. */
  static final String NAME = "pplx";

  static final String MAIN_CLASS = "app.pplx";

  private Setup() {}

  /** The commands that every installable script has. */
  public static List<CommandTree> launcher() {
    return List.of(
        CommandTree.of("install", LauncherCommand.Install.class),
        CommandTree.of("update", UpdateCommand.class),
        CommandTree.of("uninstall", LauncherCommand.Uninstall.class));
  }

  /** The commands that only {@code pplx} has. */
  public static List<CommandTree> commands() {
    return List.of(CommandTree.of("doctor", DoctorCommand.class));
  }

  /** The commands under {@code mcp}. */
  public static List<CommandTree> mcpCommands() {
    return List.of(
        CommandTree.of("config", McpConfigCommand.class),
        CommandTree.of("add", McpAddCommand.class));
  }

  public static Optional<Integer> runPlugin(Context context, List<String> arguments) {
    return Plugins.run(context.host(), arguments);
  }
}
