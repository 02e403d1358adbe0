package tests.api;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import lib.core.Ticker;
import lib.host.Json;

/**
 * Perplexity's REST API on loopback, as its reference describes it: strict, and able to misbehave.
 */
public final class StandInApi implements AutoCloseable {
  public static final String KEY = "pplx-stand-in-key-0123456789";
  static final List<String> MODELS =
      List.of(
          "openai/gpt-6-luna",
          "openai/gpt-6.1-terra",
          "anthropic/claude-opus-5-5",
          "perplexity/sonar");

  /** Takes over one request. */
  public interface Fault {
    void handle(Exchange exchange) throws Exception;
  }

  /** Plays the runs that have no script of their own. */
  public volatile Function<Json, Script> otherwise = _ -> Script.standard();

  /** Agent requests allowed a second, polls and cancels included; 0 for any number. */
  public volatile int perSecond;

  /** The clock that the rate is measured on. */
  public volatile Ticker ticker = Ticker.SYSTEM;

  public volatile Duration searchDelay = Duration.ZERO;

  /** The pages that {@code /v1/context} can read. */
  public final StandInPages pages = new StandInPages();

  private final ServerSocket server;
  private final Queue<Exchange> requests = new ConcurrentLinkedQueue<>();
  private final Queue<Script> scripts = new ConcurrentLinkedQueue<>();
  private final Queue<Map.Entry<String, Fault>> faults = new ConcurrentLinkedQueue<>();
  private final Map<String, PlayedRun> runs = new ConcurrentHashMap<>();
  private final List<String> cancelled = new CopyOnWriteArrayList<>();
  private final Map<Socket, Thread> connections = new ConcurrentHashMap<>();
  private final Deque<Long> admitted = new ArrayDeque<>();
  private final AtomicInteger rateLimited = new AtomicInteger();
  private final AtomicInteger accepted = new AtomicInteger();

  public StandInApi() {
    this(javax.net.ServerSocketFactory.getDefault(), 0);
  }

