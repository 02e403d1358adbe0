package lib.cli.api;

import java.util.List;
import lib.cli.AskCommand;
import lib.cli.BackendCommand;
import lib.cli.HelpCommand;
import lib.cli.Menu;
import lib.cli.Program;
import lib.cli.setup.Setup;
import lib.core.Backend;

/** The commands of {@code api.java}, which {@code pplx} has too. */
public final class Api {
  private Api() {}

  public static Program program() {
    return new Program(menu("perplexity", AskCommand.class).with(Setup.launcher()));
  }

  /** Everything that is tied to the API, under this name and with this way to ask. */
  public static Menu menu(String name, Class<? extends AskCommand> ask) {
    return Menu.of(name, ask)
        .with(commands())
        .with(BackendCommand.all())
        .with(
            List.of(
                Menu.of("version", ApiVersionCommand.class), Menu.of("help", HelpCommand.class)))
        .tiedTo(Backend.API);
  }

  /** The commands that answer in the envelope. */
  public static List<Menu> commands() {
    Menu list = Menu.of("list", ResearchCommands.Listing.class);
    return List.of(
        Menu.of("search", SearchCommand.class),
        Menu.of("ask", ConversationCommand.Ask.class),
        Menu.of("reason", ConversationCommand.Reason.class),
        Menu.of(
            "research",
            ResearchCommands.class,
            Menu.of("submit", ResearchCommands.Submit.class),
            Menu.of("get", ResearchCommands.Get.class),
            Menu.of("run", ResearchCommands.SubmitAndWait.class),
            list,
            Menu.of("cancel", ResearchCommands.Cancel.class)),
        Menu.of("jobs", ResearchCommands.Jobs.class, list),
        Menu.of("schema", SchemaCommand.class));
  }
}
