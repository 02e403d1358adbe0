package lib.core;

/**
 * Why something failed, for code that must act on it or word advice of its own. No decision may
 * rest on the text of a message.
 */
public enum Reason {
  /** Nothing that any code needs to tell apart. */
  OTHER,

  /** A fault in pplx itself. */
  BUG,

  /** No backend is ready, which a caller at a terminal can answer with an offer to log in. */
  NO_BACKEND,

  /** The daily budget, or a command's own, would be passed. */
  OVER_BUDGET,

  /** The API key is missing, malformed or refused. */
  BAD_KEY,

  /** The account has no credit, or may not make this kind of request. */
  NO_CREDIT,

  /** Perplexity asks for fewer requests, and did not bill this one. */
  RATE_LIMITED,

  /** Perplexity finds fault with the request. */
  BAD_REQUEST,

  /** Perplexity was silent for longer than the time limit. */
  TIMED_OUT,

  /** The request was sent and no reply came, so it may have been billed. */
  NO_REPLY,

  /** Perplexity does not know the run. */
  UNKNOWN_RUN,

  /** The web app wants a login. */
  SIGNED_OUT,

  /** The web app wants proof that a person is there. */
  BOT_CHECK,

  /** The subscription's allowance for this kind of question is used up. */
  NO_QUOTA,

  /** The browser ended or stopped responding. */
  BROWSER_FAILED
}
