package lib.cli.subscription;

import java.util.List;
import lib.backends.SubscriptionBackends;
import lib.cli.BackendCommand;
import lib.cli.CommandTree;
import lib.cli.Context;
import lib.cli.HelpCommand;
import lib.cli.Program;
import lib.cli.ResearchQuestionCommand;
import lib.cli.VersionCommand;
import lib.cli.chat.ChatCommand;
import lib.cli.pages.VerifyCommand;
import lib.cli.setup.Setup;
import lib.cli.state.StateCommands;
import lib.cli.ui.Ui;
import lib.cli.ui.WaitNotes;
import lib.client.Backends;
import lib.core.Backend;
import picocli.CommandLine.Command;

/** The commands of {@code ui.java}, which never reach the API. */
public final class Subscription {
  private Subscription() {}

  /** {@code pplx ui}. */
  @Command(
      description = "Ask through your subscription only, or chat when there is no question.",
      footer = "  pplx ui \"what is MCP?\"")
  public static final class UiCommand extends ChatCommand {}

  public static Program program() {
    return new Program(
        menu("pplx-ui")
            .with(StateCommands.commands())
            .with(List.of(CommandTree.of("verify", VerifyCommand.class)))
            .with(Setup.launcher()),
        Subscription::backends);
  }

  public static CommandTree menu(String name) {
    return CommandTree.of(name, UiCommand.class)
        .with(Ui.commands())
        .with(BackendCommand.all())
        .with(
            List.of(
                CommandTree.of("chat", ChatCommand.Open.class),
                CommandTree.of("research", ResearchQuestionCommand.class),
                CommandTree.of("version", VersionCommand.class),
                CommandTree.of("help", HelpCommand.class)))
        .tiedTo(Backends.UI);
  }

  public static List<Backend> backends(Context context) {
    return SubscriptionBackends.open(context.host(), new WaitNotes(context.host()));
  }
}
