package lib.cli.ui;

import lib.cli.Action;
import lib.cli.Context;
import lib.cli.key.KeyCommands;
import lib.render.Messages;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code logout}. */
@Command(
    description = "Remove pplx's browser profile, and with it the login.",
    footer = {"  pplx logout", "  pplx logout --api"})
public final class LogoutCommand extends Action {
  @Option(names = "--api", description = "Remove the stored API key instead.")
  boolean api;

  @Override
  protected void run(Context context) {
    if (api) {
      KeyCommands.remove(context);
      return;
    }
    context.print(Ui.web(context).logout() ? "Signed out." : "There was no login to remove.");
    if (context.host().env("PPLX_BROWSER_CDP") != null) {
      Messages.note(context.host(), "The browser at PPLX_BROWSER_CDP keeps its own login.");
    }
  }
}
