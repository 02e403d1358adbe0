package lib.mcp;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import lib.client.Job;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Text;

/** A job that calls wait on, one after another or several at once, and what it is doing. */
final class Work implements Events {
  private final Job job;
  private final CompletableFuture<Answer> result;
  private volatile String activity = "Waiting for Perplexity";
  private volatile boolean kept;

  Work(Function<Events, Job> start) {
    job = start.apply(this);
    result = job.future();
  }

  Job job() {
    return job;
  }

  CompletableFuture<Answer> result() {
    return result;
  }

  String activity() {
    return activity;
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
  public void progress(String doing) {
    activity = Text.brief(doing, 200);
  }

  @Override
  public void text(String more) {
    activity = "Writing the answer";
  }

  @Override
  public void preview(String textSoFar) {
    text(textSoFar);
  }
}
