package lib.cli.ui;

import lib.cli.Action;
import lib.cli.Context;
import lib.render.Messages;
import picocli.CommandLine.Command;

/** {@code logout}. */
@Command(description = "Remove pplx's browser profile, and with it the login.")
public final class LogoutCommand extends Action {
  @Override
  protected void run(Context context) {
    context.print(Ui.web(context).logout() ? "Signed out." : "There was no login to remove.");
    if (context.host().env("PPLX_BROWSER_CDP") != null) {
      Messages.note(context.host(), "The browser at PPLX_BROWSER_CDP keeps its own login.");
    }
  }
}
