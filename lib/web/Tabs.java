package lib.web;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** Shares one warm browser, and starts another when that one has ended. */
final class Tabs {
  private static final int QUESTIONS_AT_ONCE = 3;

  private final Host host;
  private final BooleanSupplier visible;
  private final Patience patience;
  private final Semaphore questions = new Semaphore(QUESTIONS_AT_ONCE, true);

  /** Apart from the questions, so that a list of models does not wait for three research runs. */
  private final Semaphore lookUps = new Semaphore(1, true);

  private @Nullable Browser browser;
  private boolean closed;

  Tabs(Host host, BooleanSupplier visible, Patience patience) {
    this.host = host;
    this.visible = visible;
    this.patience = patience;
  }

  Visit forQuestion(Events events, StopSignal stop) {
    return visit(questions, events, stop);
  }

  Visit forLookUp(Events events, StopSignal stop) {
    return visit(lookUps, events, stop);
  }

  private Visit visit(Semaphore places, Events events, StopSignal stop) {
    stop.check();
    try {
      if (!places.tryAcquire(0, TimeUnit.SECONDS)) {
        events.progress("Waiting for a free tab");
        while (!places.tryAcquire(50, TimeUnit.MILLISECONDS)) {
          stop.check();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
    try {
      return new Visit(enter(), places::release, patience, events, stop);
    } catch (RuntimeException e) {
      places.release();
      throw e;
    }
  }

  private synchronized Browser enter() {
    if (closed) {
      throw Failure.interrupted();
    }
    if (browser == null || !browser.enter()) {
      Site.base(host);
      browser = Browser.start(host, visible.getAsBoolean(), patience);
    }
    return browser;
  }

  void close() {
    Browser last;
    synchronized (this) {
      closed = true;
      last = browser;
    }
    if (last != null) {
      last.close();
    }
  }
}
