package lib.web;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** One caller's use of a tab, from the caller's own thread. Every wait ends on its stop. */
final class Visit implements AutoCloseable {
  private static final Duration LOOK_UP = Duration.ofSeconds(10);

  /** The longest that we wait for a thread's page to show its turns, or to send us away. */
  private static final Duration TURNS = Duration.ofSeconds(5);

  private final Browser browser;
  private final Runnable onClose;
  private final Patience patience;
  private final Events events;
  private StopSignal stop;
  private volatile @Nullable Tab tab;
  private boolean sound;

  Visit(Browser browser, Runnable onClose, Patience patience, Events events, StopSignal stop) {
    this.browser = browser;
    this.onClose = onClose;
    this.patience = patience;
    this.events = events;
    this.stop = stop;
  }

  /** Leaves a tab loading the home page. One step, so that a question right behind finds it. */
  void preload() {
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
    browser.call(step, events, stop);
  }

  /** Takes a tab that shows the place, or else starts to load the path in one. */
  private void go(String place, String path) {
    Callable<Boolean> step =
        () -> {
          Tab taken = browser.take(place);
          tab = taken;
          if (!taken.shows(place)) {
            taken.load(path);
          }
          return true;
        };
    browser.call(step, events, stop);
  }

  /** Any page of the site will do for look-ups, and they work even if the composer has changed. */
  void openSite() {
    go(Tab.ANYWHERE, Site.HOME);
    awaitState(Set.of("ready", "thread", "talking"));
  }

  /** Opens the composer of a new thread, or of the thread that this turn is in. */
  void openComposer(@Nullable Ticket after) {
    String path = after == null ? Site.HOME : Site.threadPage(after.thread());
    go(after == null ? Site.HOME : after.id(), path);
    if (!awaitState(Set.of("ready", "thread"))) {
      Account.requireUser(this);
      throw Failure.failed("Perplexity's page shows no place to type.", Refusals.SITE_CHANGED);
    }
    Deadline turns = Deadline.in(TURNS);
    while (after != null
        && !run("state").equals("thread")
        && !run("path").equals(Site.HOME)
        && !turns.passed()) {
      pause();
    }
  }

  private boolean awaitState(Set<String> wanted) {
    Deadline limit = Deadline.in(patience.page());
    for (String state = run("state"); !wanted.contains(state); state = run("state")) {
      if (state.equals("challenge")) {
        throw Refusals.challenge();
      }
      if (state.equals("login")) {
        throw Refusals.signedOut();
      }
      if (limit.passed()) {
        return false;
      }
      pause();
    }
    return true;
  }

  <T> T call(Function<Tab, T> step) {
    Tab held = Objects.requireNonNull(tab);
    return browser.call(() -> step.apply(held), events, stop);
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

  Reply request(String path) {
    return call(held -> held.request(path, ""));
  }

  Reply post(String path, Map<String, Object> body) {
    return call(held -> held.request(path, Json.write(body)));
  }

  /** Waits for the whole of a look-up. Absent if it failed in any way but a challenge. */
  Json read(Reply reply) {
    Deadline limit = Deadline.in(LOOK_UP);
    while (!reply.hasEnded() && !reply.isChallenge() && !limit.passed()) {
      pause();
    }
    if (reply.isChallenge()) {
      throw Refusals.challenge();
    }
    return reply.json();
  }

  Json get(String path) {
    return read(request(path));
  }

  /** Waits a moment, or less if the page has news. */
  void pause() {
    stop.check();
    browser.checkAlive();
    Tab held = Objects.requireNonNull(tab);
    if (held.isGone()) {
      throw Browser.lost("its tab was closed");
    }
    held.awaitNews();
  }

  /** From here on waits end on another stop: for what must still be done after the first. */
  void obey(StopSignal next) {
    stop = next;
  }

  /** All went well, so the next caller may use the page as it is. */
  void keepPage() {
    sound = true;
  }

  void keepPageAs(String place) {
    Tab held = Objects.requireNonNull(tab);
    browser.post(() -> held.nowShows(place));
    keepPage();
  }

  @Override
  public void close() {
    boolean keep = sound;
    browser.post(() -> {
      Tab held = tab;
      if (held != null) {
        if (!keep) {
          held.clear();
        }
        browser.putBack(held);
      }
    });
    browser.leave();
    onClose.run();
  }
}
