package lib.web;

import static lib.web.LockFile.Region.SENDING;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** One caller's use of a tab, from the caller's own thread. Every wait ends when theirs does. */
final class TabLease implements AutoCloseable {
  private static final Duration LOOK_UP = Duration.ofSeconds(10);

  /** The longest that we wait for a thread's page to show its turns, or to send us away. */
  private static final Duration TURNS = Duration.ofSeconds(5);

  /** What becomes of the page when the lease ends. */
  private enum Afterwards {
    BLANKED,
    REUSED,
    LEFT_TO_THE_PERSON
  }

  private final BrowserThread browser;
  private final Profile profile;
  private final BrowserSettings settings;
  private final WebTimeouts timeouts;
  private Caller caller;
  private volatile @Nullable Tab tab;
  private LockFile.@Nullable Held sending;
  private Afterwards afterwards = Afterwards.BLANKED;
  private boolean needsReload;

  /** The caller has entered the browser, and closing the lease leaves it. */
  TabLease(
      BrowserThread browser,
      Profile profile,
      BrowserSettings settings,
      WebTimeouts timeouts,
      Caller caller) {
    this.browser = browser;
    this.profile = profile;
    this.settings = settings;
    this.timeouts = timeouts;
    this.caller = caller;
  }

  Events events() {
    return caller.events;
  }

  Deadline in(Duration duration) {
    return caller.in(duration);
  }

  /** A private folder that is removed even if pplx is killed. */
  Path scratch() {
    return browser.workspace().folder;
  }

  /** Leaves a tab loading the home page. One step, so that a question right behind finds it. */
  boolean preload() {
    Callable<Boolean> step =
        () -> {
          Tab taken = browser.take(Site.HOME);
          try {
            if (!taken.shows(Tab.ANYWHERE)) {
              taken.load(Site.HOME);
            }
            return true;
          } finally {
            browser.putBack(taken);
          }
        };
    return browser.call(step, caller);
  }

  /** Takes a tab that shows the place, or else starts to load the path in one. */
  private void go(String place, String path) {
    Callable<Boolean> step =
        () -> {
          if (!settings.keepsHistory() && !(browser.link() instanceof AttachedBrowser)) {
            profile.forgetAtClose();
          }
          Tab taken = browser.take(place);
          tab = taken;
          if (!taken.shows(place)) {
            taken.load(path);
          }
          return true;
        };
    browser.call(step, caller);
  }

  /** Any page of the site will do for look-ups, and they work even if the composer has changed. */
  void openSite() {
    go(Tab.ANYWHERE, Site.HOME);
    awaitState(Set.of("ready", "thread", "talking"));
  }

  /** Opens the composer of a new thread, or of the thread that this turn is in. */
  void openComposer(@Nullable RunLocator after) {
    String path = after == null ? Site.HOME : Site.threadPage(after.thread());
    go(after == null ? Site.HOME : after.id(), path);
    if (!awaitState(Set.of("ready", "thread"))) {
      Account.requireUser(this);
      throw Failure.failed("Perplexity's page shows no place to type.", SiteRefusals.SITE_CHANGED);
    }
    Deadline turns = in(TURNS);
    while (after != null
        && !run("state").equals("thread")
        && !run("path").equals(Site.HOME)
        && !turns.passed()) {
      pause();
    }
  }

  private boolean awaitState(Set<String> wanted) {
    Deadline limit = in(timeouts.page());
    boolean checked = false;
    for (String state = call(Tab::state); !wanted.contains(state); state = call(Tab::state)) {
      if (state.equals("login")) {
        throw SiteRefusals.signedOut();
      }
      if (state.equals("challenge")) {
        if (checked) {
          throw SiteRefusals.challenge();
        }
        checked = true;
        awaitBotCheck();
        limit = in(timeouts.page());
      } else if (limit.passed()) {
        return false;
      }
      pause();
    }
    return true;
  }

  /**
   * One kind of check passes by itself, and at first it looks like the kind that needs a person.
   */
  private void awaitBotCheck() {
    events().progress("Waiting for Perplexity's bot check");
    boolean visible = browser.link().isVisible();
    afterwards = visible ? Afterwards.LEFT_TO_THE_PERSON : Afterwards.BLANKED;
    boolean passed = passesWithin(timeouts.botCheck());
    if (!passed && visible) {
      act(Tab::bringToFront);
      events().note("Perplexity wants to check that you are a person: see the browser's window.");
      passed = !caller.hasLimit() && passesWithin(timeouts.person());
    }
    if (!passed) {
      throw SiteRefusals.challenge();
    }
    afterwards = Afterwards.BLANKED;
  }

  /** Only reads the page. It has no state while it is being replaced, perhaps by another check. */
  private boolean passesWithin(Duration time) {
    Deadline limit = in(time);
    while (Set.of("challenge", "").contains(call(Tab::state))) {
      if (limit.passed()) {
        return false;
      }
      pause();
    }
    return true;
  }

  /** Whether a bot check stopped a request. Only on a newly loaded page can such a check pass. */
  boolean needsReload() {
    return needsReload;
  }

  <T> T call(Function<Tab, T> step) {
    Tab held = Objects.requireNonNull(tab);
    return browser.call(() -> step.apply(held), caller);
  }

  void act(Consumer<Tab> step) {
    call(held -> {
      step.accept(held);
      return true;
    });
  }

  String run(String... functionAndArguments) {
    return call(held -> held.run(functionAndArguments));
  }

  PageReply request(String path) {
    return call(held -> held.request(path, ""));
  }

  PageReply post(String path, Map<String, Object> body) {
    return call(held -> held.request(path, Json.write(body)));
  }

  /** Waits for the whole of a look-up. Absent if it failed in any way but a challenge. */
  Json read(PageReply reply) {
    Deadline limit = in(LOOK_UP);
    while (!reply.hasEnded() && !reply.isChallenge() && !limit.passed()) {
      pause();
    }
    if (reply.isChallenge()) {
      needsReload = true;
      throw SiteRefusals.challenge();
    }
    return reply.json();
  }

  Json get(String path) {
    return read(request(path));
  }

  /** Until {@link #endSending}, a holder that wants to close the browser waits for us. */
  void beginSending() {
    LockFile locks = new LockFile(profile);
    while ((sending = locks.tryLock(SENDING, SENDING.anyByte())) == null) {
      pause();
    }
  }

  void endSending() {
    if (sending != null) {
      sending.close();
      sending = null;
    }
  }

  /** Waits a moment, or less if the page has news. */
  void pause() {
    caller.check();
    browser.checkAlive();
    Tab held = Objects.requireNonNull(tab);
    if (held.isGone()) {
      throw PlaywrightErrors.browserFailed("its tab was closed");
    }
    held.awaitNews();
  }

  /** For what must still be done after a stop: from here on, waits end only at this limit. */
  void carryOnFor(Duration limit) {
    caller = caller.afterwards(limit);
  }

  /** All went well, so the next caller may use the page as it is. */
  void keepPage() {
    afterwards = Afterwards.REUSED;
  }

  void keepPageAs(String place) {
    Tab held = Objects.requireNonNull(tab);
    browser.post(() -> held.nowShows(place));
    keepPage();
  }

  @Override
  public void close() {
    endSending();
    Afterwards fate = afterwards;
    browser.post(() -> {
      Tab held = tab;
      if (held != null) {
        switch (fate) {
          case BLANKED -> held.clear();
          case LEFT_TO_THE_PERSON -> held.nowShows("");
          case REUSED -> {}
        }
        browser.putBack(held);
      }
    });
    browser.leave();
  }
}
