package lib.api;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import lib.core.Failure;
import lib.core.Stop;

/**
 * Lets a {@link Stop} end a blocked socket call. HttpURLConnection cannot be closed while it is
 * read, but interrupting a virtual thread closes the socket under it.
 */
final class Blocking {
  /** A call that may block on the network. */
  interface Io<T> {
    T call() throws IOException;
  }

  private Blocking() {}

  /**
   * Throws {@link InterruptedIOException} or a socket error on a stop, and leaves no interrupt
   * behind.
   */
  static <T> T call(Stop stop, Io<T> io) throws IOException {
    if (!Thread.currentThread().isVirtual()) {
      return onVirtualThread(stop, io);
    }
    if (stop.requested()) {
      throw new InterruptedIOException();
    }
    try (var _ = stop.onRequest(Thread.currentThread()::interrupt)) {
      return io.call();
    } finally {
      Thread.interrupted();
    }
  }

  /** Detaches {@code stop} after the delay, unless the registration is closed first. */
  static Stop.Registration detachAfter(Duration delay, Stop stop) {
    CompletableFuture<Boolean> due =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, delay.toMillis(), TimeUnit.MILLISECONDS);
    var _ = due.thenRun(stop::detach);
    return () -> due.cancel(false);
  }

  private static <T> T onVirtualThread(Stop stop, Io<T> io) throws IOException {
    FutureTask<T> task = new FutureTask<>(() -> call(stop, io));
    Thread.ofVirtual().start(task);
    try {
      return task.get();
    } catch (InterruptedException e) {
      task.cancel(true);
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw Failure.of(Objects.requireNonNull(e.getCause()));
    }
  }
}
