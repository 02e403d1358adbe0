package lib.client;

import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import lib.core.Answer;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Run;
import lib.core.StopSignal;
import lib.store.Runs;
import org.jspecify.annotations.Nullable;

/** A question being answered, or a run being collected, on a thread of its own. */
public final class Job {
  private final StopSignal stop = new StopSignal();
  private final CompletableFuture<Answer> result = new CompletableFuture<>();
  private @Nullable Run run;
  private @Nullable String promisedId;

  Job(@Nullable String id) {
    promisedId = id;
  }

  Job start(Function<Job, Answer> work) {
    Thread.ofVirtual()
        .start(() -> {
          try {
            result.complete(work.apply(this));
          } catch (Throwable thrown) {
            result.completeExceptionally(Failure.of(thrown));
          }
        });
    return this;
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

  /** Blocks until the answer is whole, or throws the failure. */
  public Answer await() {
    return await(Duration.ofDays(365)).orElseThrow();
  }

  /** As {@link #await()}, but empty if the job is still going at the limit. */
  public Optional<Answer> await(Duration limit) {
    try {
      return Optional.of(result.get(limit.toNanos(), TimeUnit.NANOSECONDS));
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (ExecutionException e) {
      throw Failure.of(Objects.requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
  }

  /**
   * A copy of the outcome, to combine with others. It fails with a {@link Failure} as the cause.
   */
  public CompletableFuture<Answer> future() {
    return result.copy();
  }

  /** Ends the run upstream too. The job then fails as interrupted. */
  public void cancel() {
    stop.cancel();
  }

  /** Stops waiting, and leaves the run to be collected later. */
  public void detach() {
    stop.detach();
  }

  StopSignal stop() {
    return stop;
  }

  /** Makes the current run from its id, in one step with the choice of that id. */
  synchronized Run begin(Handle handle, Function<String, Run> named) {
    String own = run != null && run.handle().id().equals(handle.id()) ? run.id() : handle.id();
    run = named.apply(promisedId != null ? promisedId : Runs.isId(own) ? own : newId());
    return run;
  }

  synchronized void update(Run now) {
    run = now;
  }

  private static String newId() {
    return "run_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
