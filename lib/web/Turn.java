package lib.web;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import lib.core.Events;
import lib.core.StopSignal;
import lib.host.Disk;
import org.jspecify.annotations.Nullable;

/**
 * The right to run a browser on the profile, which one process has at a time. A process first takes
 * the place of next in line, and the holder can see that it is taken. The system drops both locks
 * when a process dies.
 */
final class Turn implements AutoCloseable {
  private static final int PROFILE = 0;
  private static final int NEXT_IN_LINE = 1;
  private static final Duration POLL = Duration.ofMillis(25);

  /** Closing any channel to a file drops all of a process's locks on it, so turns share one. */
  private static final Map<Path, Shared> OPEN = new HashMap<>();

  private static final class Shared {
    final FileChannel channel;
    int users;

    Shared(FileChannel channel) {
      this.channel = channel;
    }
  }

  private final Path file;
  private final Shared shared;
  private @Nullable FileLock held;

  private Turn(Profile profile) throws IOException {
    file = Disk.makeFolder(profile.folder()).toRealPath().resolve(profile.lock().getFileName());
    synchronized (OPEN) {
      Shared open = OPEN.get(file);
      if (open == null) {
        open =
            new Shared(FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        OPEN.put(file, open);
      }
      open.users++;
      shared = open;
    }
  }

  static Turn take(Profile profile, Events events, StopSignal stop) {
    try {
      Turn turn = new Turn(profile);
      try (FileLock _ = turn.await(NEXT_IN_LINE, events, stop)) {
        turn.held = turn.await(PROFILE, events, stop);
        return turn;
      } catch (IOException | RuntimeException e) {
        turn.close();
        throw e;
      }
    } catch (IOException e) {
      throw profile.unwritable(e);
    }
  }

  /** Whether someone is waiting for the profile. */
  boolean isWanted() {
    try (FileLock free = tryLock(NEXT_IN_LINE)) {
      return free == null;
    } catch (IOException e) {
      return true;
    }
  }

  private FileLock await(int place, Events events, StopSignal stop) throws IOException {
    FileLock lock = tryLock(place);
    if (lock == null) {
      events.progress("Waiting for another pplx to finish with the browser");
    }
    while (lock == null) {
      stop.pause(POLL);
      lock = tryLock(place);
    }
    return lock;
  }

  private @Nullable FileLock tryLock(int place) throws IOException {
    try {
      return shared.channel.tryLock(place, 1, false);
    } catch (OverlappingFileLockException e) {
      return null;
    }
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      try {
        if (--shared.users == 0) {
          OPEN.remove(file);
          shared.channel.close();
        } else if (held != null) {
          held.release();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
