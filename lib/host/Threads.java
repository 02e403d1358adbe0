package lib.host;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import lib.core.Failure;
import lib.core.StopSignal;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on another thread and waits for it.
 *
 * <p>These are platform threads. A socket call on a virtual thread starts a poller that never ends,
 * and the JVM then waits 300 ms for it at every exit.
 */
public final class Threads {
  private static final Executor POOL =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("pplx").factory());

  private Threads() {}

  /** Starts the work on a thread that does not keep the process alive. */
  public static <T extends @Nullable Object> Future<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    POOL.execute(task);
    return task;
  }

  /** Starts work whose outcome nobody needs, such as a warm-up. What it throws is dropped. */
  public static void inBackground(Runnable work) {
    POOL.execute(new FutureTask<>(work, true));
  }

  /** Runs a quick action after the delay, unless the registration is closed first. */
  public static StopSignal.Registration after(Duration delay, Runnable action) {
    CompletableFuture<Boolean> due =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, delay.toNanos(), TimeUnit.NANOSECONDS);
    var _ = due.thenRun(action);
    return () -> due.cancel(false);
  }

  /** Runs work that cannot be interrupted. A stop ends the wait and leaves the work behind. */
  public static <T extends @Nullable Object> T call(StopSignal stop, Callable<T> work) {
    stop.check();
    Future<T> task = start(work);
    try (var _ = stop.onRequest(() -> task.cancel(false))) {
      return await(task);
    }
  }

  /** The task's result. Whatever it threw comes out as a {@link Failure}. */
  public static <T extends @Nullable Object> T await(Future<T> task) {
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw Failure.of(Objects.requireNonNull(e.getCause()));
    } catch (CancellationException e) {
      throw Failure.interrupted();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
  }

  /** Waits until the task has ended, well or badly, and says whether it did so within the limit. */
  public static boolean endsWithin(Future<?> task, Duration limit) {
    try {
      task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (ExecutionException | CancellationException e) {
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
  }
}
