package lib.api;

import lib.core.Failure;
import org.jspecify.annotations.Nullable;

/** One request: a POST if it has a body, else a GET. */
record ApiCall(String path, @Nullable Object body, boolean stream, Risk risk) {
  /** What sending it twice would cost, which decides when it is sent again. */
  enum Risk {
    /** Nothing: it is sent again after any trouble that may pass. */
    FREE,
    /** Under a cent: it is sent again after 429, any 5xx or a failed connect. */
    CHEAP,
    /**
     * More: it is sent again only after 429, 503 or a failed connect, and gets a new connection.
     */
    EXPENSIVE
  }

  static ApiCall get(String path) {
    return new ApiCall(path, null, false, Risk.FREE);
  }

  String method() {
    return body == null ? "GET" : "POST";
  }

  /** Whether it fetches, resumes or cancels a run that exists already. */
  boolean namesRun() {
    return path.startsWith("/v1/agent/");
  }

  /** A cancel is urgent, since the run is billed until it arrives. */
  boolean isCancel() {
    return namesRun() && path.endsWith("/cancel");
  }

  /** What must be assumed of the call when it was sent and no usable reply came. */
  Failure.Fate fateOnceSent() {
    return risk == Risk.FREE ? Failure.Fate.UNSPENT : Failure.Fate.SPENT;
  }
}
