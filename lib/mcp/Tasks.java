package lib.mcp;

import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import lib.client.Client;
import lib.client.Job;
import lib.client.JobStatus;
import lib.client.Jobs;
import lib.core.Answer;
import lib.core.BackgroundRuns;
import lib.core.Failure;
import lib.core.Reason;
import lib.core.Run;
import lib.core.Text;
import lib.host.Json;
import lib.store.Runs;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The tasks extension of protocol 2026-07-28. A task is a saved run under the run's own id, so
 * there is no state here that a restart could lose.
 */
final class Tasks implements McpFeature {
  private static final String EXTENSION = "io.modelcontextprotocol/tasks";
  private static final String WORKING = "working";
  private static final int POLL_MILLIS = 2000;

  /**
   * A question that waits in line for longer gets its task anyway, under the id its run will have.
   */
  private static final Duration WAIT_FOR_START = Duration.ofSeconds(10);

  /** A task on the wire. {@code ttlMs} is an explicit null, which says that it never expires. */
  record TaskReport(
      String resultType,
      String taskId,
      String status,
      @Nullable String statusMessage,
      String createdAt,
      String lastUpdatedAt,
      Json ttlMs,
      @Nullable Integer pollIntervalMs,
      McpSchema.@Nullable CallToolResult result,
      @Nullable Map<String, Object> meta)
      implements McpSchema.CallToolOutcome {}

  record Acknowledgement(String resultType, @Nullable Map<String, Object> meta)
      implements McpSchema.Result {}

  private final Client client;
  private final Jobs jobs;
  private final Answers answers;
  private final ToolRunner runner;
  private final McpTool tool;

  /** A run does not say which tool began it, so only this one tool runs as a task. */
  Tasks(Client client, Jobs jobs, Answers answers, ToolRunner runner, McpTool tool) {
    this.client = client;
    this.jobs = jobs;
    this.answers = answers;
    this.runner = runner;
    this.tool = tool;
  }

  boolean appliesTo(McpTool called, McpRequestContext context) {
    return called.name().equals(tool.name()) && isDeclared(context);
  }

  /** Starts the tool's run and returns its task. A call that starts none returns its error. */
  McpSchema.CallToolOutcome start(@Nullable Map<String, Object> arguments, ToolCall call) {
    call.makeTask();
    call.shorten(WAIT_FOR_START);
    ToolResult result = runner.run(tool, arguments, call);
    String id = new Json(result.data()).get("id").textOrNull();
    return id == null ? ModernEra.result(result) : task("task", id, WORKING, null, null);
  }

  @Override
  public Set<String> methods() {
    return Set.of("tasks/get", "tasks/cancel", "tasks/update");
  }

  @Override
  public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
    capabilities.extension(EXTENSION, Map.of());
  }

  @Override
  public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext context, Object params) {
    if (!isDeclared(context)) {
      throw McpException.missingClientCapability(
          new McpSchema.ClientCapabilities(null, null, null, null, Map.of(EXTENSION, Map.of())));
    }
    ToolCall call = (ToolCall) context.transportContext().get(ProtocolEra.CALL);
    String id = new Json(params).get("taskId").text();
    try {
      if (!Runs.isId(id) || (jobs.kept(id).isEmpty() && client.runs().find(id).isEmpty())) {
        throw McpException.invalidParams("There is no task \"" + Text.brief(id, 80) + "\".");
      }
      if (context.method().equals("tasks/get")) {
        return Mono.just(McpAsyncResponse.result(look(id, call)));
      }
      // No task asks for input, so an update has nothing to change.
      if (context.method().equals("tasks/cancel")) {
        cancel(id, call);
      }
      return Mono.just(McpAsyncResponse.result(new Acknowledgement("complete", null)));
    } catch (Failure failure) {
      throw new McpException(ErrorCodes.INTERNAL_ERROR, runner.error(failure).text());
    }
  }

  private TaskReport look(String id, ToolCall call) {
    if (isIn(Run.State.CANCELLED, id)) {
      return seen(id, "cancelled", null, null);
    }
    Job job = jobs.kept(id).orElseGet(() -> jobs.collect(id));
    if (run(id).isPresent() && !isIn(Run.State.RUNNING, id)) {
      // It has ended, and must not seem to be working again while its outcome is read.
      call.await(job.future(), job::activity);
    }
    try {
      return switch (answers.status(job)) {
        case JobStatus.Running running -> seen(id, WORKING, running.activity(), null);
        case JobStatus.Answered(Answer answer) ->
            seen(
                id,
                "completed",
                null,
                answers.deliver(job, answer, Objects.requireNonNull(tool.taskResult()), 1));
      };
    } catch (Failure failure) {
      if (failure.runId().isPresent()) {
        // The run is paid for and may still be going, so the client waits on unless the user must
        // act.
        jobs.collect(id);
        if (!needsTheUser(failure)) {
          return seen(id, WORKING, "Looking for the run again", null);
        }
      } else if (run(id).isEmpty()) {
        // No run was saved, so only the job can tell the next poll how the task ended.
        jobs.keep(job);
      }
      return isIn(Run.State.CANCELLED, id) || failure.kind() == Failure.Kind.INTERRUPTED
          ? seen(id, "cancelled", null, null)
          : seen(id, "completed", null, runner.error(failure));
    }
  }

  private static boolean needsTheUser(Failure failure) {
    return failure.kind() == Failure.Kind.SETUP
        || failure.reason() == Reason.BAD_KEY
        || failure.reason() == Reason.NO_CREDIT;
  }

  private void cancel(String id, ToolCall call) {
    Optional<Job> watching = jobs.kept(id);
    if (watching.isPresent()) {
      // A request does not say which client sent it, so no number of them shows that all agree.
      if (answers.isShared(watching.get())) {
        return;
      }
      watching.get().cancel();
      call.await(watching.get().future(), () -> "Cancelling");
    }
    Optional<Run> going = run(id).filter(run -> run.state() == Run.State.RUNNING);
    if (going.isPresent()
        && client.backends().find(going.get().backend()).orElse(null) instanceof BackgroundRuns) {
      call.run(() -> client.cancel(id), "Cancelling");
    }
  }

  private TaskReport seen(
      String id, String status, @Nullable String message, @Nullable ToolResult result) {
    return task("complete", id, status, message, result);
  }

  private TaskReport task(
      String resultType,
      String id,
      String status,
      @Nullable String message,
      @Nullable ToolResult result) {
    Optional<Run> run = run(id);
    Instant now = Instant.now();
    return new TaskReport(
        resultType,
        id,
        status,
        message,
        written(run.map(Run::createdAt).orElse(now)),
        written(run.map(Run::endedAt).orElse(now)),
        Json.ABSENT,
        status.equals(WORKING) ? POLL_MILLIS : null,
        result == null ? null : ModernEra.result(result),
        null);
  }

  /** From the store, where another process may have ended it. A run that was not saved is here. */
  private Optional<Run> run(String id) {
    return client.runs().findIntact(id).or(() -> jobs.kept(id).flatMap(Job::run));
  }

  private boolean isIn(Run.State state, String id) {
    return run(id).filter(run -> run.state() == state).isPresent();
  }

  private static String written(Instant time) {
    return time.truncatedTo(ChronoUnit.MILLIS).toString();
  }

  private static boolean isDeclared(McpRequestContext context) {
    Map<String, Map<String, Object>> extensions = context.clientCapabilities().extensions();
    return extensions != null && extensions.containsKey(EXTENSION);
  }
}
