package lib.cli.ui;

import lib.core.Events;
import lib.host.Host;
import lib.host.Terminal;
import lib.render.Messages;

/** Tells a terminal of the long waits. In plain lines, since a spinner would run over a prompt. */
final class Waits implements Events {
  private final Host host;
  private String last = "";

  Waits(Host host) {
    this.host = host;
  }

  @Override
  public void progress(String activity) {
    // A download gets a line for every ten megabytes.
    String roughly = activity.replaceFirst("\\d(?= of )", "");
    if (!roughly.equals(last)
        && activity.matches("(Waiting|Fetching) .*")
        && host.terminal().isAttached(Terminal.Stream.ERR)) {
      Messages.aside(host, activity + "...");
    }
    last = roughly;
  }
}
