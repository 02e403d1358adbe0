package lib.web;

import java.util.function.Function;
import java.util.function.Supplier;
import lib.core.Failure;
import lib.core.Reason;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** Lends the tabs of one warm browser, and finds another browser when that one has ended. */
final class TabPool {
  /** How many browsers or tabs may fail under one piece of work before it is given up. */
  private static final int FAILURES = 3;

  private final Host host;
  private final Supplier<BrowserSettings> settings;
  private final WebTimeouts timeouts;
  private @Nullable BrowserThread browser;
  private boolean closed;

  TabPool(Host host, Supplier<BrowserSettings> settings, WebTimeouts timeouts) {
    this.host = host;
    this.settings = settings;
    this.timeouts = timeouts;
  }

  /**
   * Does the work in a tab. It is run again if the browser fails under it, and once more on a fresh
   * page if a bot check stops a request, so it must remember what it has already sent.
   */
  <T> T use(Caller caller, Function<TabLease, T> work) {
    int failures = 0;
    boolean reloaded = false;
    while (true) {
      caller.check();
      BrowserSettings now = settings.get();
      BrowserThread used = enter(now.visible());
      TabLease lease = new TabLease(used, Profile.of(host), now, timeouts, caller);
      try (lease) {
        try {
          return work.apply(lease);
        } catch (Failure failure) {
          if (isFinal(failure)) {
            throw failure;
          }
          Failure ended = used.probe(caller);
          Failure cause = ended == null ? failure : ended;
          if (cause.reason() == Reason.BROWSER_FAILED) {
            failures += used.holderHasGone() ? 0 : 1;
            if (failures == FAILURES) {
              throw cause;
            }
          } else if (lease.needsReload() && !reloaded) {
            reloaded = true;
          } else {
            throw cause;
          }
        }
      }
    }
  }

  private static boolean isFinal(Failure failure) {
    return failure.fate() == Failure.Fate.SPENT
        || failure.kind() == Failure.Kind.INTERRUPTED
        || failure.kind() == Failure.Kind.USAGE;
  }

  private synchronized BrowserThread enter(boolean visible) {
    if (closed) {
      throw Failure.interrupted();
    }
    if (browser == null || !browser.enter()) {
      Site.base(host);
      browser = BrowserThread.start(host, visible, timeouts);
    }
    return browser;
  }

  void close() {
    BrowserThread last;
    synchronized (this) {
      closed = true;
      last = browser;
    }
    if (last != null) {
      last.close();
    }
  }
}
