package lib.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Anything that went wrong in a way a user can be told about: a cause, and what to do next. */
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
  private final String hint;
  private final Fate fate;
  private final @Nullable Double costUsd;

  public Failure(Kind kind, String cause, String hint) {
    this(kind, cause, hint, Fate.UNSPENT, null);
  }

  private Failure(Kind kind, String cause, String hint, Fate fate, @Nullable Double costUsd) {
    super(cause);
    this.kind = kind;
    this.hint = hint;
    this.fate = fate;
    this.costUsd = costUsd;
  }

  public static Failure usage(String cause, String hint) {
    return new Failure(Kind.USAGE, cause, hint);
  }

  public static Failure setup(String cause, String hint) {
    return new Failure(Kind.SETUP, cause, hint);
  }

  public static Failure failed(String cause, String hint) {
    return new Failure(Kind.FAILED, cause, hint);
  }

  public static Failure network(String cause, String hint) {
    return new Failure(Kind.NETWORK, cause, hint);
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
    bug = bug.withFate(Fate.SPENT);
    bug.initCause(thrown);
    return bug;
  }

  public Failure withFate(Fate newFate) {
    return new Failure(kind, getMessage(), hint, newFate, costUsd);
  }

  public Failure withText(String cause, String newHint) {
    return new Failure(kind, cause, newHint, fate, costUsd);
  }

  /** A run that ended badly, at this cost where it is known. */
  public Failure spent(@Nullable Double usd) {
    return new Failure(kind, getMessage(), hint, Fate.SPENT, usd);
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }

  public Kind kind() {
    return kind;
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
