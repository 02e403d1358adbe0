package lib.mcp;

import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import lib.client.Client;
import lib.core.Backend;
import lib.core.Deadline;
import lib.host.Host;
import lib.host.Shutdown;
import lib.host.Terminal;
import lib.host.Threads;

/** One MCP server, on standard input and output or on HTTP. */
public final class ToolServer {
  static final String NAME = "pplx";

  /** Lets calls that are all but done reply, as when the requests came from a finished pipe. */
  private static final Duration LAST_REPLIES = Duration.ofMillis(500);

  /** Leaves a second of the three that clients allow, for closing a browser. */
  private static final Duration CLEAN_UP = Duration.ofSeconds(2);

  private final Host host;
  private final Client client;
  private final ServerOptions options;
  private final ServerLog log;
  private final Dispatcher dispatcher;

  /** Refuses an unknown backend or tool, and touches no backend. */
  public ToolServer(Host host, Client client, ServerOptions options, ServerLog log) {
    this.host = host;
    this.client = client;
    this.options = options;
    this.log = log;
    for (String name : Arrays.asList(options.route().backend(), options.route().fallback())) {
      if (name != null) {
        client.backends().checked(name);
      }
    }
    dispatcher =
        new Dispatcher(ToolSet.of(host, client, options, log), host.ticker(), options.limit());
  }

  /** The SDK's log would quote questions, and looking for a logger would open every jar. */
  public static void silenceSdk() {
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }

  /** Serves until the input ends. Quick searches are then cancelled, and research is left going. */
  public void serve() {
    silenceSdk();
    try (var _ = Shutdown.onExit(() -> end(Duration.ZERO))) {
      if (host.terminal().isAttached(Terminal.Stream.IN)) {
        log.warn("This is an MCP server, for a client to start. Ctrl-D ends it.");
      }
      // Warming up any earlier would slow the handshake on a small machine.
      new StdioTransport(host, dispatcher).serve(() -> Threads.inBackground(this::prepare));
      end(LAST_REPLIES);
    }
  }

  /** Serves until the process is told to end, and then treats open calls as {@link #serve} does. */
  public void serveHttp(ListenAddress address) {
    silenceSdk();
    HttpTransport http = new HttpTransport(host, address, options.limit(), dispatcher, log);
    CompletableFuture<Void> ended = new CompletableFuture<>();
    try (var _ =
        Shutdown.onExit(() -> {
          http.stop(() -> end(Duration.ZERO));
          ended.complete(null);
        })) {
      http.start();
      prepare();
      Threads.await(ended);
    }
  }

  private void end(Duration grace) {
    Deadline deadline = host.ticker().in(CLEAN_UP);
    dispatcher.end(host.ticker().in(grace), deadline);
    client.detachAll();
    client.awaitAll(deadline);
  }

  private void prepare() {
    Set<Backend> inUse = new LinkedHashSet<>();
    client.backends().ready(options.route().backend()).ifPresent(inUse::add);
    Routing.fallback(client, options).ifPresent(inUse::add);
    for (Backend backend : inUse) {
      // Warming up a subscription would open a browser or an app that may never be needed.
      if (backend.isPaid() && backend.isSetUp()) {
        backend.warmUp();
        client.warmUp();
      }
    }
    for (Backend backend : inUse) {
      backend.unattendedWarning().ifPresent(log::warn);
    }
  }
}
