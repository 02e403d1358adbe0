package lib.render;

import lib.core.Failure;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Terminal;

/** What pplx itself says, on stderr. Each is one line, whatever the web put into it. */
public final class Messages {
  private Messages() {}

  public static void note(Host host, String note) {
    print(host, Style.WARNING, "note: " + note);
  }

  /** A remark that can be skipped, such as the footer. */
  public static void aside(Host host, String remark) {
    print(host, Style.DIM, remark);
  }

  /** The cause, then what to do next. */
  public static void error(Host host, Failure failure) {
    print(host, Style.ERROR, "error: " + failure.getMessage());
    if (!failure.hint().isEmpty()) {
      print(host, Style.PLAIN, failure.hint());
    }
  }

  private static void print(Host host, Style style, String text) {
    host.out().flush();
    host.err()
        .print(
            style.apply(
                    ApiKey.hide(Text.oneLine(text), ApiKey.cleaned(host)),
                    host.hasColour(Terminal.Stream.ERR))
                + "\n");
    host.err().flush();
  }
}
