package lib.cli.ui;

import java.util.List;
import lib.api.ApiOptions;
import lib.cli.CommandTree;
import lib.cli.Context;
import lib.core.Backend;
import lib.core.Run;
import lib.web.WebBackend;

/** The commands of the web backend. */
public final class Ui {
  private Ui() {}

  public static List<CommandTree> commands() {
    return List.of(
        CommandTree.of("login", LoginCommand.class), CommandTree.of("logout", LogoutCommand.class));
  }

  /** The context's own, so that a question after a login finds the browser warm. */
  static WebBackend web(Context context) {
    return (WebBackend)
        context.client(Run.Origin.CLI, ApiOptions.DEFAULT).backends().choose(Backend.WEB);
  }
}
