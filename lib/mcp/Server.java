package lib.mcp;

import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import lib.client.Client;
import lib.core.Backend;
import lib.core.WebSearch;
import lib.host.Host;
import lib.host.Shutdown;
import lib.host.Terminal;
import lib.host.Threads;

/** One MCP server, on standard input and output or on HTTP. */
public final class Server {
  static final String NAME = "pplx";

  /** Lets calls that are all but done reply, as when the requests came from a finished pipe. */
  private static final Duration LAST_REPLIES = Duration.ofMillis(500);

  /** Leaves a second of the three that clients allow, for closing a browser. */
  private static final Duration CLEAN_UP = Duration.ofSeconds(2);

  private final Host host;
  private final Client client;
  private final Options options;
  private final Log log;
  private final Works works;
  private final Dispatcher dispatcher;

  /** Refuses a backend's name that is wrong, and touches no backend. */
  public Server(Host host, Client client, WebSearch search, Options options, Log log) {
    this.host = host;
    this.client = client;
    this.options = options;
    this.log = log;
    for (String name : Arrays.asList(options.route().backend(), options.route().fallback())) {
      if (name != null) {
        client.backends().checked(name);
      }
    }
    works = new Works(client, host.home());
    List<ToolSpec> tools =
        Tools.all(
            new AnswerTools(new Routing(host, client, options), works),
            new RankedSearch(client, search),
            new Listings(client, options));
    dispatcher = new Dispatcher(new Toolbox(host, client.settings(), tools, log), options.limit());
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
      // Not before, or on a small machine the handshake would wait for the processor.
      new StdioTransport(host, dispatcher)
          .serve(() -> Thread.ofPlatform().daemon().name("mcp-prepare").start(this::prepare));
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
    long deadline = System.nanoTime() + CLEAN_UP.toNanos();
    dispatcher.end(host.ticker().in(grace), host.ticker().in(CLEAN_UP));
    works.leaveAll(deadline);
  }

  private void prepare() {
    Set<Backend> inUse = new LinkedHashSet<>();
    Routing.ready(client, options.route().backend()).ifPresent(inUse::add);
    Routing.fallback(client, options)
        .flatMap(name -> Routing.ready(client, name))
        .ifPresent(inUse::add);
    for (Backend backend : inUse) {
      // Not the others, which would open a browser or an app that may never be asked anything.
      if (backend.name().equals(Backend.API) && backend.isSetUp()) {
        backend.warmUp();
        client.warmUp();
      }
    }
    for (Backend backend : inUse) {

      backend.unattendedWarning().ifPresent(log::warn);
    }
  }
}
