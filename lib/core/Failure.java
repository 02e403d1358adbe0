package lib.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Anything that went wrong in a way a user can be told about: what happened, and what to do next.
 */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Whose problem it is. Decides the exit code and whether a fallback may take over. */
  public enum Kind {
    /** The request itself is wrong; no backend would do better. */
    USAGE(2),
    /** Something on this machine is missing: a key, a login, a grant, budget. */
    SETUP(2),
    /** Perplexity refused or failed. */
    FAILED(1),
    /** No connection, or a time-out. */
    NETWORK(3),
    /** The user stopped it. */
    INTERRUPTED(130);

    private final int exitCode;

    Kind(int exitCode) {
      this.exitCode = exitCode;
    }

    public int exitCode() {
      return exitCode;
    }
  }

  /** What became of the request upstream. */
  public enum Fate {
    /** Never sent, or refused: nothing was spent. */
    UNSPENT,
    /** Sent, and over or out of reach: it may have been billed. */
    SPENT,
    /** Possibly still going, and can be collected by its id. */
    RUNNING
  }

  private final Kind kind;
  private final Reason reason;
  private final String hint;
  private final Fate fate;
  private final @Nullable Double costUsd;

  public Failure(Kind kind, String message, String hint) {
    this(kind, Reason.OTHER, message, hint, Fate.UNSPENT, null, null);
  }

  private Failure(
      Kind kind,
      Reason reason,
      String message,
      String hint,
      Fate fate,
      @Nullable Double costUsd,
      @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
    this.reason = reason;
    this.hint = hint;
    this.fate = fate;
    this.costUsd = costUsd;
  }

  public static Failure usage(String message, String hint) {
    return new Failure(Kind.USAGE, message, hint);
  }

  public static Failure setup(String message, String hint) {
    return new Failure(Kind.SETUP, message, hint);
  }

  public static Failure failed(String message, String hint) {
    return new Failure(Kind.FAILED, message, hint);
  }

  public static Failure network(String message, String hint) {
    return new Failure(Kind.NETWORK, message, hint);
  }

  public static Failure interrupted() {
    return new Failure(Kind.INTERRUPTED, "Interrupted.", "");
  }

  /** The failure itself, or a bug put in words, so that no stack trace reaches a user. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) {
      return failure;
    }
    Failure bug =
        thrown instanceof OutOfMemoryError
            ? failed("pplx ran out of memory.", "Send less, or give Java more with -Xmx.")
            : failed("Unexpected " + thrown, "This is a bug in pplx. Please report it.");
    return bug.because(Reason.BUG).withFate(Fate.SPENT).causedBy(thrown);
  }

  public Failure because(Reason why) {
    return new Failure(kind, why, getMessage(), hint, fate, costUsd, getCause());
  }

  /** Keeps what was thrown underneath, which {@code --verbose} prints. */
  public Failure causedBy(Throwable cause) {
    return new Failure(kind, reason, getMessage(), hint, fate, costUsd, cause);
  }

  public Failure withFate(Fate newFate) {
    return new Failure(kind, reason, getMessage(), hint, newFate, costUsd, getCause());
  }

  public Failure withText(String message, String newHint) {
    return new Failure(kind, reason, message, newHint, fate, costUsd, getCause());
  }

  /** A run that ended badly, at this cost where it is known. */
  public Failure spent(@Nullable Double usd) {
    return new Failure(kind, reason, getMessage(), hint, Fate.SPENT, usd, getCause());
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }

  public Kind kind() {
    return kind;
  }

  public Reason reason() {
    return reason;
  }

  /** What to do next; empty when there is nothing to do. */
  public String hint() {
    return hint;
  }

  public Fate fate() {
    return fate;
  }

  public @Nullable Double costUsd() {
    return costUsd;
  }
}
