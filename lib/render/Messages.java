package lib.render;

import lib.core.Failure;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Invocation;
import lib.host.Terminal;

/**
 * What pplx itself says, on stderr. Each is one line, whatever the web put into it, wrapped only at
 * a terminal.
 */
public final class Messages {
  private Messages() {}

  public static void note(Host host, String note) {
    print(host, Style.WARNING, "note: " + note);
  }

  /** An obstacle that does not end the command: its cause, then what to do. */
  public static void note(Host host, Failure obstacle) {
    note(host, obstacle.getMessage() + " " + Invocation.inHint(host, obstacle.hint()));
  }

  /** A remark that can be skipped, such as the footer. */
  public static void aside(Host host, String remark) {
    print(host, Style.DIM, remark);
  }

  /** The cause, then what to do next. */
  public static void error(Host host, Failure failure) {
    print(host, Style.ERROR, "error: " + failure.getMessage());
    if (!failure.hint().isEmpty()) {
      print(host, Style.PLAIN, Invocation.inHint(host, failure.hint()));
    }
  }

  private static void print(Host host, Style style, String text) {
    host.out().flush();
    String line = ApiKey.hide(Text.oneLine(text), host);
    boolean colour = host.hasColour(Terminal.Stream.ERR);
    if (host.isScreen(Terminal.Stream.ERR)) {
      Line.of(line, style)
          .wrap(host.terminal().size().columns())
          .forEach(part -> host.err().print(part.paint(colour) + "\n"));
    } else {
      host.err().print(line + "\n");
    }
    host.err().flush();
  }
}
