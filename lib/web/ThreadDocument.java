package lib.web;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import lib.core.Deadline;
import lib.core.Failure;
import lib.core.Reason;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Looks for a run's turn in what the site has stored of a thread. */
final class ThreadDocument {
  private static final int RECENT_THREADS = 5;
  private static final int MOST_PAGES = 100;

  /** After this long, a search of the recent threads opens no further one. */
  private static final Duration SEARCH = Duration.ofSeconds(15);

  /**
   * What a look found.
   *
   * @param turn null if it is not there, as while it runs
   * @param denied whether this account may not see the thread
   * @param gone why the thread will never be read again, if the site says so
   */
  record LookUp(@Nullable ThreadEntry turn, boolean denied, @Nullable Failure gone) {
    static final LookUp NOTHING = new LookUp(null, false, null);
  }

  private ThreadDocument() {}

  static LookUp find(TabLease lease, RunLocator run) {
    if (!run.thread().isEmpty()) {
      return read(lease, run, run.thread(), MOST_PAGES);
    }
    // A stream that was cut before its first frame named no thread, and the thread is a new one.
    Deadline limit = lease.in(SEARCH);
    for (Json thread :
        lease.get(Site.RECENT_THREADS).items().stream().limit(RECENT_THREADS).toList()) {
      String slug = thread.get(thread.get("slug").text().isEmpty() ? "uuid" : "slug").text();
      LookUp finding = read(lease, run, slug, 1);
      if (finding.turn() != null) {
        return finding;
      }
      if (limit.passed()) {
        break;
      }
    }
    return LookUp.NOTHING;
  }

  /** From the latest turns backwards, since a run that is looked for is mostly among them. */
  private static LookUp read(TabLease lease, RunLocator run, String slug, int pages) {
    Set<String> cursors = new HashSet<>();
    String cursor = "";
    while (cursors.size() < pages && cursors.add(cursor)) {
      PageReply reply = lease.request(Site.threadDocument(slug, run.mode(), cursor));
      Json page = lease.read(reply);
      for (Json stored : page.get("entries").items()) {
        if (run.matches(stored)) {
          return new LookUp(ThreadEntry.stored(stored), false, null);
        }
      }
      if (!page.get("has_next_page").isTrue()) {
        return new LookUp(null, reply.isDenial(), gone(reply, run));
      }
      cursor = page.get("next_cursor").text();
    }
    return LookUp.NOTHING;
  }

  /** No source shows where in the reply the code stands, so it is looked for anywhere. */
  private static @Nullable Failure gone(PageReply reply, RunLocator run) {
    boolean deleted = reply.text().contains(Site.DELETED);
    if (reply.status() != 400 || !(deleted || reply.text().contains(Site.EXPIRED))) {
      return null;
    }
    return Failure.failed(
            "The thread of run " + run.id() + (deleted ? " was deleted." : " has expired."),
            SiteRefusals.ASK_ANEW)
        .because(Reason.UNKNOWN_RUN)
        .withFate(Failure.Fate.SPENT);
  }
}
