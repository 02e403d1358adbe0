package lib.api;

import org.jspecify.annotations.Nullable;

/** One request: a POST if it has a body, else a GET. */
record Call(String path, @Nullable Object body, boolean stream, Risk risk) {
  /** What sending it twice would cost, which decides when it is sent again. */
  enum Risk {
    /** Nothing: sent again after any passing trouble. */
    FREE,
    /** Under a cent: sent again after 429, any 5xx or a failed connect. */
    CHEAP,
    /** More: sent again only after 429, 503 or a failed connect. */
    DEAR
  }

  static Call get(String path) {
    return new Call(path, null, false, Risk.FREE);
  }

  String method() {
    return body == null ? "GET" : "POST";
  }
}
