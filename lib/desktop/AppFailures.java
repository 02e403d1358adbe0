package lib.desktop;

import java.time.Duration;
import lib.core.Failure;

/** The failures that more than one part of the driver can meet. */
final class AppFailures {
  private AppFailures() {}

  static Failure layout(String missing) {
    return Failure.setup(
        "The Perplexity app's layout is not one that pplx knows: " + missing + ".",
        "Report it with the output of `pplx dump`. If a label has changed, see `pplx dump"
            + " --help`.");
  }

  static Failure signedOut() {
    return Failure.setup("The Perplexity app is signed out.", "Open the app and sign in.");
  }

  static Failure quotaUsed(String detail) {
    return Failure.failed(
        "The subscription's quota is used up. " + detail,
        "Wait until it is renewed, or use the api backend.");
  }

  /** An option that the app lacks. This is no usage error, so a fallback may take over. */
  static Failure cannot(String cause) {
    return Failure.setup(cause, "Leave the option out, or use the web or api backend.");
  }

  static Failure notOnScreen() {
    return Failure.setup(
        "That thread is not on screen in the Perplexity app, and pplx cannot reopen it.",
        "Open it in the app and try again, or ask a new question.");
  }

  static Failure leftScreen() {
    return Failure.failed(
            "The thread left the app's window before its answer was read.", "Open it in the app.")
        .withFate(Failure.Fate.RUNNING);
  }

  static Failure notTaken() {
    return Failure.failed(
        "The question was sent once, but the app does not show it. It may have been counted.",
        "Look in the app's history before you ask again.");
  }

  static Failure silent(Duration limit) {
    return Failure.network(
        "The app has shown nothing new for " + limit.toSeconds() + " s, and no finished answer.",
        "Look at the app. If the answer is there, report this with the output of `pplx dump`.");
  }
}
