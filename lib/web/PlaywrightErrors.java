package lib.web;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.core.Reason;
import lib.core.Text;

/** Puts what Playwright throws in words. */
final class PlaywrightErrors {
  private PlaywrightErrors() {}

  /** The first line of Playwright's message. The rest is a stack, and a log of our arguments. */
  static String reason(Throwable thrown) {
    String said = String.valueOf(thrown.getMessage());
    Matcher message = Pattern.compile("message='(.*)").matcher(said);
    return Text.brief(message.find() ? message.group(1) : said.lines().findFirst().orElse(""), 200);
  }

  static Failure browserFailed(Throwable thrown) {
    return browserFailed(reason(thrown)).causedBy(thrown);
  }

  /** The browser or the tab has failed, so another may do better. */
  static Failure browserFailed(String why) {
    return Failure.network("The browser failed: " + why, "Try again.")
        .because(Reason.BROWSER_FAILED);
  }
}
