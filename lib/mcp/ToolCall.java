package lib.mcp;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lib.core.Deadline;
import lib.core.Failure;
import lib.core.Ticker;
import lib.host.Json;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/** One request while it is open: its deadline, its progress, and whether the client still cares. */
final class ToolCall {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);
  private static final Duration HEARTBEAT = Duration.ofSeconds(5);

  /** Kept back from the limit, so that the reply too arrives within it. */
  private static final Duration TIME_TO_REPLY = Duration.ofMillis(100);

  private enum Ending {
    CANCELLED,
    CONNECTION_LOST
  }

  private final Object id;
  private final @Nullable String session;
  private final @Nullable Object progressToken;
  private final Consumer<Object> out;
  private final Deadline received;
  private final CompletableFuture<Ending> ended = new CompletableFuture<>();
  private Duration limit;
  private boolean isTask;
  private volatile boolean hasWaited;
  private int reports;

  ToolCall(
      JsonRpc.JSONRPCRequest request,
      @Nullable String session,
      Ticker ticker,
      Duration limit,
      Consumer<Object> out) {
    id = request.id();
    progressToken = new Json(request.params()).get("_meta").get("progressToken").value();
    this.session = session;
    this.limit = limit;
    this.out = out;
    received = ticker.in(Duration.ZERO);
  }

  Object id() {
    return id;
  }

  /** The client's session, within which the id is unique; null if it keeps none. */
  @Nullable String session() {
    return session;
  }

  /** The longest that the call may take. */
  Duration limit() {
    return limit;
  }

  void shorten(Duration most) {
    limit = shorter(most, limit);
  }

  /**
   * Has the call return as soon as its run has started, since the client will poll for the rest.
   */
  void makeTask() {
    isTask = true;
  }

  boolean isTask() {
    return isTask;
  }

  Duration elapsed() {
    return Duration.ofNanos(received.ticker().nanos() - received.nanos());
  }

  /** Ends the wait. Nothing more is sent for this request. */
  void cancel() {
    ended.complete(Ending.CANCELLED);
  }

  /** Ends the wait as if time had run out, for a client whose connection broke. */
  void stopWaiting() {
    ended.complete(Ending.CONNECTION_LOST);
  }

  boolean isCancelled() {
    return ended.isDone() && ended.join() == Ending.CANCELLED;
  }

  /** Whether the request has passed the protocol's checks, and begun to wait for its work. */
  boolean hasWaited() {
    return hasWaited;
  }

  void send(Object message) {
    if (!isCancelled()) {
      out.accept(message);
    }
  }

  /**
   * Waits until the work ends, the call does or time runs out. Meanwhile it reports the activity to
   * a client that asked for progress.
   *
   * @return whether the work has ended, well or badly, and the client still wants it
   */
  boolean await(CompletableFuture<?> work, Supplier<String> activity) {
    hasWaited = true;
    Ticker ticker = received.ticker();
    Deadline deadline =
        ticker.in(limit.minus(elapsed()).minus(shorter(TIME_TO_REPLY, limit.dividedBy(50))));
    Deadline heartbeat = ticker.in(HEARTBEAT);
    Duration step = progressToken == null ? limit : BETWEEN_LOOKS;
    CompletableFuture<Object> either = CompletableFuture.anyOf(work, ended);
    String said = "";
    while (!Threads.endsWithin(either, shorter(step, deadline.left())) && !deadline.passed()) {
      String doing = activity.get();
      if (progressToken != null && (!doing.equals(said) || heartbeat.passed())) {
        said = doing;
        heartbeat = ticker.in(HEARTBEAT);
        send(
            new JsonRpc.JSONRPCNotification(
                "notifications/progress",
                new McpSchema.ProgressParams(
                    progressToken, (double) ++reports, null, doing, null)));
      }
    }
    return work.isDone() && !isCancelled();
  }

  /** Waits for a step that cannot be collected later, so that running out of time is a failure. */
  <T> T run(Supplier<T> step, String activity) {
    return resultOf(
        CompletableFuture.supplyAsync(step, Threads::inBackground), activity, "Try again.");
  }

  /** The work's result. Running out of time is a failure with this hint. */
  <T> T resultOf(CompletableFuture<T> work, String activity, String hint) {
    if (await(work, () -> activity)) {
      return Threads.await(work);
    }
    throw isCancelled()
        ? Failure.interrupted()
        : Failure.network(
            "Perplexity did not answer within " + Json.write(limit.toMillis() / 1e3) + " s.", hint);
  }

  private static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) < 0 ? one : other;
  }
}
