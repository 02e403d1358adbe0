package lib.cli.mac;

import lib.cli.Action;
import lib.cli.Context;
import lib.cli.Group;
import lib.mac.MacOs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that keep an unattended Mac usable, and undo that. */
public abstract class CaffeinateCommand extends Action {
  @Option(names = "--dry-run", description = "Say what would change, and change nothing.")
  boolean dryRun;

  @Override
  protected final void run(Context context) {
    run(new CaffeinateSteps(MacOs.local(context.host(), context.commandName()), dryRun));
  }

  abstract void run(CaffeinateSteps mac);

  /** {@code caffeinate}. */
  @Command(
      description = "Keep an unattended Mac awake for the desktop backend.",
      footer = "  pplx caffeinate setup")
  public static final class CaffeinateGroup extends Group {}

  /** {@code caffeinate setup}. */
  @Command(
      description = "Keep this Mac awake from now on, and offer to turn off its screen lock.",
      footer = "  pplx caffeinate setup")
  public static final class CaffeinateSetup extends CaffeinateCommand {
    @Option(
        names = "--disable-screen-lock",
        description = "Turn off the screen lock without asking. macOS still wants your password.")
    boolean disableLock;

    @Override
    void run(CaffeinateSteps mac) {
      mac.setUp(disableLock);
    }
  }

  /** {@code caffeinate remove}. */
  @Command(
      description = "Let this Mac sleep again, and put its screen lock back as it was.",
      footer = "  pplx caffeinate remove")
  public static final class CaffeinateRemove extends CaffeinateCommand {
    @Override
    void run(CaffeinateSteps mac) {
      mac.remove();
    }
  }

  /** {@code caffeinate status}. */
  @Command(
      description = "Show whether this Mac is kept awake, and how its screen lock is set.",
      footer = "  pplx caffeinate status")
  public static final class CaffeinateStatus extends CaffeinateCommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    void run(CaffeinateSteps mac) {
      mac.status(json);
    }
  }
}