  /** With a TLS factory it serves HTTPS. */
  public StandInApi(javax.net.ServerSocketFactory factory, int port) {
    try {
      server = factory.createServerSocket(port, 256, InetAddress.getByName("127.0.0.1"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.ofPlatform().daemon().start(new FutureTask<>(this::accept));
  }

  public int port() {
    return server.getLocalPort();
  }

  public String url() {
    return (server instanceof javax.net.ssl.SSLServerSocket
            ? "https://localhost:"
            : "http://127.0.0.1:")
        + port();
  }

  /** The variables that point pplx here. */
  public Map<String, String> environment() {
    return Map.of("PERPLEXITY_BASE_URL", url(), "PERPLEXITY_API_KEY", KEY);
  }

  /** Scripts the next run that has none yet. */
  public Script next(Script script) {
    scripts.add(script);
    return script;
  }

  /** Has the next so many requests that start so, such as "POST /search" or "GET", go wrong. */
  public void fail(String start, int times, Fault fault) {
    faults.addAll(Collections.nCopies(times, Map.entry(start, fault)));
  }

  public List<Exchange> requests() {
    return List.copyOf(requests);
  }

  /** The requests that could be billed. */
  public List<Exchange> posts() {
    return requests.stream()
        .filter(request -> request.method.equals("POST") && !request.target.endsWith("/cancel"))
        .toList();
  }

  /** The body of the last of them. */
  public Json sent() {
    return posts().getLast().json();
  }

  public Set<String> runIds() {
    return Set.copyOf(runs.keySet());
  }

  public List<String> cancelled() {
    return List.copyOf(cancelled);
  }

  public int openConnections() {
    return connections.size();
  }

  /** How many connections clients have made, open or not. */
  public int connectionsMade() {
    return accepted.get();
  }

  /** How many requests were over {@link #perSecond}. */
  public int rateLimited() {
    return rateLimited.get();
  }

  /** As when Perplexity's retention has run out. */
  public void forgetRuns() {
    runs.clear();
  }

  private Void accept() throws IOException {
    while (true) {
      var socket = server.accept();
      accepted.incrementAndGet();
      var thread = Thread.ofPlatform().daemon().unstarted(new FutureTask<>(() -> serve(socket)));
      connections.put(socket, thread);
      thread.start();
    }
  }

  private Void serve(Socket socket) throws Exception {
    try (socket) {
      socket.setTcpNoDelay(true);
      var in = new BufferedInputStream(socket.getInputStream());
      for (var exchange = Exchange.read(socket, in);
          exchange != null;
          exchange = Exchange.read(socket, in)) {
        requests.add(exchange);
        try {
          fault(exchange).handle(exchange);
        } catch (Rules.Broken broken) {
          exchange.error(400, "invalid_request", "validation failed: " + broken.getMessage());
        }
      }
      return null;
    } finally {
      connections.remove(socket);
    }
  }

  private synchronized Fault fault(Exchange exchange) {
    var found =
        faults.stream().filter(fault -> exchange.toString().startsWith(fault.getKey())).findFirst();
    found.ifPresent(faults::remove);
    return found.map(Map.Entry::getValue).orElse(this::route);
  }

  /** Answers as usual, for a fault that goes on to do more. */
  public void route(Exchange exchange) throws Exception {
    var run =
        Pattern.compile(
                "(GET|POST) /v1/agent/([^/?]+)(/cancel|\\?stream=true&starting_after=(\\d+))?")
            .matcher(exchange.toString());
    if (!("Bearer " + KEY).equals(exchange.headers.get("Authorization"))) {
      exchange.error(401, "invalid_api_key", "Invalid API key provided.");
    } else if (exchange.target.contains("chat/completions") || exchange.target.contains("sonar")) {
      exchange.error(403, "chat_completions_not_available", "Sonar is now the Agent API.");
    } else if (exchange.body.length > 72 << 20) {
      exchange.error(413, "payload_too_large", "The request body is too large.");
    } else if (exchange.method.equals("POST")
        && !("application/json".equals(exchange.headers.get("Content-Type"))
            && exchange.json().isObject())) {
      exchange.error(400, "invalid_request", "invalid request");
    } else if (exchange.target.startsWith("/v1/agent") && !admit()) {
      rateLimited.incrementAndGet();
      exchange.error(
          429, "request_rate_limit_exceeded", "Request rate limit exceeded.", "Retry-After: 1");
    } else if (exchange.toString().equals("POST /v1/agent")) {
      create(exchange);
    } else if (run.matches() && run.group(1).equals("POST") == "/cancel".equals(run.group(3))) {
      visit(exchange, runs.get(run.group(2)), run.group(4));
    } else if (exchange.toString().equals("POST /search")) {
      search(exchange);
    } else if (exchange.toString().equals("POST /v1/context")) {
      exchange.reply(pages.read(exchange.json()));
    } else if (exchange.toString().equals("GET /v1/models")) {
      exchange.reply(
          Json.object(
              "object",
              "list",
              "data",
              MODELS.stream()
                  .map(id ->
                      Json.object(
                          "id",
                          id,
                          "object",
                          "model",
                          "pricing",
                          Json.object("input", 0.25, "output", 2.5)))
                  .toList()));
    } else {
      exchange.error(404, "not_found", "resource not found");
    }
  }

  private synchronized boolean admit() {
    long now = ticker.nanos();
    admitted.removeIf(time -> now - time >= 1_000_000_000);
    return perSecond == 0 || (admitted.size() < perSecond && admitted.add(now));
  }

  private void create(Exchange exchange) throws Exception {
    var body = exchange.json();
    Rules.agent(body);
    var previous = runs.get(body.get("previous_response_id").text());
    if (body.get("previous_response_id").isPresent()
        && (previous == null || !"completed".equals(previous.snapshot().get("status")))) {
      exchange.error(400, "invalid_request", "invalid request");
      return;
    }
    var run =
        new PlayedRun(
            body, Objects.requireNonNullElseGet(scripts.poll(), () -> otherwise.apply(body)));
    runs.put(run.id, run);
    if (body.get("stream").isTrue()) {
      run.stream(exchange, -1);
    } else if (body.get("background").isTrue()) {
      exchange.reply(run.running("queued", List.of()));
    } else {
      run.awaitEnd();
      exchange.reply(run.snapshot());
    }
  }

  private void visit(Exchange exchange, PlayedRun run, String cursor) throws Exception {
    if (exchange.method.equals("POST")) {
      if (run == null || !run.isGoing()) {
        exchange.error(
            400, "invalid_request", "the run is already terminal and cannot be cancelled");
      } else {
        run.cancel();
        cancelled.add(run.id);
        exchange.reply(Json.object("response_id", run.id, "status", "cancelling"));
      }
    } else if (run == null || Boolean.FALSE.equals(run.request.get("store").value())) {
      exchange.error(404, "not_found", "resource not found");
    } else if (cursor == null) {
      exchange.reply(run.snapshot());
    } else if (run.script.cursorExpired
        || !run.request.get("background").isTrue()
        || !run.request.get("stream").isTrue()) {
      exchange.error(400, "invalid_request", "invalid request");
    } else {
      run.stream(exchange, Long.parseLong(cursor));
    }
  }

  private void search(Exchange exchange) throws Exception {
    Rules.search(exchange.json());
    Thread.sleep(searchDelay);
    var results = new ArrayList<Object>();
    for (int i = 1; i <= exchange.json().get("max_results").number(10); i++) {
      // About a third of real results have no date.
      results.add(
          Json.object(
              "title",
              "Result " + i,
              "url",
              "https://www.example.org:8443/" + i,
              "snippet",
              "About <" + exchange.json().get("query").text() + "> & more",
              "date",
              i % 3 == 0 ? null : "2026-01-31",
              "last_updated",
              i % 2 == 0 ? null : "2026-10-01"));
    }
    exchange.reply(Json.object("id", UUID.randomUUID().toString(), "results", results));
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (var connection : connections.entrySet()) {
      connection.getKey().close();
      connection.getValue().interrupt();
    }
  }
}
