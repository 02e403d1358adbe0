package lib.cli.ui;

import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import lib.cli.Action;
import lib.cli.Context;
import lib.cli.key.KeyCommands;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Host;
import lib.render.Messages;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code login}. */
@Command(
    description = {
      "Sign in to your subscription in a browser, or with --api store an API key.",
      "The login is kept in a browser profile of pplx's own, under PPLX_HOME."
    },
    footer = {"  pplx login", "  pplx login --api"})
public final class LoginCommand extends Action {
  @Option(
      names = "--api",
      description =
          "Store an API key instead, read from a hidden prompt or stdin and checked with a free"
              + " call.")
  boolean api;

  @Override
  protected void run(Context context) {
    if (api) {
      KeyCommands.store(context);
      return;
    }
    Host host = context.host();
    StopSignal stop = new StopSignal();
    String account =
        Ui.web(context).login(new WaitNotes(host), stop, isOpen -> awaitPerson(host, isOpen, stop));
    String done = "Signed in as " + account + ".";
    if (context.commandName().endsWith(" login")) {
      context.print(done);
    } else {
      // The login was offered on the way to an answer, and stdout is that answer's.
      Messages.aside(host, done);
    }
  }

  /** Polls, because a blocked read would swallow the next line if the window closed first. */
  private static void awaitPerson(Host host, BooleanSupplier isOpen, StopSignal stop) {
    Messages.aside(host, "Sign in to Perplexity in the browser window, then press Enter here.");
    try {
      while (isOpen.getAsBoolean() && (host.in().available() == 0 || host.in().read() != '\n')) {
        stop.pause(Duration.ofMillis(20));
      }
    } catch (IOException e) {
      throw Failure.setup("Cannot read the keyboard: " + e.getMessage(), "Log in at a terminal.");
    }
  }
}
