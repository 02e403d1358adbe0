package lib.cli.ui;

import lib.core.Events;
import lib.host.Host;
import lib.render.Messages;

/** Tells of the long waits of a command that shows no progress, such as a login or a list. */
public record WaitNotes(Host host) implements Events {
  @Override
  public void note(String note) {
    Messages.note(host, note);
  }
}
