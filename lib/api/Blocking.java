package lib.api;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import lib.core.Failure;
import lib.core.StopSignal;

/**
 * Lets a {@link StopSignal} end the wait for a socket. HttpURLConnection cannot be closed while it
 * is read, so the call runs on another thread, which is left behind to end when the socket does.
 *
 * <p>Interrupting a virtual thread would close the socket, but socket calls there start a poller
 * that never ends, and the JVM then waits 300 ms for it at every exit.
 */
final class Blocking {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("socket").factory());

  /** A call that may block on the network. */
  interface Io<T> {
    T call() throws IOException;
  }

  private Blocking() {}

  /** Throws {@link InterruptedIOException} on a stop. */
  static <T> T call(StopSignal stop, Io<T> io) throws IOException {
    FutureTask<T> task = new FutureTask<>(io::call);
    try (var _ = stop.onRequest(() -> task.cancel(false))) {
      THREADS.execute(task);
      return task.get();
    } catch (CancellationException e) {
      throw new InterruptedIOException();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw Failure.of(Objects.requireNonNull(e.getCause()));
    }
  }

  /** Closes the connection once a call that was left behind on it lets that happen. */
  static void drop(HttpURLConnection connection) {
    THREADS.execute(connection::disconnect);
  }

  /** Detaches {@code stop} after the delay, unless the registration is closed first. */
  static StopSignal.Registration detachAfter(Duration delay, StopSignal stop) {
    CompletableFuture<Boolean> due =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, delay.toMillis(), TimeUnit.MILLISECONDS);
    var _ = due.thenRun(stop::detach);
    return () -> due.cancel(false);
  }
}
