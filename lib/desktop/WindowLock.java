package lib.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Disk;
import lib.host.Host;

/**
 * The right to use the app's window, held by one thread of one process. The system frees it if the
 * process is killed. It is outside PPLX_HOME because every home shares the one window.
 */
final class WindowLock implements AutoCloseable {
  /** Closing any channel to a file drops the process's lock on it, so threads queue here first. */
  private static final Map<Path, Semaphore> THREADS = new ConcurrentHashMap<>();

  private static final Duration POLL = Duration.ofMillis(25);

  private final Semaphore threads;
  private final FileChannel channel;

  private WindowLock(Semaphore threads, FileChannel channel) {
    this.threads = threads;
    this.channel = channel;
  }

  /** Waits until the window is free, the stop is requested or the limit has passed. */
  static WindowLock take(Host host, Events events, StopSignal stop, Deadline limit) {
    Path file = host.userHome().resolve("Library/Caches/com.pplx.desktop.lock");
    Semaphore threads = THREADS.computeIfAbsent(file, _ -> new Semaphore(1, true));
    stop.check();
    if (threads.availablePermits() == 0) {
      events.progress("Waiting for another question");
    }
    awaitThreads(threads, stop, limit);
    WindowLock lock = null;
    try {
      Disk.makeFolder(Objects.requireNonNull(file.getParent()));
      lock = new WindowLock(threads, new RandomAccessFile(file.toFile(), "rw").getChannel());
      if (lock.channel.tryLock() == null) {
        events.progress("Waiting for another question");
        while (lock.channel.tryLock() == null) {
          if (limit.passed()) {
            throw busy();
          }
          limit.pause(POLL, stop);
        }
      }
      return lock;
    } catch (IOException | RuntimeException e) {
      if (lock == null) {
        threads.release();
      } else {
        lock.close();
      }
      throw e instanceof IOException io
          ? Failure.setup(
                  "Cannot lock " + file + ": " + Disk.reason(io) + ".",
                  "Check that the folder is yours.")
              .causedBy(io)
          : Failure.of(e);
    }
  }

  /**
   * Blocks on the fair semaphore rather than polling, so that questions are asked in the order they
   * came.
   */
  private static void awaitThreads(Semaphore threads, StopSignal stop, Deadline limit) {
    try (StopSignal.Registration _ = stop.onRequest(Thread.currentThread()::interrupt)) {
      if (!threads.tryAcquire(limit.left().toNanos(), TimeUnit.NANOSECONDS)) {
        throw busy();
      }
    } catch (InterruptedException e) {
      throw Failure.interrupted();
    }
    if (Thread.interrupted()) {
      threads.release();
      throw Failure.interrupted();
    }
  }

  private static Failure busy() {
    return Failure.network("The app is busy with another question.", "Try again later.");
  }

  /** The id of the last run that any process sent; empty if that is not known. */
  String lastRun() {
    try {
      ByteBuffer id = ByteBuffer.allocate(64);
      channel.read(id, 0);
      return new String(id.array(), 0, id.position(), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  void setLastRun(String id) {
    try {
      channel.truncate(0).write(ByteBuffer.wrap(id.getBytes(UTF_8)), 0);
    } catch (IOException e) {
      // Without it, collecting this run later needs other proof; asking does not depend on it.
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      // The descriptor, and the lock with it, is gone whatever close reports.
    } finally {
      threads.release();
    }
  }
}
