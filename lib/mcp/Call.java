package lib.mcp;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import lib.core.Failure;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** One request while it is open: its deadline, its progress, and whether the client still cares. */
final class Call {
  private static final long LOOK_NANOS = Duration.ofMillis(500).toNanos();
  private static final long HEARTBEAT_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long REPLY_NANOS = Duration.ofMillis(100).toNanos();

  private final Object id;
  private final @Nullable Object progressToken;
  private final Consumer<Object> out;
  private final long receivedAt = System.nanoTime();
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
  private Duration limit;
  private int reports;

  Call(Object id, @Nullable Object progressToken, Duration limit, Consumer<Object> out) {
    this.id = id;
    this.progressToken = progressToken;
    this.limit = limit;
    this.out = out;
  }

  Object id() {
    return id;
  }

  /** The longest that the call may take. */
  Duration limit() {
    return limit;
  }

  void shorten(Duration most) {
    limit = most.compareTo(limit) < 0 ? most : limit;
  }

  long elapsedMillis() {
    return (System.nanoTime() - receivedAt) / 1_000_000;
  }

  /** Ends the wait. Nothing more is sent for this request. */
  void cancel() {
    cancelled.complete(true);
  }

  /** Ends the wait as if time had run out, for a client whose connection broke. */
  void stopWaiting() {
    cancelled.complete(false);
  }

  boolean isCancelled() {
    return cancelled.getNow(false);
  }

  void send(Object message) {
    if (!isCancelled()) {
      out.accept(message);
    }
  }

  /**
   * Waits for the result, and meanwhile tells a client that asked for progress of the activity.
   *
   * @return empty if time ran out or the call was cancelled
   */
  <T> Optional<T> await(CompletableFuture<T> result, Supplier<String> activity) {
    long deadline = receivedAt + limit.toNanos() - Math.min(REPLY_NANOS, limit.toNanos() / 50);
    CompletableFuture<Object> either = CompletableFuture.anyOf(result, cancelled);
    String said = "";
    long saidAt = receivedAt;
    while (!ends(either, progressToken == null ? deadline : nextLook(deadline))
        && deadline - System.nanoTime() > 0) {
      String doing = activity.get();
      if (!doing.equals(said) || System.nanoTime() - saidAt >= HEARTBEAT_NANOS) {
        said = doing;
        saidAt = System.nanoTime();
        send(
            new JsonRpc.JSONRPCNotification(
                "notifications/progress",
                new McpSchema.ProgressParams(
                    progressToken, (double) ++reports, null, doing, null)));
      }
    }
    if (isCancelled() || !result.isDone()) {
      return Optional.empty();
    }
    if (result.isCompletedExceptionally()) {
      throw Failure.of(result.exceptionNow());
    }
    return Optional.of(result.resultNow());
  }

  /** Waits for a step that cannot be collected later, so that running out of time is a failure. */
  <T> T run(Supplier<T> step, String activity) {
    return await(CompletableFuture.supplyAsync(step, Thread::startVirtualThread), () -> activity)
        .orElseThrow(() ->
            isCancelled()
                ? Failure.interrupted()
                : Failure.network(
                    "Perplexity did not answer within "
                        + Json.write(limit.toMillis() / 1e3)
                        + " s.",
                    "Try again."));
  }

  private static long nextLook(long deadline) {
    long now = System.nanoTime();
    return now + Math.min(LOOK_NANOS, deadline - now);
  }

  /** Whether the future ends, well or badly, by this {@code nanoTime}. */
  static boolean ends(Future<?> future, long deadline) {
    try {
      future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }
}
