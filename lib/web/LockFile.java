package lib.web;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import lib.host.Disk;
import org.jspecify.annotations.Nullable;

/**
 * How the processes that use one profile know of each other: by locks on single bytes of an empty
 * file. The system drops a process's locks however it ends, so none is ever stale. Two holders in
 * one process exclude each other as two processes do.
 */
final class LockFile {
  /** A range of bytes with one meaning. Every version of pplx must agree on the first two. */
  enum Region {
    /** Held by whoever runs a browser on the profile, or removes it. */
    PROFILE(0, 1),
    /** Held by the next to take {@link #PROFILE}, which asks an idle holder to let go. */
    NEXT_FOR_PROFILE(1, 1),
    /** One byte for each question that may run at once. */
    QUESTIONS(2, 3),
    /** The byte of each {@link Workspace} that is in use. */
    WORKSPACES(1L << 40, 1L << 32),
    /** The workspace's byte of each guest that has work in the browser. */
    BUSY_GUESTS(2L << 40, 1L << 32),
    /** A byte for each question that is on its way out, until the site has named its run. */
    SENDING(3L << 40, 1L << 32),
    /** For each question that waits, the byte of its arrival in microseconds of the epoch. */
    ARRIVALS(4L << 40, 1L << 60);

    private final long start;
    final long size;

    Region(long start, long size) {
      this.start = start;
      this.size = size;
    }

    long anyByte() {
      return ThreadLocalRandom.current().nextLong(size);
    }
  }

  /** A lock that is held. May be closed twice. */
  interface Held extends AutoCloseable {
    @Override
    void close();
  }

  /** Closing any channel to a file drops all of a process's locks on it, so they share one. */
  private static final Map<Path, OpenFile> OPEN = new HashMap<>();

  private static final class OpenFile {
    final Path path;
    final FileChannel channel;
    int locks;

    OpenFile(Path path) throws IOException {
      this.path = path;
      channel =
          FileChannel.open(
              path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }
  }

  private final Profile profile;
  private final Path path;

  LockFile(Profile profile) {
    this.profile = profile;
    try {
      path = Disk.makeFolder(profile.folder()).toRealPath().resolve("profile.lock");
    } catch (IOException e) {
      throw profile.unwritable(e);
    }
  }

  /** Locks one byte of the region, or returns null if it is taken. */
  @Nullable Held tryLock(Region region, long index) {
    return tryLock(region.start + index, 1, false);
  }

  /** Locks the whole region, or returns null if any of it is taken. */
  @Nullable Held tryLock(Region region) {
    return tryLock(region.start, region.size, false);
  }

  boolean isTaken(Region region) {
    return isTaken(region, 0, region.size);
  }

  /** Whether any of these bytes is taken. Looking makes a {@link #tryLock} of that moment fail. */
  boolean isTaken(Region region, long from, long count) {
    synchronized (OPEN) {
      try (Held look = tryLock(region.start + from, count, true)) {
        return look == null;
      }
    }
  }

  private @Nullable Held tryLock(long position, long size, boolean shared) {
    synchronized (OPEN) {
      try {
        OpenFile file = OPEN.containsKey(path) ? OPEN.get(path) : new OpenFile(path);
        OPEN.put(path, file);
        try {
          FileLock lock = file.channel.tryLock(position, size, shared);
          if (lock == null) {
            return null;
          }
          file.locks++;
          return () -> release(file, lock);
        } catch (OverlappingFileLockException e) {
          return null;
        } finally {
          closeIfUnused(file);
        }
      } catch (IOException e) {
        throw profile.unwritable(e);
      }
    }
  }

  private void release(OpenFile file, FileLock lock) {
    synchronized (OPEN) {
      try {
        if (lock.isValid()) {
          lock.release();
          file.locks--;
          closeIfUnused(file);
        }
      } catch (IOException e) {
        throw profile.unwritable(e);
      }
    }
  }

  private static void closeIfUnused(OpenFile file) throws IOException {
    if (file.locks == 0) {
      OPEN.remove(file.path);
      file.channel.close();
    }
  }
}
