package lib.web;

import static lib.web.LockFile.Region.ARRIVALS;
import static lib.web.LockFile.Region.QUESTIONS;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import lib.core.Deadline;
import org.jspecify.annotations.Nullable;

/** Lets three questions run at once, over all processes, and the others in order of arrival. */
final class QuestionSlots {
  /** Whoever is first in line and leaves a slot free for this long has been suspended. */
  private static final Duration LEFT_FREE = Duration.ofSeconds(3);

  private QuestionSlots() {}

  /** Waits for a slot. Only the first in line may take one, unless it has been suspended. */
  static LockFile.Held take(LockFile locks, Caller caller) {
    caller.check();
    long arrival;
    LockFile.Held place;
    do {
      arrival = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
      place = locks.tryLock(ARRIVALS, arrival);
    } while (place == null);
    try (LockFile.Held _ = place) {
      Deadline overtakeAt = caller.in(LEFT_FREE);
      for (int polls = 0; ; polls++) {
        boolean mayTake = !locks.isTaken(ARRIVALS, 0, arrival) || overtakeAt.passed();
        LockFile.Held slot = anyFree(locks);
        if (slot == null) {
          overtakeAt = caller.in(LEFT_FREE);
        } else if (mayTake) {
          return slot;
        } else {
          slot.close();
        }
        if (polls == 0) {
          caller.events.progress("Waiting for a free tab");
        }
        caller.pause();
      }
    }
  }

  private static LockFile.@Nullable Held anyFree(LockFile locks) {
    LockFile.Held slot = null;
    for (int i = 0; i < QUESTIONS.size && slot == null; i++) {
      slot = locks.tryLock(QUESTIONS, i);
    }
    return slot;
  }
}
