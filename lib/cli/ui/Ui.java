package lib.cli.ui;

import java.util.List;
import lib.api.ApiOptions;
import lib.cli.CommandTree;
import lib.cli.Context;
import lib.core.Backend;
import lib.core.Run;
import lib.host.Host;
import lib.store.Setting;
import lib.web.BrowserSettings;
import lib.web.WebBackend;
import lib.web.WebTimeouts;

/** Hands the web backend and its commands to the scripts. */
public final class Ui {
  private Ui() {}

  public static List<Backend> backends(Context context) {
    Host host = context.host();
    return List.of(
        new WebBackend(
            host,
            () ->
                new BrowserSettings(
                    context.settings().isOn(Setting.BROWSER_VISIBLE, false),
                    context.settings().isOn(Setting.HISTORY, true)),
            WebTimeouts.STANDARD,
            new WaitNotes(host)));
  }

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
