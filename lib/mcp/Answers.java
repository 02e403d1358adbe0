package lib.mcp;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import lib.client.Job;
import lib.client.JobStatus;
import lib.client.Jobs;
import lib.core.Answer;
import lib.core.Failure;

/** Waits for a job within one call, and turns its answer or its id into the call's result. */
final class Answers {
  private final Jobs jobs;
  private final boolean offersGetResult;

  /** Cutting an answer reads all of it, so that is done once for as long as its job is kept. */
  private final Map<Job, List<AnswerPages.AnswerPage>> cut =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** The clients whose equal questions share one research run. */
  private final Map<Job, Set<Object>> askers = new WeakHashMap<>();

  /** Without {@code get_result}, a model waits by asking again, and gets a long answer whole. */
  Answers(Jobs jobs, boolean offersGetResult) {
    this.jobs = jobs;
    this.offersGetResult = offersGetResult;
  }

  /** The last sentence of the description of a tool whose run may outlast the call. */
  String whenRunning() {
    return offersGetResult
        ? "If status is running, call get_result, and do not ask again."
        : "If status is running, make the same call again.";
  }

  ToolResult ask(Routing.Routed routed, ToolCall call, AnswerShape shape) {
    Job job = jobs.ask(routed.question(), routed.route());
    if (!routed.question().mode().isQuick()) {
      join(job, call);
    }
    if (!call.isTask()) {
      return await(job, call, shape, 1);
    }
    waitFor(job, job.started(), call);
    // A job with no run has failed, or is still in line and now gets the id that its run will have.
    return job.run().isEmpty() ? result(job, shape, 1) : running(job, job.running(), shape);
  }

  private synchronized void join(Job job, ToolCall call) {
    // A call that has no session counts as a client of its own.
    askers
        .computeIfAbsent(job, _ -> new HashSet<>())
        .add(Objects.requireNonNullElseGet(call.session(), Object::new));
  }

  /** Whether more than one client has asked the job's question. */
  synchronized boolean isShared(Job job) {
    return askers.getOrDefault(job, Set.of()).size() > 1;
  }

  ToolResult collect(String id, ToolCall call, int page) {
    return await(jobs.collect(id), call, CitedAnswerShape.INSTANCE, page);
  }

  private ToolResult await(Job job, ToolCall call, AnswerShape shape, int page) {
    waitFor(job, job.future(), call);
    return result(job, shape, page);
  }

  private ToolResult result(Job job, AnswerShape shape, int page) {
    return switch (status(job)) {
      case JobStatus.Answered(Answer answer) -> deliver(job, answer, shape, page);
      case JobStatus.Running running -> running(job, running, shape);
    };
  }

  private void waitFor(Job job, CompletableFuture<?> event, ToolCall call) {
    call.await(event, job::activity);
    if (call.isCancelled()) {
      jobs.abandon(job);
      throw Failure.interrupted();
    }
  }

  /** Where the job stands now. Its failure is thrown, and counts as delivered. */
  JobStatus status(Job job) {
    try {
      return job.await(Duration.ZERO);
    } catch (Failure failure) {
      jobs.delivered(job);
      throw failure;
    }
  }

  private ToolResult running(Job job, JobStatus.Running running, AnswerShape shape) {
    jobs.keep(job);
    String next =
        offersGetResult
            ? "Call " + getResult(running.id()) + " to wait for the answer. Do not ask again."
            : "Make the same call again to wait for the answer. It joins this run, for free.";
    return shape.running(running, "Still running (" + running.activity() + "). " + next);
  }

  /** One page of the job's answer. The same question is a new one from then on. */
  ToolResult deliver(Job job, Answer answer, AnswerShape shape, int number) {
    List<AnswerPages.AnswerPage> pages = cut.get(job);
    if (pages == null) {
      pages = AnswerPages.of(answer, offersGetResult ? AnswerPages.CHARACTERS : Integer.MAX_VALUE);
    }
    if (pages.size() > 1) {
      cut.put(job, pages);
      jobs.keep(job);
    }
    PagePosition position = new PagePosition(number, pages.size(), getResult(answer.id()));
    jobs.delivered(job);
    AnswerPages.AnswerPage page = pages.get(number - 1);
    return shape.answered(answer, answer.part(page.text(), page.sources()), position);
  }

  private static String getResult(String id) {
    return "get_result with id \"" + id + "\"";
  }
}
