package lib.web;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import lib.core.Events;
import lib.core.Failure;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * Follows a run to its end. When its stream is cut or falls silent, it reconnects and reads the
 * thread by turns. It never asks again: the run goes on upstream, and has already cost quota.
 */
final class Follower {
  private static final Duration BETWEEN_PREVIEWS = Duration.ofMillis(50);

  /** The site throttles a thread that is read every five seconds. */
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

  /** A long prompt on a thinking model has taken five minutes. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(6);

  private static final Duration TO_CANCEL = Duration.ofMillis(2500);
  private static final int RECENT_THREADS = 5;
  private static final int DENIALS = 3;

  private final Visit visit;
  private final Patience patience;
  private final Events events;
  private final List<Feed> feeds = new ArrayList<>();
  private final Set<Integer> statesSeen = new HashSet<>();
  private Ticket ticket;
  private @Nullable Feed asked;
  private @Nullable Feed reconnected;
  private @Nullable Entry unshown;
  private Deadline silentAt = Deadline.now();
  private Deadline lostAt;
  private Deadline deadAt = Deadline.in(LONGEST_SILENCE);
  private Deadline lookAt = Deadline.now();
  private Deadline showAt = Deadline.now();
  private Duration retry;
  private int denials;
  private String activity = "";
  private String preview = "";

  /** Without a reply, the run is one that was started earlier. */
  Follower(Visit visit, Ticket ticket, @Nullable Reply reply, Patience patience, Events events) {
    this.visit = visit;
    this.ticket = ticket;
    this.patience = patience;
    this.events = events;
    retry = patience.retry();
    lostAt = Deadline.in(patience.contact());
    if (reply != null) {
      asked = new Feed(reply, Duration.ZERO);
      feeds.add(asked);
      silentAt = Deadline.in(patience.silence());
    }
  }

  Ticket ticket() {
    return ticket;
  }

  /** Whether the page's own stream came to its end, so that the page is ready for a follow-up. */
  boolean pageSawTheEnd() {
    return asked != null && asked.entry.isWhole();
  }

  /** Whether the site turned the question away, so that there is no run. */
  @Nullable Failure refusal() {
    Reply reply = asked == null ? null : asked.reply;
    if (reply == null || reply.status() == 0 || reply.status() == 200) {
      return null;
    }
    return reply.isChallenge() ? Refusals.challenge() : Refusals.ofStatus(reply.status());
  }

  /** Returns the finished turn. */
  Entry follow() {
    while (true) {
      Entry whole = readFeeds();
      if (whole != null) {
        return whole;
      }
      Failure refusal = refusal();
      if (refusal != null) {
        throw refusal;
      }
      show();
      boolean listening = feeds.stream().anyMatch(Feed::isOpen);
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
      visit.pause();
    }
  }

  /** Ends the run upstream, which closing the connection would not. Returns whether it did. */
  boolean cancel() {
    visit.obey(Limit.of(TO_CANCEL));
    try {
      while (readFeeds() == null && ticket.entry().isEmpty() && pageListens()) {
        visit.pause();
      }
      if (ticket.entry().isEmpty()) {
        return false;
      }
      Map<String, Object> run = Json.object("entry_uuid", ticket.entry());
      run.put("context_uuid", ticket.context());
      run.put("model_preference", ticket.model());
      run.put("terminate_requested_at_ms", System.currentTimeMillis());
      Reply reply = visit.post(Site.TERMINATE, run);
      visit.read(reply);
      return reply.status() / 100 == 2;
    } catch (Failure e) {
      return false;
    }
  }

  private boolean pageListens() {
    return asked != null && asked.isOpen();
  }

  private @Nullable Entry readFeeds() {
    if (pageListens() || feeds.stream().anyMatch(Feed::isLive)) {
      lostAt = Deadline.in(patience.contact());
    }
    for (Feed feed : feeds) {
      if (feed.read()) {
        heard(feed.entry, feed.isLive());
        silentAt = Deadline.in(patience.silence());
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
  private void heard(Entry entry, boolean live) {
    if (live || statesSeen.add(Objects.hash(entry.text(), entry.activity()))) {
      lostAt = Deadline.in(patience.contact());
      deadAt = Deadline.in(LONGEST_SILENCE);
    }
    denials = 0;
    Ticket known = ticket.learn(entry);
    if (!known.equals(ticket)) {
      ticket = known;
      events.started(known.handle());
    }
  }

  /** Not for every frame, since each showing costs the length of the text. */
  private void show() {
    Entry entry = unshown;
    if (entry == null || !showAt.passed()) {
      return;
    }
    unshown = null;
    showAt = Deadline.in(BETWEEN_PREVIEWS);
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
  private @Nullable Entry look() {
    if (!pageListens()) {
      tell("Looking for the answer");
    }
    Entry stored = ticket.thread().isEmpty() ? searchRecent() : readThread(ticket.thread());
    if (stored != null) {
      heard(stored, false);
      if (stored.isWhole()) {
        return stored;
      }
    }
    if (denials >= DENIALS && !pageListens()) {
      Failure gone = Refusals.threadGone();
      throw gone.withText("Run " + ticket.id() + " is not in this account's Library.", gone.hint())
          .withFate(Failure.Fate.SPENT);
    }
    if (!ticket.entry().isEmpty()) {
      reconnect();
    }
    lookAt = Deadline.in(retry);
    retry = Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
    return null;
  }

  /** The page's own stream stays open beside the new one: it may only have been quiet. */
  private void reconnect() {
    if (reconnected != null) {
      feeds.remove(reconnected);
      visit.run("abort", reconnected.reply.id);
    }
    reconnected =
        new Feed(
            visit.post(
                Site.reconnect(ticket.entry()), Json.object("reconnectInitialSnapshot", true)),
            patience.retry());
    feeds.add(reconnected);
  }

  /** A stream that was cut before its first frame named no thread. */
  private @Nullable Entry searchRecent() {
    for (Json thread :
        visit.get(Site.RECENT_THREADS).items().stream().limit(RECENT_THREADS).toList()) {
      String slug = thread.get(thread.get("slug").text().isEmpty() ? "uuid" : "slug").text();
      Entry found = lostAt.passed() ? null : readThread(slug);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private @Nullable Entry readThread(String slug) {
    Reply reply = visit.request(Site.threadDocument(slug));
    Json thread = visit.read(reply);
    if (isDenial(reply) && reconnected != null && isDenial(reconnected.reply)) {
      // To a visitor every thread is gone, and a new login would bring this one back.
      Account.requireUser(visit);
      denials++;
    }
    return thread.get("entries").items().stream()
        .filter(ticket::matches)
        .findFirst()
        .map(Entry::stored)
        .orElse(null);
  }

  private static boolean isDenial(Reply reply) {
    return !reply.isChallenge() && Set.of(401, 403, 404).contains(reply.status());
  }
}
