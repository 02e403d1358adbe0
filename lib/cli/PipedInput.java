package lib.cli;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Future;
import lib.core.Failure;
import lib.host.Host;
import lib.host.Terminal;
import lib.host.Threads;
import lib.render.Messages;

/** Text that is piped or redirected to a question which has words of its own and no {@code -}. */
final class PipedInput {
  private static final String NAME = "Standard input";
  private static final String TO_SEND_NONE = "To send none, add </dev/null";

  /** Agents and service managers leave a pipe open that they never write to. */
  private static final Duration UNATTENDED_SILENCE = Duration.ofSeconds(3);

  private static final Duration UNREMARKABLE_WAIT = Duration.ofSeconds(1);

  private PipedInput() {}

  /** All of it, or nothing. The user is told of whatever could surprise them. */
  static String read(Host host) {
    if (!host.terminal().hasUnreadInput()) {
      return "";
    }
    boolean watched = host.terminal().isAttached(Terminal.Stream.ERR);
    BufferedInputStream in = new BufferedInputStream(host.in());
    if (!watched && staysSilent(in)) {
      Messages.note(
          host,
          "Standard input was silent for 3 s, so the question goes without it. A - among its"
              + " words waits for input, and </dev/null skips the wait.");
      return "";
    }
    Future<String> reading = Threads.start(() -> text(in));
    if (!Threads.endsWithin(reading, watched ? UNREMARKABLE_WAIT : UNATTENDED_SILENCE)) {
      Messages.aside(host, "Waiting for standard input to end. " + TO_SEND_NONE);
    }
    String text = Threads.await(reading);
    if (!text.isEmpty()) {
      long lines = text.lines().count();
      Messages.aside(
          host,
          "Sending "
              + lines
              + (lines == 1 ? " line" : " lines")
              + " of standard input after the question. "
              + TO_SEND_NONE);
    } else if (watched) {
      Messages.note(host, "Standard input is empty, so the question goes without it.");
    }
    return text;
  }

  private static boolean staysSilent(BufferedInputStream in) {
    Future<Integer> firstByte =
        Threads.start(() -> {
          in.mark(1);
          int first = in.read();
          in.reset();
          return first;
        });
    return !Threads.endsWithin(firstByte, UNATTENDED_SILENCE);
  }

  private static String text(InputStream in) {
    try {
      return Input.text(in, NAME);
    } catch (Failure failure) {
      throw failure.withText(failure.getMessage(), failure.hint() + " " + TO_SEND_NONE);
    }
  }
}
