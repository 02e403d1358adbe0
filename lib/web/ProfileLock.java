package lib.web;

import static lib.web.LockFile.Region.NEXT_FOR_PROFILE;
import static lib.web.LockFile.Region.PROFILE;

import java.time.Duration;
import lib.core.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * The right to run a browser on the profile, which one process has at a time. Whoever waits for it
 * first takes the place of next in line, and a holder whose browser is idle then lets go.
 */
final class ProfileLock implements AutoCloseable {
  /** Long enough for an idle holder to let go, or for a new one to start its browser. */
  private static final Duration IN_SILENCE = Duration.ofSeconds(3);

  private static final String WAITING = "Waiting for another pplx to finish with the browser";

  private final Profile profile;
  private final LockFile locks;
  private final Caller caller;
  private @Nullable Deadline tellAt;
  private boolean told;
  private LockFile.@Nullable Held next;
  private LockFile.@Nullable Held held;

  /** Takes nothing yet. */
  ProfileLock(Profile profile, Caller caller) {
    this.profile = profile;
    this.caller = caller;
    locks = new LockFile(profile);
  }

  /** Waits for the lock. */
  void take() {
    while (!tryTake()) {
      pause();
    }
  }

  /** Takes the lock if it is free, and otherwise gets in line for it. */
  boolean tryTake() {
    if (next == null) {
      next = locks.tryLock(NEXT_FOR_PROFILE);
    }
    if (next != null) {
      held = locks.tryLock(PROFILE);
    }
    if (held == null) {
      return false;
    }
    leaveLine();
    Invitation.withdraw(profile);
    return true;
  }

  void leaveLine() {
    if (next != null) {
      next.close();
      next = null;
    }
  }

  /** Waits before the next try, and says so once if that goes on. */
  void pause() {
    if (tellAt == null) {
      tellAt = caller.in(IN_SILENCE);
    } else if (!told && tellAt.passed()) {
      told = true;
      caller.events.progress(WAITING);
      caller.events.note(WAITING + ".");
    }
    caller.pause();
  }

  @Override
  public void close() {
    leaveLine();
    if (held != null) {
      held.close();
    }
  }
}
