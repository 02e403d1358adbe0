package lib.web;

import static lib.web.LockFile.Region.ARRIVALS;
import static lib.web.LockFile.Region.QUESTIONS;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Lets three questions run at once, over all processes, and the others in order of arrival. */
final class QuestionSlots {
  private QuestionSlots() {}

  /** Waits for a slot. Only the first in line tries for one, so nobody is overtaken. */
  static LockFile.Held take(LockFile locks, Caller caller) {
    caller.check();
    long arrival;
    LockFile.Held place;
    do {
      arrival = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
      place = locks.tryLock(ARRIVALS, arrival);
    } while (place == null);
    try (LockFile.Held _ = place) {
      for (int polls = 0; ; polls++) {
        LockFile.Held slot = locks.isTaken(ARRIVALS, 0, arrival) ? null : anyFree(locks);
        if (slot != null) {
          return slot;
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
