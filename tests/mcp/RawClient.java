package tests.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import lib.host.Json;
import tests.support.Await;

/**
 * A bare MCP client on a process's stdio, which can also say what no real client would. It works
 * with any server.
 */
public final class RawClient implements AutoCloseable {
  public static final String CLASSIC = "2025-11-25";
  public static final String MODERN = "2026-07-28";
  static final String TASKS = "io.modelcontextprotocol/tasks";
  private static final Object TASKS_DECLARED =
      Map.of(
          "io.modelcontextprotocol/clientCapabilities",
          Map.of("extensions", Map.of(TASKS, Map.of())));
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /** A request on its way. */
  public record Pending(long id, CompletableFuture<Json> reply) {
    /** Waits for the whole response. */
    public Json response() {
      try {
        return reply.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      } catch (ExecutionException | InterruptedException | TimeoutException e) {
        throw new AssertionError("no reply to request " + id, e);
      }
    }

    /** Waits for the result, and fails on a protocol error. */
    public Json result() {
      var response = response();
      if (!response.get("result").isObject()) {
        throw new AssertionError(Json.write(response));
      }
      return response.get("result");
    }
  }

  public final Process process;
  private final AtomicLong ids = new AtomicLong();
  private final Map<Long, CompletableFuture<Json>> open = new ConcurrentHashMap<>();
  private final Queue<Json> others = new ConcurrentLinkedQueue<>();
  private final Queue<String> strays = new ConcurrentLinkedQueue<>();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final List<Thread> readers;
  private volatile boolean modern;

  /** Starts the server and says nothing yet. */
  public RawClient(ProcessBuilder server) {
    this(launch(server));
  }

  RawClient(Process server) {
    process = server;
    readers = List.of(start(() -> process.getErrorStream().transferTo(err)), start(this::listen));
  }

  /** Opens the conversation as a client of this protocol version does. */
  public RawClient connect(String version) {
    modern = version.equals(MODERN);
    if (modern) {
      request("server/discover", Map.of()).result();
    } else {
      request("initialize", hello(version)).result();
      tell("notifications/initialized", Map.of());
    }
    return this;
  }

  static Map<String, Object> hello(String version) {
    return Json.with("protocolVersion", version)
        .with("capabilities", Map.of())
        .with("clientInfo", Json.object("name", "raw", "version", "1"));
  }

  static Map<String, Object> withModernMeta(Map<String, Object> params) {
    var meta =
        Json.with("io.modelcontextprotocol/protocolVersion", MODERN)
            .with("io.modelcontextprotocol/clientCapabilities", Map.of());
    meta.putAll(new Json(params.get("_meta")).fields());
    var all = new LinkedHashMap<>(params);
    all.put("_meta", meta);
    return all;
  }

  /** The params of a tool call from a client that takes tasks. */
  public static Map<String, Object> taskCall(String tool, Object... arguments) {
    return Json.with("name", tool)
        .with("arguments", Json.object(arguments))
        .with("_meta", TASKS_DECLARED);
  }

  /** The params of a request about a task. */
  public static Map<String, Object> task(String id) {
    return Json.with("taskId", id).with("_meta", TASKS_DECLARED);
  }

  /** Polls the task until it has ended. */
  public Json awaitTask(String id) {
    var last = new AtomicReference<Json>();
    Await.until(
        "the task ends",
        () -> {
          last.set(request("tasks/get", task(id)).result());
          return !last.get().get("status").text().equals("working");
        });
    return last.get();
  }

  public List<Json> tools() {
    return request("tools/list", Map.of()).result().get("tools").items();
  }

  /** Calls a tool with names and values in turn, and waits for its result. */
  public Json call(String tool, Object... arguments) {
    return begin(tool, arguments).result();
  }

  public Pending begin(String tool, Object... arguments) {
    return request("tools/call", Json.object("name", tool, "arguments", Json.object(arguments)));
  }

  public Pending request(String method, Map<String, Object> params) {
    var all = modern ? withModernMeta(params) : params;
    var pending = new Pending(ids.incrementAndGet(), new CompletableFuture<>());
    open.put(pending.id(), pending.reply());
    write(Json.object("jsonrpc", "2.0", "id", pending.id(), "method", method, "params", all));
    return pending;
  }

  /** Sends a notification. */
  public void tell(String method, Map<String, Object> params) {
    write(Json.object("jsonrpc", "2.0", "method", method, "params", params));
  }

  public void cancel(Pending request) {
    tell("notifications/cancelled", Json.object("requestId", request.id()));
  }

  /** Sends exactly these bytes. */
  public synchronized void raw(byte[] bytes) {
    try {
      process.getOutputStream().write(bytes);
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new AssertionError("the server is gone: " + err(), e);
    }
  }

  /** The notifications so far, and the responses to nothing that {@link #request} sent. */
  public List<Json> others() {
    return List.copyOf(others);
  }

  /** The lines on stdout that were not JSON-RPC. */
  public List<String> strays() {
    return List.copyOf(strays);
  }

  public String err() {
    return err.toString(UTF_8);
  }

  /** Closes stdin, and returns the exit code once all output is in. */
  public int finish() {
    try {
      process.getOutputStream().close();
      if (!process.waitFor(PATIENCE)) {
        throw new AssertionError("the server outlived its input: " + err());
      }
      for (var reader : readers) {
        reader.join(PATIENCE);
      }
      return process.exitValue();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Kills the server. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private void write(Object message) {
    raw((Json.write(message) + "\n").getBytes(UTF_8));
  }

  private Void listen() throws IOException {
    try (var lines = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
      for (var line = lines.readLine(); line != null; line = lines.readLine()) {
        var message = Json.parseOrAbsent(line.getBytes(UTF_8));
        var waiting =
            message.get("method").isPresent() ? null : open.remove(message.get("id").number(-1));
        if (!message.get("jsonrpc").text().equals("2.0")) {
          strays.add(line);
        } else if (waiting != null) {
          waiting.complete(message);
        } else {
          others.add(message);
        }
      }
      return null;
    } finally {
      var gone = new IOException("the server ended: " + err());
      open.values().forEach(reply -> reply.completeExceptionally(gone));
    }
  }

  private static Process launch(ProcessBuilder server) {
    try {
      return server.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Thread start(Callable<?> work) {
    return Thread.ofPlatform().daemon().start(new FutureTask<>(work));
  }
}
