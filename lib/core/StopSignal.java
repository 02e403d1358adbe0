package lib.core;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A request, from any thread, to stop waiting for a run, and perhaps to end the run as well. */
public final class StopSignal {
  /** Undoes a registration. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  private final CountDownLatch requested = new CountDownLatch(1);
  private final List<Runnable> actions = new ArrayList<>();
  private volatile boolean endsRun;

  /** Stop waiting, and end the run upstream. */
  public void cancel() {
    endsRun = true;
    detach();
  }

  /** Stop waiting, and leave the run going so that it can be collected. */
  public synchronized void detach() {
    if (!requested()) {
      requested.countDown();
      List.copyOf(actions).forEach(Runnable::run);
    }
  }

  public boolean requested() {
    return requested.getCount() == 0;
  }

  /** Whether the run should be ended upstream too. */
  public boolean endsRun() {
    return endsRun;
  }

  /** Throws the interruption if a stop was requested. */
  public void check() {
    if (requested()) {
      throw Failure.interrupted();
    }
  }

  /** Waits between polls or retries, and throws the interruption as soon as a stop is requested. */
  public void pause(Duration duration) {
    try {
      if (requested.await(duration.toNanos(), TimeUnit.NANOSECONDS)) {
        throw Failure.interrupted();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
  }

  /** Runs a quick action on the request, or now if it came already; never after the close. */
  public synchronized Registration onRequest(Runnable action) {
    if (requested()) {
      action.run();
    }
    actions.add(action);
    return () -> {
      synchronized (this) {
        actions.remove(action);
      }
    };
  }
}
