package lib.host;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import lib.core.Failure;
import lib.core.StopSignal;
import sun.misc.Signal;

/** Work that must happen when the process is told to end. */
public final class Shutdown {
  private static final List<Runnable> ACTIONS = new CopyOnWriteArrayList<>();
  private static volatile boolean byKeyboard;
  private static volatile boolean begun;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Shutdown::run, "shutdown"));
  }

  private Shutdown() {}

  /** For a program's {@code main}: lets {@link #byKeyboard} tell Ctrl-C from other signals. */
  public static void watchKeyboard() {
    Signal.handle(
        new Signal("INT"),
        _ -> {
          // A second Ctrl-C means that the user will not wait for the clean-up.
          if (byKeyboard) {
            Runtime.getRuntime().halt(130);
          }
          byKeyboard = true;
          System.exit(130);
        });
  }

  /** Whether Ctrl-C is the cause, rather than a closed terminal or a machine going down. */
  public static boolean byKeyboard() {
    return byKeyboard;
  }

  /** Whether the process is already ending. */
  public static boolean hasBegun() {
    return begun;
  }

  /** Runs the action at exit, unless the registration is closed first. The latest runs first. */
  public static StopSignal.Registration onExit(Runnable action) {
    ACTIONS.addFirst(action);
    return () -> ACTIONS.remove(action);
  }

  private static void run() {
    begun = true;
    for (Runnable action : ACTIONS) {
      try {
        action.run();
      } catch (RuntimeException e) {
        // The other actions restore a clipboard or close a browser, and must still run.
        System.err.println("error: " + Failure.of(e).getMessage());
      }
    }
  }
}
