package tests.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.concurrent.Callable;

/** Polls with a deadline, so that no test depends on how fast the machine is. */
public final class Await {
  private Await() {}

  public static void until(String what, Callable<Boolean> condition) {
    var deadline = Instant.now().plusSeconds(60);
    try {
      while (!condition.call()) {
        assertTrue(Instant.now().isBefore(deadline), "timed out waiting until " + what);
        Thread.sleep(10);
      }
    } catch (Exception e) {
      throw new AssertionError("while waiting until " + what, e);
    }
  }
}
