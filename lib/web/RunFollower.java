package lib.web;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Reason;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * Follows a run to its end. When its stream is cut or falls silent, it reconnects and reads the
 * thread by turns. It never asks again: the run goes on upstream, and has already cost quota.
 */
final class RunFollower {
  private static final Duration BETWEEN_PREVIEWS = Duration.ofMillis(50);

  /** The site throttles a thread that is read every five seconds. */
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

  /** A long prompt on a thinking model has taken five minutes. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(6);

  private static final Duration TO_CANCEL = Duration.ofMillis(2500);
  private static final int DENIALS = 3;
  private static final int REPORT_LOOKS = 3;

  private final TabLease lease;
  private final WebTimeouts timeouts;
  private final Events events;
  private final List<FrameFeed> feeds = new ArrayList<>();
  private final Set<Integer> statesSeen = new HashSet<>();
  private RunLocator locator;
  private @Nullable FrameFeed asked;
  private @Nullable FrameFeed reconnected;
  private @Nullable ThreadEntry unshown;
  private Deadline silentAt;
  private Deadline lostAt;
  private Deadline deadAt;
  private Deadline lookAt;
  private Deadline showAt;
  private Duration retry;
  private int denials;
  private String activity = "";
  private String preview = "";

  /** Without a reply, the run is one that was started earlier. */
  RunFollower(TabLease lease, RunLocator locator, @Nullable PageReply reply, WebTimeouts timeouts) {
    this.lease = lease;
    this.locator = locator;
    this.timeouts = timeouts;
    events = lease.events();
    silentAt = lookAt = showAt = lease.in(Duration.ZERO);
    deadAt = lease.in(LONGEST_SILENCE);
    retry = timeouts.retry();
    lostAt = lease.in(timeouts.contact());
    if (reply != null) {
      asked = new FrameFeed(reply, () -> lease.in(Duration.ZERO));
      feeds.add(asked);
      silentAt = lease.in(timeouts.silence());
    }
  }

  RunLocator locator() {
    return locator;
  }

  /** Whether the page's own stream came to its end, so that the page is ready for a follow-up. */
  boolean pageSawTheEnd() {
    return asked != null && asked.entry.isWhole();
  }

  /** Whether the site turned the question away, so that there is no run. */
  @Nullable Failure refusal() {
    PageReply reply = asked == null ? null : asked.reply;
    if (reply == null || reply.status() == 0 || reply.status() == 200) {
      return null;
    }
    return reply.isChallenge() ? SiteRefusals.challenge() : SiteRefusals.ofStatus(reply.status());
  }

  /** Returns the finished turn. */
  ThreadEntry follow() {
    while (true) {
      ThreadEntry whole = readFeeds();
      if (whole != null) {
        return whole.lacksReport() ? withReport(whole) : whole;
      }
      Failure refusal = refusal();
      if (refusal != null) {
        throw refusal;
      }
      show();
      boolean listening = feeds.stream().anyMatch(FrameFeed::isOpen);
      if (deadAt.passed() || (!pageListens() && lostAt.passed())) {
        throw Failure.network(
            "The answer's stream was cut, and the run could not be found again.",
            "It may still finish: collect it later.");
      }
      if ((!listening || silentAt.passed()) && lookAt.passed()) {
        whole = look();
        if (whole != null) {
          return whole;
        }
      }
      lease.pause();
    }
  }

  /** The page's request decides where a report is streamed, and ours where it is stored. */
  private ThreadEntry withReport(ThreadEntry streamed) {
    tell("Looking for the report");
    for (int look = 0; look < REPORT_LOOKS; look++) {
      Deadline storedBy = lease.in(timeouts.retry().multipliedBy(look));
      while (!storedBy.passed()) {
        lease.pause();
      }
      ThreadEntry stored = ThreadDocument.find(lease, locator).turn();
      if (stored != null && stored.isWhole() && !stored.lacksReport()) {
        return stored;
      }
    }
    return streamed;
  }

