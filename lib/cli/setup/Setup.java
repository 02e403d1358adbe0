package lib.cli.setup;

import java.util.List;
import java.util.Optional;
import lib.cli.Context;
import lib.cli.Menu;

/** Hands the set-up commands to the scripts. */
public final class Setup {
  /** The program that has every command. */
  static final String NAME = "pplx";

  static final String MAIN_CLASS = "app.pplx";

  private Setup() {}

  /** The commands that every installable script has. */
  public static List<Menu> launcher() {
    return List.of(
        Menu.of("install", LauncherCommand.Install.class),
        Menu.of("uninstall", LauncherCommand.Uninstall.class));
  }

  /** The commands that only {@code pplx} has. */
  public static List<Menu> commands() {
    return List.of(Menu.of("doctor", DoctorCommand.class));
  }

  /** The commands under {@code mcp}. */
  public static List<Menu> mcpCommands() {
    return List.of(Menu.of("config", McpConfigCommand.class), Menu.of("add", McpAddCommand.class));
  }

  public static Optional<Integer> runPlugin(Context context, List<String> arguments) {
    return Plugins.run(context.host(), arguments);
  }
}
