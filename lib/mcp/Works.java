package lib.mcp;

import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import lib.client.Client;
import lib.client.Job;
import lib.core.Events;
import lib.core.Mode;
import lib.core.Run;

/**
 * The server's jobs, whatever their backend. One that outlives its call is found again by its id,
 * or by the same question. Recent answers stay here too, because with history off nothing else has
 * their further pages.
 */
final class Works {
  private static final int ENDED_KEPT = 32;

  private final Client client;
  private final Unread onDisk;
  private final Set<Work> going = ConcurrentHashMap.newKeySet();
  private final Map<String, Work> byId = new LinkedHashMap<>();
  private final Map<Object, Work> unread = new LinkedHashMap<>();

  Works(Client client, Path home) {
    this.client = client;
    onDisk = new Unread(client, home);
  }

  /** Starts the question, or joins its run if that was kept and nobody has had the answer yet. */
  synchronized Work ask(Object key, Routing.Routed routed) {
    Work work = unread.get(key);
    if (work != null && work.isAdrift()) {
      work = collect(work.job().id());
    } else if (work == null || work.result().isCompletedExceptionally() || isStale(work)) {
      work = begin(key, routed);
    }
    if (work.isKept() || routed.question().mode() == Mode.RESEARCH) {
      keepFor(key, work);
    }
    return work;
  }

  /** Research looks first for a run that an earlier server left. */
  private Work begin(Object key, Routing.Routed routed) {
    Function<Events, Job> asking = events -> client.ask(routed.question(), routed.route(), events);
    if (routed.question().mode() != Mode.RESEARCH) {
      return start(asking, _ -> {});
    }
    String everywhere = routed.setUp() + key;
    Optional<String> left = onDisk.find(everywhere);
    return left.isPresent()
        ? collect(left.get())
        : start(asking, run -> onDisk.add(everywhere, run));
  }

  /** The work that has this id, or else a look for its run. Never asks anew. */
  synchronized Work collect(String id) {
    Work work = byId.get(id);
    if (work == null || work.isAdrift()) {
      Work lost = work;
      Work found = start(events -> client.collect(id, events), _ -> {});
      unread.replaceAll((_, other) -> other.equals(lost) ? found : other);
      keep(id, found);
      return found;
    }
    return work;
  }

  /** Lets the work outlive its call, and the same question join it. */
  synchronized void keepFor(Object key, Work work) {
    work.keep();
    unread.put(key, work);
    trim(unread);
  }

  /** Lets {@link #collect} find the work. */
  synchronized void keep(String id, Work work) {
    work.keep();
    byId.remove(id);
    byId.put(id, work);
    trim(byId);
  }

  /** The client has had the outcome, so the same question is now a new one. */
  synchronized void delivered(Work work) {
    if (!work.isAdrift()) {
      unread.values().remove(work);
      if (work.isKept()) {
        work.job().run().map(Run::id).ifPresent(onDisk::remove);
      }
      // The trouble may pass, and a failed run is on record.
      if (work.result().isCompletedExceptionally()) {
        byId.values().remove(work);
      }
    }
  }

  /** Stops watching every run, and gives each until the deadline to save its id or to cancel. */
  void leaveAll(long deadline) {
    List<Work> left = List.copyOf(going);
    left.forEach(work -> work.job().detach());
    for (Work work : left) {
      Call.ends(work.result(), deadline);
    }
  }

  private Work start(Function<Events, Job> job, Consumer<Run> onSaved) {
    Work work = new Work(job, onSaved);
    going.add(work);
    var _ = work.result().whenComplete((_, _) -> going.remove(work));
    return work;
  }

  private static boolean isStale(Work work) {
    return work.result().isDone()
        && work.job()
            .run()
            .map(Run::endedAt)
            .filter(end -> end.plus(Unread.FRESH).isBefore(Instant.now()))
            .isPresent();
  }

  /** Forgets the oldest that have ended. */
  private static void trim(Map<?, Work> works) {
    List<Work> ended = works.values().stream().filter(work -> work.result().isDone()).toList();
    works.values().removeAll(ended.subList(0, Math.max(0, ended.size() - ENDED_KEPT)));
  }
}
