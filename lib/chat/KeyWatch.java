package lib.chat;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiFunction;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Host;
import lib.host.Threads;
import org.jline.utils.NonBlockingReader;

/**
 * Reads the keyboard during slow work. Escape and Ctrl+C stop the work, a question of the work's
 * gets its reply, and all else is kept for the next prompt.
 */
final class KeyWatch {
  /** An Escape with nothing after it for this long is the key, and not the start of a sequence. */
  static final long ESCAPE_MILLIS = 50;

  static final int ESCAPE = 27;
  static final int CTRL_C = 3;
  private static final int CTRL_D = 4;
  private static final long POLL_MILLIS = 15;

  private final Host host;
  private final NonBlockingReader keys;
  private final StopSignal stop = new StopSignal();
  private final StringBuilder ahead = new StringBuilder();
  private final StringBuilder reply = new StringBuilder();
  private final BlockingQueue<Integer> replied = new LinkedBlockingQueue<>();
  private volatile boolean asking;
  private volatile boolean leaving;

  KeyWatch(Host host, NonBlockingReader keys) {
    this.host = host;
    this.keys = keys;
  }

  <T> T run(BiFunction<Host, StopSignal, T> work) {
    Host asker =
        new Host(
            host.environment(),
            new Replies(),
            host.out(),
            host.err(),
            host.terminal(),
            host.directory(),
            host.ticker());
    Future<T> task = Threads.start(() -> work.apply(asker, stop));
    watch(task);
    return Threads.await(task);
  }

  private void watch(Future<?> task) {
    try {
      while (!task.isDone()) {
        int key = keys.read(POLL_MILLIS);
        if (key == NonBlockingReader.EOF) {
          break;
        }
        if (key == CTRL_C) {
          leave();
        } else if (key == ESCAPE && isAlone()) {
          cancel();
        } else if (key >= 0 && asking) {
          edit((char) key);
        } else if (key >= 0) {
          ahead.append((char) key);
        }
      }
    } catch (IOException _) {
      // The terminal is gone. The answer is paid for, so it is still awaited and saved.
    }
    replied.add(-1);
  }

  private boolean isAlone() throws IOException {
    int next = keys.peek(ESCAPE_MILLIS);
    return next < 0 || "[O\r\n".indexOf(next) < 0;
  }

  /** A second Ctrl+C means that the user will not wait for the run to be ended upstream. */
  void leave() {
    if (leaving) {
      Thread.ofPlatform().start(() -> System.exit(Failure.Kind.INTERRUPTED.exitCode()));
    }
    leaving = true;
    cancel();
  }

  private void cancel() {
    ahead.setLength(0);
    replied.add(-1);
    stop.cancel();
  }

  private void edit(char key) {
    if (key == '\r' || key == '\n' || key == CTRL_D) {
      asking = false;
      host.err().print("\n");
      (reply + "\n").chars().forEach(replied::add);
      reply.setLength(0);
    } else if ((key == '\b' || key == 127) && !reply.isEmpty()) {
      reply.setLength(reply.length() - 1);
      host.err().print("\b \b");
    } else if (key >= ' ' && key < 127) {
      reply.append(key);
      host.err().print(key);
    }
    host.err().flush();
  }

  boolean isLeaving() {
    return leaving;
  }

  /** Without the rarer keys, whose sequences JLine would scatter through the text. */
  String typedAhead() {
    return ahead.toString().replaceAll("\\e(?!\\[20[01]~|[\\[O][A-DHF])[\\[O][\\d;]*[@-~]", "");
  }

  /** The work's standard input. Only what is typed after its question can answer that. */
  @SuppressWarnings("InputStreamSlowMultibyteRead") // A reply is a word.
  private final class Replies extends InputStream {
    @Override
    public int read() throws IOException {
      asking = replied.isEmpty();
      try {
        return stop.requested() ? -1 : replied.take();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new java.io.InterruptedIOException();
      } finally {
        asking = false;
      }
    }
  }
}
