package lib.core;

import java.util.function.Supplier;

/** One line of {@code doctor}. The fix is empty when there is nothing to mend. Safe to paste. */
public record Check(String name, Standing state, String detail, String fix) {
  /** How a check came out. */
  public enum Standing {
    OK,
    FAILED,
    UNTESTED
  }

  public static Check ok(String name, String detail) {
    return new Check(name, Standing.OK, detail, "");
  }

  public static Check untested(String name, String why) {
    return new Check(name, Standing.UNTESTED, why, "");
  }

  /** Passes with the probe's words, or fails with those of the failure that it throws. */
  public static Check of(String name, Supplier<String> probe) {
    try {
      return ok(name, probe.get());
    } catch (Failure failure) {
      return new Check(name, Standing.FAILED, failure.getMessage(), failure.hint());
    }
  }
}
