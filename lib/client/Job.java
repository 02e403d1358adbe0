package lib.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import lib.core.Answer;
import lib.core.Deadline;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Run;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Threads;
import lib.store.Runs;
import org.jspecify.annotations.Nullable;

/** A question being answered, or a run being collected, on a thread of its own. */
public final class Job {
  private final StopSignal stop = new StopSignal();

  /** Empty for a job that was not to wait, and left its run going. */
  private final CompletableFuture<Optional<Answer>> result = new CompletableFuture<>();

  private final CompletableFuture<Void> saved = new CompletableFuture<>();
  private final Set<String> notes = new CopyOnWriteArraySet<>();
  private volatile String activity = "Waiting for Perplexity";
  private volatile @Nullable Plan plan;
  private @Nullable Run run;
  private @Nullable String promisedId;

  Job(@Nullable String id) {
    promisedId = id;
  }

  /**
   * The id under which the answer is saved. Once asked for it never changes, whichever backend
   * answers.
   */
  public synchronized String id() {
    if (promisedId == null) {
      promisedId = run != null ? run.id() : newId();
    }
    return promisedId;
  }

  /** The run as it stands, once a backend has started it. */
  public synchronized Optional<Run> run() {
    return Optional.ofNullable(run);
  }

  /** The plan in use, which after a fallback is not the first. A job that collects has none. */
  public Optional<Plan> plan() {
    return Optional.ofNullable(plan);
  }

  /** What Perplexity is doing, in a few words. */
  public String activity() {
    return Text.brief(activity, 200);
  }

  /** Blocks until the answer is whole, or throws the failure. */
  public Answer await() {
    return Threads.await(future());
  }

  /** Waits at most so long, and throws the failure if the job has failed. */
  public JobStatus await(Duration limit) {
    return Threads.endsWithin(result, limit) ? awaitEnd() : running();
  }

  /** Waits until the job ends, which one from {@link Client#submit} does before its run. */
  public JobStatus awaitEnd() {
    return Threads.await(result).<JobStatus>map(JobStatus.Answered::new).orElseGet(this::running);
  }

  /**
   * A copy of the outcome, to combine with others. It fails with a {@link Failure} as the cause.
   */
  public CompletableFuture<Answer> future() {
    return result.thenApply(Optional::orElseThrow);
  }

  /** Completes once the run has started and its id is saved, or the job has ended without that. */
  public CompletableFuture<?> started() {
    return CompletableFuture.anyOf(saved, result);
  }

  /** Ends the run upstream too. The job then fails as interrupted. */
  public void cancel() {
    stop.cancel();
  }

  /** Stops waiting, and leaves the run to be collected later. */
  public void detach() {
    stop.detach();
  }

  boolean hasEnded() {
    return result.isDone();
  }

  boolean endsBy(Deadline deadline) {
    return Threads.endsWithin(result, deadline.left());
  }

  Optional<Failure> failure() {
    return result.isCompletedExceptionally()
        ? Optional.of(Failure.of(result.exceptionNow()))
        : Optional.empty();
  }

  StopSignal stop() {
    return stop;
  }

  /** Does the job's work on this thread. */
  void perform(Function<Job, Optional<Answer>> work) {
    try {
      result.complete(work.apply(this));
    } catch (RuntimeException | Error thrown) {
      result.completeExceptionally(Failure.of(thrown));
    }
  }

  void follow(Plan next) {
    plan = next;
  }

  void report(String doing) {
    activity = doing;
  }

  void note(String note) {
    notes.add(note);
  }

  /** Names a new run, in one step with any other thread's call for the id. */
  synchronized Run begin(Handle handle, Run.Request request) {
    String id = promisedId != null ? promisedId : Runs.isId(handle.id()) ? handle.id() : newId();
    run = Run.running(id, handle, request);
    return run;
  }

  synchronized void update(Run now) {
    run = now;
  }

  void markSaved() {
    saved.complete(null);
  }

  /** How the job is described while it runs, even if it has just ended. */
  public synchronized JobStatus.Running running() {
    List<String> all = new ArrayList<>(run == null ? List.of() : run.request().notes());
    all.addAll(notes);
    return new JobStatus.Running(id(), run, activity(), all);
  }

  private static String newId() {
    return "run_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
