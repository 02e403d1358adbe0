package lib.client;

import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import lib.core.Backend;
import lib.core.Digest;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Run;

/**
 * The jobs of a server, whose callers come and go. A job that outlives its call is found again by
 * its id, or by the same question, until someone has had its outcome. Recent answers stay here too,
 * because with history off nothing else has them.
 */
public final class Jobs {
  private static final int ENDED_KEPT = 32;

  /** Two calls that are equal in all of this ask the same. */
  private record RoutedQuestion(Question question, Route route) {}

  private final Client client;
  private final InstantSource clock;
  private final UndeliveredRuns onDisk;
  private final Map<String, Job> byId = new LinkedHashMap<>();
  private final Map<RoutedQuestion, Job> undelivered = new LinkedHashMap<>();

  /** What each quick job asked, which matters only if it comes to outlive its call. */
  private final Map<Job, RoutedQuestion> quick = new WeakHashMap<>();

  public Jobs(Client client) {
    this(client, InstantSource.system());
  }

  /** The wall clock tells an answer's age, since a steady one stops while the machine sleeps. */
  public Jobs(Client client, InstantSource clock) {
    this.client = client;
    this.clock = clock;
    onDisk = new UndeliveredRuns(client);
  }

  /** Starts the question, or joins its run if that was kept and nobody has had the answer yet. */
  public synchronized Job ask(Question question, Route route) {
    RoutedQuestion asked = new RoutedQuestion(question, route);
    Job job = undelivered.isEmpty() ? null : undelivered.get(asked);
    if (job != null && !isStale(job)) {
      // In this order, since the job may fail between the two tests.
      if (job.failure().isEmpty()) {
        return job;
      }
      if (isAdrift(job)) {
        return collect(job.id());
      }
    }
    if (isQuick(question, route)) {
      job = client.ask(question, route, Events.NONE);
      quick.put(job, asked);
      return job;
    }
    job = askOrJoinEarlierServer(asked);
    remember(undelivered, asked, job);
    return job;
  }

  /** The job that has this id, or else a look for its run. Never asks anew. */
  public synchronized Job collect(String id) {
    Job job = byId.get(id);
    if (job != null && !isAdrift(job)) {
      return job;
    }
    Job found = client.collect(id, Events.NONE);
    undelivered.replaceAll((_, other) -> isAdrift(other) && other.id().equals(id) ? found : other);
    remember(byId, id, found);
    return found;
  }

  /** The job that was kept under this id, if any. Starts nothing. */
  public synchronized Optional<Job> kept(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** Lets the job outlive its call, and its id or the same question find it. */
  public synchronized void keep(Job job) {
    RoutedQuestion asked = quick.remove(job);
    if (asked != null) {
      remember(undelivered, asked, job);
    }
    remember(byId, job.id(), job);
  }

  /** The caller no longer wants the answer. A quick run is cancelled, and any other goes on. */
  public synchronized void abandon(Job job) {
    if (quick.remove(job) != null) {
      job.cancel();
    }
  }

  /**
   * A caller has had the job's outcome, so the same question is a new one, unless its run goes on.
   */
  public synchronized void delivered(Job job) {
    if (isAdrift(job)) {
      keep(job);
      return;
    }
    quick.remove(job);
    Optional<String> id = job.run().map(Run::id);
    undelivered
        .values()
        .removeIf(
            other -> other.equals(job) || (id.isPresent() && id.equals(other.run().map(Run::id))));
    job.run().filter(run -> !run.mode().isQuick()).map(Run::id).ifPresent(onDisk::remove);
    // Forget the failure, so that the next call for this id looks again and may succeed.
    if (job.failure().isPresent()) {
      byId.values().remove(job);
    }
  }

  private Job askOrJoinEarlierServer(RoutedQuestion asked) {
    // The backend is part of the digest, since the default one can change between servers.
    String backend = client.backends().ready(asked.route().backend()).map(Backend::name).orElse("");
    String digest = Digest.of(List.of(asked.question(), asked.route(), backend));
    Optional<String> left = onDisk.find(digest);
    if (left.isPresent()) {
      return collect(left.get());
    }
    Events recorder =
        new Events() {
          @Override
          public void saved(Run run) {
            onDisk.add(digest, run);
          }

          @Override
          public boolean wantsText() {
            return false;
          }
        };
    return client.ask(asked.question(), asked.route(), recorder);
  }

  private boolean isQuick(Question question, Route route) {
    try {
      return client.plan(question.options(), route).mode().isQuick();
    } catch (Failure forTheJobToReport) {
      return question.mode().isQuick();
    }
  }

  /** Whether we lost sight of a run that may still be going. */
  private static boolean isAdrift(Job job) {
    return job.failure().isPresent() && job.run().filter(Run::mayYieldAnswer).isPresent();
  }

  /** Whether its answer is too old to pass for a new one. Lost research is too costly to drop. */
  private boolean isStale(Job job) {
    return job.hasEnded()
        && job.run()
            .map(run -> run.mode().isQuick() ? run.createdAt() : run.endedAt())
            .filter(time -> time.plus(UndeliveredRuns.FRESH).isBefore(clock.instant()))
            .isPresent();
  }

  /** Adds the job as the latest, and forgets the oldest of those that have ended for good. */
  private static <K> void remember(Map<K, Job> jobs, K key, Job job) {
    jobs.remove(key);
    jobs.put(key, job);
    List<Job> ended =
        jobs.values().stream().filter(one -> one.hasEnded() && !isAdrift(one)).toList();
    jobs.values().removeAll(ended.subList(0, Math.max(0, ended.size() - ENDED_KEPT)));
  }
}
