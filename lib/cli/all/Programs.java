package lib.cli.all;

import java.util.List;
import lib.cli.BackendCommand;
import lib.cli.CommandTree;
import lib.cli.HelpCommand;
import lib.cli.Program;
import lib.cli.VersionCommand;
import lib.cli.api.Api;
import lib.cli.chat.ChatCommand;
import lib.cli.mac.Mac;
import lib.cli.mcp.Mcp;
import lib.cli.setup.Setup;
import lib.cli.state.StateCommands;
import lib.cli.subscription.Subscription;
import lib.cli.ui.Ui;
import picocli.CommandLine.Command;

/** The commands of {@code pplx.java}. */
public final class Programs {
  private Programs() {}

  /** {@code pplx api}. */
  @Command(
      description = "Ask through the REST API, and its other commands.",
      footer = "  pplx api --model low \"what is MCP?\"")
  public static final class ApiCommand extends ChatCommand {}

  public static Program pplx() {
    CommandTree menu =
        CommandTree.of("pplx", ChatCommand.class)
            .with(List.of(CommandTree.of("chat", ChatCommand.Open.class)))
            .with(Api.commands())
            .with(
                List.of(
                    Api.menu("api", ApiCommand.class)
                        .with(List.of(CommandTree.of("chat", ChatCommand.Open.class))),
                    Subscription.menu("ui")))
            .with(Ui.commands())
            .with(BackendCommand.all())
            .with(StateCommands.commands())
            .with(Mcp.commands())
            .with(Mac.commands())
            .with(Setup.launcher())
            .with(Setup.commands())
            .with(
                List.of(
                    CommandTree.of("completion", CompletionCommand.class),
                    CommandTree.of("version", VersionCommand.class),
                    CommandTree.of("help", HelpCommand.class)));
    return new Program(menu, Subscription::backends, Setup::runPlugin);
  }
}
