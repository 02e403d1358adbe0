package lib.mcp;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import lib.core.Failure;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * Streamable HTTP for both eras, on the JDK's server. The SDK offers only servlets: none of them
 * serves both eras, and the classic ones ignore cancellation.
 */
final class HttpTransport {
  private static final String PATH = "/mcp";
  private static final int MAX_CONNECTIONS = 1024;
  private static final Duration TIME_TO_SEND = Duration.ofSeconds(30);
  private static final Duration TIME_TO_READ = Duration.ofSeconds(60);

  /** The second write to a closed connection fails, so a cancel is seen within twice this. */
  private static final Duration KEEP_ALIVE = Duration.ofMillis(250);

  private final Dispatcher dispatcher;
  private final ServerLog log;
  private final HttpGuard guard;
  private final HttpBodies bodies;
  private final HttpSessions sessions = new HttpSessions();
  private final HttpServer server;
  private final Map<String, Object> announcement;
  private volatile boolean stopping;

  /** Takes the port, and answers nothing until {@link #start}. */
  HttpTransport(
      Host host,
      ListenAddress address,
      Duration longestCall,
      Dispatcher dispatcher,
      ServerLog log) {
    this.dispatcher = dispatcher;
    this.log = log;
    bodies = new HttpBodies(dispatcher);
    BearerToken token = BearerToken.of(host);
    guard = new HttpGuard(address, token);
    setLimits(longestCall);
    try {
      server =
          HttpServer.create(new InetSocketAddress(address.host(), address.port()), MAX_CONNECTIONS);
    } catch (IOException e) {
      String where = address.host() + ":" + address.port();
      throw Failure.setup(
              "Cannot listen on " + where + ": " + e.getMessage() + ".",
              "Choose a free port, on an address of this machine.")
          .causedBy(e);
    }
    announcement =
        Json.with("url", "http://" + address.host() + ":" + server.getAddress().getPort() + PATH)
            .with("token_in", token.source());
  }

  private static void setLimits(Duration longestCall) {
    set("jdk.httpserver.maxConnections", MAX_CONNECTIONS);
    // Past this number it would close a connection that its client is about to use again.
    set("sun.net.httpserver.maxIdleConnections", MAX_CONNECTIONS);
    set("sun.net.httpserver.maxReqHeaderSize", 32 << 10);
    set("sun.net.httpserver.maxReqTime", TIME_TO_SEND.toSeconds());
    set("sun.net.httpserver.maxRspTime", longestCall.plus(TIME_TO_READ).toSeconds());
    // Unless its body is read, a client that is still sending gets a reset in place of its refusal.
    set("sun.net.httpserver.drainAmount", 4 * Dispatcher.MAX_MESSAGE_BYTES);
    set("sun.net.httpserver.nodelay", true);
  }

  /** The JDK's server is set up by properties alone. One that the user has set is left as it is. */
  private static void set(String property, Object value) {
    System.getProperties().putIfAbsent(property, value.toString());
  }

  void start() {
    server.setExecutor(Thread::startVirtualThread);
    server.createContext("/", this::serve);
    server.start();
    log.record(ServerLog.Severity.INFO, "server.listening", announcement);
    if (!server.getAddress().getAddress().isLoopbackAddress()) {
      log.warn("Other machines can reach this server, and HTTP hides nothing. Put TLS in front.");
    }
  }

