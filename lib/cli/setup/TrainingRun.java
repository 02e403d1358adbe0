package lib.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import lib.cli.Cli;
import lib.cli.Context;
import lib.core.Failure;
import lib.host.Host;
import lib.host.Json;
import lib.host.Terminal;
import lib.host.Threads;
import lib.install.Training;
import lib.mcpconfig.Session;
import org.jspecify.annotations.Nullable;

/**
 * The run that {@link Training} records. It calls, once each, the commands that must start fast. If
 * one of them fails, so does the run, or that command would be missing from the cache unnoticed.
 */
final class TrainingRun {
  private static final String QUESTION = "what is MCP?";

  private final Context context;
  private final Map<String, String> environment;

  TrainingRun(Context context) {
    this.context = context;
    environment = new HashMap<>(context.host().environment());
  }

  void run(String secureAddress) {
    Terminal real = context.host().terminal();
    var _ = List.of(real.isAttached(Terminal.Stream.IN), real.isPipedOut());
    piped(0, "--help");
    piped(0, "version");
    piped(2, "--no-such-option");
    if (!has("search")) {
      // The script that has only the subscription, which a training run must not ask.
      piped(0, "history");
      return;
    }
    piped(0, "search", QUESTION, "--max-results", "3");
    piped(0, "ask", QUESTION);
    // Chooses the default backend, and asks it nothing.
    piped(0, "--dry-run", QUESTION);
    if (has("config")) {
      // On a Mac with the app installed, the default would be to drive it.
      piped(0, "config", "set", "backend", "api");
    }
    piped(0, QUESTION);
    piped(0, "--json", "-c", "-");
    expect(0, host(input(), OutputStream.nullOutputStream(), _ -> true), QUESTION);
    if (has("history")) {
      piped(0, "history");
      piped(0, "history", "search", "MCP");
    }
    if (has("mcp")) {
      serve(TrainingRun::classic);
      serve(TrainingRun::modern);
    }
    environment.put("PERPLEXITY_BASE_URL", secureAddress);
    // This loads the JDK's own trust store, as a real request does, and so refuses our certificate.
    piped(3, "search", QUESTION);
    environment.put("SSL_CERT_FILE", Training.CERTIFICATE);
    piped(0, "search", QUESTION);
    piped(0, QUESTION);
  }

  private interface Talk {
    void with(Session session) throws IOException;
  }

  private static void classic(Session session) throws IOException {
    session.open();
    callTools(session, null);
  }

  private static void modern(Session session) throws IOException {
    Object meta =
        Json.object(
            "io.modelcontextprotocol/protocolVersion", "2026-07-28",
            "io.modelcontextprotocol/clientInfo", Json.object("name", "pplx", "version", "1"),
            "io.modelcontextprotocol/clientCapabilities", Map.of());
    session.call("server/discover", Json.object("_meta", meta));
    session.call("tools/list", Json.object("_meta", meta));
    callTools(session, meta);
  }

  private static void callTools(Session session, @Nullable Object meta) throws IOException {
    for (String tool : List.of("search", "perplexity_search")) {
      Json result =
          session.call(
              "tools/call",
              Json.object("name", tool, "arguments", Map.of("query", QUESTION), "_meta", meta));
      if (result.get("isError").isTrue()) {
        throw new IOException(Json.write(result));
      }
    }
  }

  private void serve(Talk talk) {
    try {
      Pipe requests = Pipe.open();
      Pipe replies = Pipe.open();
      Future<Boolean> server =
          Threads.start(() -> {
            try (OutputStream out = Channels.newOutputStream(replies.sink())) {
              expect(
                  0, host(Channels.newInputStream(requests.source()), out, Terminal.NONE), "mcp");
              return true;
            }
          });
      try (OutputStream out = Channels.newOutputStream(requests.sink())) {
        talk.with(new Session(out, Channels.newInputStream(replies.source())));
      }
      Threads.await(server);
    } catch (IOException e) {
      throw Failure.failed("The MCP server failed in training: " + e.getMessage(), "").causedBy(e);
    }
  }

  private boolean has(String command) {
    return context.program().menu().items().stream().anyMatch(item -> item.name().equals(command));
  }

  private void piped(int exitCode, String... arguments) {
    expect(exitCode, host(input(), OutputStream.nullOutputStream(), Terminal.NONE), arguments);
  }

  private void expect(int exitCode, Host host, String... arguments) {
    int got = Cli.run(context.program(), host, List.of(arguments));
    if (got != exitCode) {
      throw Failure.failed("\"" + String.join(" ", arguments) + "\" gave exit code " + got, "");
    }
  }

  private static InputStream input() {
    return new ByteArrayInputStream(QUESTION.getBytes(UTF_8));
  }

  private Host host(InputStream in, OutputStream out, Terminal terminal) {
    return new Host(
        Map.copyOf(environment),
        in,
        new PrintStream(out, false, UTF_8),
        new PrintStream(OutputStream.nullOutputStream(), true, UTF_8),
        terminal,
        context.host().directory());
  }
}
