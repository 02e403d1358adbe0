package lib.cli.mac;

import java.util.Optional;
import lib.core.Text;
import lib.host.Host;
import lib.host.Invocation;
import lib.host.Json;
import lib.mac.Caffeinate;
import lib.mac.MacOs;
import lib.mac.ScreenLock;

/** The steps of {@code caffeinate}, each reported as it is taken or, on a dry run, would be. */
public final class CaffeinateSteps {
  private static final String EXPOSURE =
      """
      A locked screen hides the app's window from pplx, and a Mac locks when a remote session ends.
      With the lock off, anyone who can reach this Mac's keyboard or share its screen can use your
      account, your files and every app you are signed in to, without a password.\
      """;

  private final Host host;
  private final Caffeinate agent;
  private final ScreenLock lock;
  private final boolean dryRun;

  public CaffeinateSteps(MacOs mac, boolean dryRun) {
    this.dryRun = dryRun;
    host = mac.host();
    agent = new Caffeinate(mac);
    lock = new ScreenLock(mac);
  }

  public void setUp(boolean disableLock) {
    if (agent.isUpToDate()) {
      say("caffeinate is already running.");
    } else if (dryRun) {
      say(
          "Would write "
              + agent.file()
              + " and start it, to run `caffeinate -dimsu` at each login.");
    } else {
      agent.install();
      say("caffeinate is running, and " + agent.file() + " starts it at each login.");
    }
    String setting = lock.setting();
    if (setting.equals(ScreenLock.OFF)) {
      say("The screen lock is already off.");
    } else {
      say("The screen lock is " + ScreenLock.describe(setting) + ".");
      // On stderr, with the question, so that it is seen even when the output is redirected.
      host.out().flush();
      host.err().println(EXPOSURE);
      if (dryRun) {
        say(disableLock ? "Would turn it off." : "Would ask before turning it off.");
      } else if (disableLock || host.confirm("Turn off the screen lock?")) {
        lock.turnOff();
        say("The screen lock is off.");
      } else {
        say(
            Invocation.inHint(
                host, "It stays on. To turn it off: pplx caffeinate setup --disable-screen-lock"));
      }
    }
    if (!dryRun) {
      say(Invocation.inHint(host, "To undo: pplx caffeinate remove"));
    }
  }

  /** Restores the screen lock even if the agent cannot be removed, as the lock matters more. */
  public void remove() {
    try {
      if (!agent.isInstalled() && !agent.isLoaded()) {
        say("The caffeinate LaunchAgent is not installed.");
      } else if (dryRun) {
        say("Would stop caffeinate and delete " + agent.file() + ".");
      } else {
        agent.remove();
        say("Stopped caffeinate and deleted " + agent.file() + ".");
      }
    } finally {
      restoreLock();
    }
  }

  private void restoreLock() {
    Optional<String> saved = lock.saved();
    if (saved.isPresent() && !dryRun) {
      lock.restore();
    }
    String now = lock.setting();
    if (!now.equals(ScreenLock.OFF)) {
      say("The screen lock is " + ScreenLock.describe(now) + ".");
    } else if (saved.isPresent()) {
      say("Would set the screen lock back to " + ScreenLock.describe(saved.get()) + ".");
    } else {
      say(
          "The screen lock is off, with no record that pplx did that. To turn it on, see System"
              + " Settings > Lock Screen.");
    }
  }

  public void status(boolean json) {
    boolean running = agent.isRunning();
    String setting = lock.setting();
    Optional<String> saved = lock.saved();
    if (json) {
      say(
          Json.pretty(
              Json.object(
                  "installed",
                  agent.isInstalled(),
                  "running",
                  running,
                  "screen_lock",
                  setting,
                  "saved_screen_lock",
                  saved.orElse(null))));
    } else {
      say("launch agent: " + (agent.isInstalled() ? agent.file() : "not installed"));
      say("caffeinate: " + (running ? "running" : "not running"));
      say("screen lock: " + ScreenLock.describe(setting));
      saved.ifPresent(before -> say("screen lock before setup: " + ScreenLock.describe(before)));
    }
  }

  private void say(String line) {
    host.out().print(Text.printable(line) + "\n");
  }
}