  /** Refuses further requests, ends the open calls, and tells their clients before it closes. */
  void stop(Runnable endCalls) {
    stopping = true;
    endCalls.run();
    server.stop(1);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      HttpReply reply = new HttpReply(exchange);
      try {
        guard.check(exchange);
        route(exchange, reply);
      } catch (HttpRefusal refusal) {
        log.record(
            ServerLog.Severity.DEBUG,
            "http.refused",
            Json.with("status", refusal.status()).with("message", refusal.getMessage()));
        refuse(exchange, reply, refusal);
      }
    }
  }

  private void refuse(HttpExchange exchange, HttpReply reply, HttpRefusal refusal)
      throws IOException {
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(refusal.status(), -1);
    } else {
      reply.response(refusal.status(), dispatcher.encode(refusal.response()));
    }
  }

  private void route(HttpExchange exchange, HttpReply reply) throws HttpRefusal, IOException {
    String path = exchange.getRequestURI().getPath();
    if (!PATH.equals(path) && !(PATH + "/").equals(path)) {
      throw new HttpRefusal(404, "The server is at " + PATH + ".");
    }
    if (exchange.getRequestMethod().equals("POST")) {
      post(exchange, reply);
      return;
    }
    String session = exchange.getRequestMethod().equals("DELETE") ? session(exchange) : null;
    if (session == null) {
      exchange.getResponseHeaders().set("Allow", "POST");
      throw new HttpRefusal(405, "Send each message with POST.");
    }
    sessions.end(session);
    dispatcher.endSession(session);
    exchange.sendResponseHeaders(200, -1);
  }

  private void post(HttpExchange exchange, HttpReply reply) throws HttpRefusal, IOException {
    JsonRpc.JSONRPCMessage message = bodies.read(exchange);
    if (message instanceof JsonRpc.JSONRPCRequest request) {
      answer(request, exchange, reply);
      return;
    }
    String session = session(exchange);
    if (session != null && message instanceof JsonRpc.JSONRPCNotification notification) {
      dispatcher.hear(notification, session);
    }
    exchange.sendResponseHeaders(202, -1);
  }

  private void answer(JsonRpc.JSONRPCRequest request, HttpExchange exchange, HttpReply reply)
      throws HttpRefusal, IOException {
    boolean isModern = ProtocolHeaders.checkIsModern(exchange.getRequestHeaders(), request);
    String session = null;
    if (!isModern && request.method().equals("initialize")) {
      exchange.getResponseHeaders().set(HttpSessions.HEADER, sessions.begin());
    } else if (!isModern) {
      session = session(exchange);
    }
    refuseIfStopping(request);
    // The tool's thread only queues, so a client that reads slowly holds up nothing but its reply.
    BlockingQueue<Object> messages = new LinkedBlockingQueue<>();
    ToolCall call = dispatcher.dispatch(request, isModern, session, messages::add);
    try {
      while (!relay(messages, call, reply, isModern)) {
        if (call.isCancelled()) {
          refuseIfStopping(request);
          reply.noResponse();
          return;
        }
      }
    } catch (IOException clientLeft) {
      if (isModern) {
        call.cancel();
      } else {
        call.stopWaiting();
      }
      throw clientLeft;
    }
  }

  /** Passes on the call's next message or a keep-alive, and says whether that was the response. */
  private boolean relay(
      BlockingQueue<Object> messages, ToolCall call, HttpReply reply, boolean isModern)
      throws IOException {
    Object message;
    try {
      message = messages.poll(KEEP_ALIVE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
    if (message == null) {
      // A keep-alive fixes the status at 200, which is wrong for a request that is yet to be
      // refused.
      if (call.hasWaited()) {
        reply.keepAlive();
      }
      return false;
    }
    if (message instanceof JsonRpc.JSONRPCNotification) {
      reply.notification(dispatcher.encode(message));
      return false;
    }
    reply.response(isModern ? modernStatus(message) : 200, dispatcher.encode(message));
    return true;
  }

  /** A classic client would take a 404 for the end of its session, so it always gets 200. */
  private static int modernStatus(Object message) {
    if (!(message instanceof JsonRpc.JSONRPCResponse response) || response.error() == null) {
      return 200;
    }
    return switch (response.error().code()) {
      case ErrorCodes.METHOD_NOT_FOUND -> 404;
      case ErrorCodes.INTERNAL_ERROR -> 200;
      default -> 400;
    };
  }

  private void refuseIfStopping(JsonRpc.JSONRPCRequest request) throws HttpRefusal {
    if (stopping) {
      throw new HttpRefusal(
          503,
          Dispatcher.error(request.id(), ErrorCodes.INTERNAL_ERROR, "The server is stopping."));
    }
  }

  private @Nullable String session(HttpExchange exchange) throws HttpRefusal {
    return sessions.checked(exchange.getRequestHeaders().getFirst(HttpSessions.HEADER));
  }
}
