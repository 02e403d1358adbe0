package lib.web;

import lib.core.Failure;
import lib.core.Reason;

/** The ways in which the site turns us away, in words. */
final class SiteRefusals {
  static final String SITE_CHANGED =
      "The site may have changed: update pplx, or see \"When the site changes\" in docs/web.md.";
  static final String WAIT_FOR_QUOTA = "See what is left with `pplx status`.";
  static final String ASK_ANEW = "Ask it as a new question.";

  private static final String SIGN_IN = "Run `pplx login`.";
  private static final String PASS_CHECK =
      "Run `pplx login` and pass the check in its window. If it comes back, run `pplx config set"
          + " browser-visible on`.";

  private SiteRefusals() {}

  static Failure challenge() {
    return Failure.setup("Perplexity wants to check that you are a person.", PASS_CHECK)
        .because(Reason.BOT_CHECK);
  }

  static Failure signedOut() {
    return login("You are not signed in to Perplexity, or the login has expired.");
  }

  static Failure login(String cause) {
    return Failure.setup(cause, SIGN_IN).because(Reason.SIGNED_OUT);
  }

  /** Whether a person at a browser window could mend it. */
  static boolean needsPerson(Failure failure) {
    return failure.reason() == Reason.SIGNED_OUT || failure.reason() == Reason.BOT_CHECK;
  }

  /** The reply to a question was not a stream. */
  static Failure ofStatus(int status) {
    String refused = "Perplexity refused the question (HTTP " + status + ").";
    if (status >= 500) {
      return Failure.failed(
              "Perplexity failed with HTTP " + status + "; the question may have counted.",
              "Look in your Library before you ask again.")
          .withFate(Failure.Fate.SPENT);
    }
    return switch (status) {
      case 401 -> signedOut();
      case 403 -> Failure.failed(refused, "Check your account in a browser: `pplx login`.");
      case 429 ->
          Failure.failed("Perplexity is limiting your questions (HTTP 429).", "Wait a while.");
      default -> Failure.failed(refused, SITE_CHANGED);
    };
  }

  static Failure threadGone() {
    return Failure.failed("The thread is no longer in this account's Library.", ASK_ANEW);
  }
}
