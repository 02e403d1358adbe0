package lib.cli.api;

import java.util.List;
import lib.cli.AskCommand;
import lib.cli.BackendCommand;
import lib.cli.CommandTree;
import lib.cli.HelpCommand;
import lib.cli.Program;
import lib.cli.ResearchQuestionCommand;
import lib.cli.key.KeyCommands;
import lib.cli.pages.FetchCommand;
import lib.cli.pages.VerifyCommand;
import lib.cli.setup.Setup;
import lib.core.Backend;

/** The commands of {@code api.java}, which {@code pplx} has too. */
public final class Api {
  private Api() {}

  public static Program program() {
    return new Program(menu("perplexity", AskCommand.class).with(Setup.launcher()));
  }

  /** Everything that is tied to the API, under this name and with this way to ask. */
  public static CommandTree menu(String name, Class<? extends AskCommand> ask) {
    return CommandTree.of(name, ask)
        .with(commands())
        .with(BackendCommand.all())
        .with(KeyCommands.commands())
        .with(
            List.of(
                CommandTree.of("version", ApiVersionCommand.class),
                CommandTree.of("help", HelpCommand.class)))
        .tiedTo(Backend.API);
  }

  /** The commands that only the API has. */
  public static List<CommandTree> commands() {
    CommandTree list = CommandTree.of("list", ResearchCommands.Listing.class);
    return List.of(
        CommandTree.of("search", SearchCommand.class),
        CommandTree.of("ask", ConversationCommand.Ask.class),
        CommandTree.of("reason", ConversationCommand.ReasonCommand.class),
        CommandTree.of(
            "research",
            ResearchQuestionCommand.class,
            CommandTree.of("submit", ResearchCommands.Submit.class),
            CommandTree.of("get", ResearchCommands.Get.class),
            CommandTree.of("run", ResearchCommands.SubmitAndWait.class),
            list,
            CommandTree.of("cancel", ResearchCommands.Cancel.class)),
        CommandTree.of("jobs", ResearchCommands.JobCommands.class, list),
        CommandTree.of("fetch", FetchCommand.class),
        CommandTree.of("verify", VerifyCommand.class),
        CommandTree.of("batch", BatchCommand.class),
        CommandTree.of("schema", SchemaCommand.class));
  }
}
