package lib.mcp;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.function.Function;
import lib.client.Job;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Run;
import lib.core.Text;

/** A job that calls wait on, one after another or several at once, and what it is doing. */
final class Work implements Events {
  private final Job job;
  private final CompletableFuture<Answer> result;
  private final CompletableFuture<Job> made = new CompletableFuture<>();
  private final Consumer<Run> onSaved;
  private final Set<String> notes = new CopyOnWriteArraySet<>();
  private volatile String activity = "Waiting for Perplexity";
  private volatile boolean kept;

  /** {@code onSaved} hears of each run that the job starts. */
  Work(Function<Events, Job> start, Consumer<Run> onSaved) {
    this.onSaved = onSaved;
    job = start.apply(this);
    made.complete(job);
    result = job.future();
  }

  Job job() {
    return job;
  }

  CompletableFuture<Answer> result() {
    return result;
  }

  String activity() {
    return Text.brief(activity, 200);
  }

  /** What the user should hear before the answer, such as that the run could not be saved. */
  Set<String> notes() {
    return notes;
  }

  /** Whether it goes on when the call that waits for it is cancelled. */
  boolean isKept() {
    return kept;
  }

  void keep() {
    kept = true;
  }

  /** Whether we lost sight of a run that may still be going. */
  boolean isAdrift() {
    return result.isCompletedExceptionally()
        && Failure.of(result.exceptionNow()).fate() == Failure.Fate.RUNNING;
  }

  @Override
  public void started(Handle handle) {
    // The job's thread can get here before the constructor has the job.
    var _ = made.thenAccept(own -> own.run().ifPresent(onSaved));
  }

  @Override
  public void progress(String doing) {
    activity = doing;
  }

  @Override
  public void note(String note) {
    notes.add(note);
  }

  @Override
  public boolean wantsText() {
    return false;
  }

  @Override
  public void preview(String textSoFar) {
    activity = "Writing the answer";
  }
}
