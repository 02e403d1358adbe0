package lib.web;

import static lib.web.LockFile.Region.BUSY_GUESTS;
import static lib.web.LockFile.Region.NEXT_FOR_PROFILE;
import static lib.web.LockFile.Region.SENDING;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lib.core.Deadline;
import lib.core.StopSignal;
import lib.core.Ticker;

/** The browser that this process has started on the profile, and that others join as guests. */
final class HeldBrowser implements BrowserLink {
  /** The longest that closing waits for the site to give a guest's question its id. */
  static final Duration HAND_OVER = Duration.ofSeconds(5);

  private final BrowserContext context;
  private final Profile profile;
  private final LockFile locks;
  private final Ticker ticker;
  private final boolean visible;
  private final Deque<Page> firstPages;
  private final Map<Page, Long> guestOf = new HashMap<>();
  private boolean shared;

  HeldBrowser(BrowserContext context, Profile profile, Ticker ticker, boolean visible) {
    this.context = context;
    this.profile = profile;
    this.ticker = ticker;
    this.visible = visible;
    locks = new LockFile(profile);
    firstPages = new ArrayDeque<>(context.pages());
    context.onPage(page -> GuestBrowser.owner(page).ifPresent(guest -> guestOf.put(page, guest)));
  }

  /** Opens the socket for guests, and returns its address. */
  String listen() {
    try {
      // Playwright sets up its bindings at their first use, and misses a tab that opens just then.
      // So the first use comes before any guest can open one.
      context.exposeFunction("__pplxFirst", _ -> "").close();
      String endpoint = browser().bind("pplx").endpoint;
      shared = true;
      return endpoint;
    } catch (Exception e) {
      // Some file systems have no sockets. Other processes then wait their turn, and say so.
      return "";
    }
  }

  @Override
  public BrowserContext context() {
    return context;
  }

  @Override
  public Page newPage() {
    return firstPages.isEmpty() ? context.newPage() : firstPages.remove();
  }

  @Override
  public boolean isVisible() {
    return visible;
  }

  /** Closes the tabs of guests that have left or were killed. */
  @Override
  public void tend(boolean busy) {
    for (Page page : List.copyOf(guestOf.keySet())) {
      if (page.isClosed() || !Workspace.isInUse(locks, guestOf.getOrDefault(page, 0L))) {
        guestOf.remove(page);
        page.close();
        Workspace.sweep(profile, locks);
      }
    }
  }

  @Override
  public boolean hasBusyGuests() {
    return locks.isTaken(BUSY_GUESTS);
  }

  @Override
  public boolean isWanted() {
    return locks.isTaken(NEXT_FOR_PROFILE);
  }

  /**
   * Disconnects the guests, at a moment when each of their questions is either unsent or has its id
   * from the site. A guest can send the one kind again and collect the other.
   */
  @Override
  public void close() {
    Deadline limit = ticker.in(HAND_OVER);
    LockFile.Held noneSending = locks.tryLock(SENDING);
    while (noneSending == null && !limit.passed()) {
      new StopSignal().pause(Caller.POLL);
      noneSending = locks.tryLock(SENDING);
    }
    try (LockFile.Held _ = noneSending) {
      if (shared) {
        browser().unbind();
      }
    }
  }
}