  /** Ends the run upstream, which closing the connection would not. Returns whether it did. */
  boolean cancel() {
    lease.carryOnFor(TO_CANCEL);
    try {
      while (readFeeds() == null && locator.entry().isEmpty() && pageListens()) {
        lease.pause();
      }
      if (locator.entry().isEmpty()) {
        return false;
      }
      Map<String, Object> run = Json.object("entry_uuid", locator.entry());
      run.put("context_uuid", locator.context());
      run.put("model_preference", locator.model());
      run.put("terminate_requested_at_ms", System.currentTimeMillis());
      PageReply reply = lease.post(Site.TERMINATE, run);
      lease.read(reply);
      return reply.status() / 100 == 2;
    } catch (Failure e) {
      return false;
    }
  }

  private boolean pageListens() {
    return asked != null && asked.isOpen();
  }

  private @Nullable ThreadEntry readFeeds() {
    if (pageListens() || feeds.stream().anyMatch(FrameFeed::isLive)) {
      lostAt = lease.in(timeouts.contact());
    }
    for (FrameFeed feed : feeds) {
      if (feed.read()) {
        heard(feed.entry, feed.isLive());
        silentAt = lease.in(timeouts.silence());
        unshown = feed.entry;
      }
      if (feed.entry.isWhole()) {
        return feed.entry;
      }
    }
    return null;
  }

  /**
   * The same snapshot over and over is no sign of life, or a dead run would be awaited for ever.
   */
  private void heard(ThreadEntry entry, boolean live) {
    if (live || statesSeen.add(Objects.hash(entry.text(), entry.activity()))) {
      lostAt = lease.in(timeouts.contact());
      deadAt = lease.in(LONGEST_SILENCE);
    }
    denials = 0;
    RunLocator known = locator.learn(entry);
    if (!known.equals(locator)) {
      locator = known;
      events.started(known.handle());
      lease.endSending();
    }
  }

  /** Not for every frame, since each showing costs the length of the text. */
  private void show() {
    ThreadEntry entry = unshown;
    if (entry == null || !showAt.passed()) {
      return;
    }
    unshown = null;
    showAt = lease.in(BETWEEN_PREVIEWS);
    tell(entry.activity());
    String text = entry.text();
    if (!text.isEmpty() && !text.equals(preview)) {
      preview = text;
      events.preview(text);
    }
  }

  private void tell(String doing) {
    if (!doing.isBlank() && !doing.equals(activity)) {
      activity = doing;
      events.progress(doing);
    }
  }

  /** Reads the thread, and unless the turn is finished there, reconnects. */
  private @Nullable ThreadEntry look() {
    if (!pageListens()) {
      tell("Looking for the answer");
    }
    ThreadDocument.LookUp found = ThreadDocument.find(lease, locator);
    ThreadEntry stored = found.turn();
    if (stored != null) {
      heard(stored, false);
      if (stored.isWhole()) {
        return stored;
      }
    }
    if (found.denied() && reconnected != null && reconnected.reply.isDenial()) {
      // To a visitor every thread is gone, and a new login would bring this one back.
      Account.requireUser(lease);
      denials++;
    }
    if (found.gone() != null && !pageListens()) {
      throw found.gone();
    }
    if (denials >= DENIALS && !pageListens()) {
      throw Failure.failed(
              "Run " + locator.id() + " is not in this account's Library.", SiteRefusals.ASK_ANEW)
          .because(Reason.UNKNOWN_RUN)
          .withFate(Failure.Fate.SPENT);
    }
    if (!locator.entry().isEmpty()) {
      reconnect();
    }
    lookAt = lease.in(retry);
    retry = Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
    return null;
  }

  /** The page's own stream stays open beside the new one: it may only have been quiet. */
  private void reconnect() {
    if (reconnected != null) {
      feeds.remove(reconnected);
      lease.run("abort", reconnected.reply.id);
    }
    reconnected =
        new FrameFeed(
            lease.post(
                Site.reconnect(locator.entry()), Json.object("reconnectInitialSnapshot", true)),
            () -> lease.in(timeouts.retry()));
    feeds.add(reconnected);
  }
}
