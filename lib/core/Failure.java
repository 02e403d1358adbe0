package lib.core;

import java.util.Objects;
import java.util.Optional;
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

  // A failure never changes. The fields are not final so that copy() need name each only once.
  private final Kind kind;
  private final String hint;
  private Reason reason = Reason.OTHER;
  private Fate fate = Fate.UNSPENT;
  private @Nullable Double costUsd;
  private @Nullable String runId;
  private @Nullable Feature feature;

  public Failure(Kind kind, String message, String hint) {
    this(kind, message, hint, null);
  }

  private Failure(Kind kind, String message, String hint, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
    this.hint = hint;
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

  /** A backend cannot honour this part of a question. */
  public static Failure unsupported(String backend, Feature feature) {
    Failure failure =
        usage("The " + backend + " backend cannot honour " + feature.noun() + ".", "Leave it out.");
    failure.feature = feature;
    return failure;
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
    Failure copy = withText(getMessage(), hint);
    copy.reason = why;
    return copy;
  }

  /** Keeps what was thrown underneath, which {@code --verbose} prints. */
  public Failure causedBy(Throwable cause) {
    return copy(getMessage(), hint, cause);
  }

  public Failure withFate(Fate newFate) {
    Failure copy = withText(getMessage(), hint);
    copy.fate = newFate;
    return copy;
  }

  public Failure withText(String message, String newHint) {
    return copy(message, newHint, getCause());
  }

  /** A run that ended badly, at this cost where it is known. */
  public Failure spent(@Nullable Double usd) {
    Failure copy = withFate(Fate.SPENT);
    copy.costUsd = usd;
    return copy;
  }

  /** We lost sight of the saved run with this id, which may still yield its answer. */
  public Failure leaving(String id) {
    Failure copy = withFate(Fate.RUNNING);
    copy.runId = id;
    return copy;
  }

  private Failure copy(String message, String newHint, @Nullable Throwable cause) {
    Failure copy = new Failure(kind, message, newHint, cause);
    copy.reason = reason;
    copy.fate = fate;
    copy.costUsd = costUsd;
    copy.runId = runId;
    copy.feature = feature;
    return copy;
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

  /** The id by which the answer can still be collected. */
  public Optional<String> runId() {
    return Optional.ofNullable(runId);
  }

  /** The part of the question that the backend cannot honour. */
  public Optional<Feature> unsupportedFeature() {
    return Optional.ofNullable(feature);
  }

  public @Nullable Double costUsd() {
    return costUsd;
  }
}
