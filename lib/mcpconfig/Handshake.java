package lib.mcpconfig;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Host;
import lib.host.Subprocess;
import lib.host.Terminal;
import lib.host.Threads;
import lib.mcpconfig.ServerAccess.ByCommand;
import lib.mcpconfig.ServerAccess.ByUrl;

/** Reaches a server as a client would, and sees that it lists its tools. */
public final class Handshake {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  /** JBang may first have to fetch a JDK and the libraries. */
  private static final Duration JBANG_LIMIT = Duration.ofMinutes(10);

  private static final Duration TO_LEAVE = Duration.ofSeconds(5);

  private Handshake() {}

  /**
   * The host as the server will see it: the root folder, a bare PATH, and the entry's variables. A
   * team's entry instead relies on the client's own PATH and its project's folder.
   */
  public static Host surroundings(Host host, ByCommand server, ConfigEntry entry) {
    Map<String, String> environment = new HashMap<>();
    if (Host.isWindows() || server.shared()) {
      String ours = "(?i)(PERPLEXITY|PPLX)_.*" + (server.shared() ? "" : "|.*_PROXY");
      environment.putAll(host.environment());
      environment.keySet().removeIf(name -> name.matches(ours));
    } else {
      environment.put("HOME", host.userHome().toString());
      environment.put("PATH", "/usr/bin:/bin");
    }
    environment.putAll(entry.environment(host));
    Path folder =
        server.shared() ? host.directory() : Objects.requireNonNull(host.directory().getRoot());
    return new Host(environment, host.in(), host.out(), host.err(), Terminal.NONE, folder);
  }

  /** Returns the names of the tools, or fails with what the server said. */
  public static List<String> prove(Host surroundings, ByCommand server) {
    List<String> command = new ArrayList<>(server.command());
    String hint = "Check the server's flags, or install again.";
    if (server.shared()) {
      command.set(0, jbang(surroundings).toString());
      hint =
          "Run \""
              + String.join(" ", server.command().subList(0, 2))
              + " version\" once, since JBang may want to be told that it can trust the catalog.";
    }
    ProcessBuilder builder = Subprocess.builder(surroundings, command);
    builder.environment().putAll(surroundings.environment());
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw failed(String.valueOf(e.getMessage()), hint).causedBy(e);
    }
    Future<String> said = Threads.start(() -> process.errorReader().readAllAsString());
    try {
      List<String> tools =
          within(
              server.shared() ? JBANG_LIMIT : LIMIT,
              () -> {
                try (OutputStream requests = process.getOutputStream()) {
                  return new Session(requests, process.getInputStream()).open();
                }
              });
      var _ = Threads.endsWithin(process.onExit(), TO_LEAVE);
      return tools;
    } catch (IOException e) {
      String words = Threads.endsWithin(said, TO_LEAVE) ? Threads.await(said).strip() : "";
      // The end, since JBang reports its progress before its error.
      String last = Text.brief(words.substring(Math.max(0, words.length() - 400)), 400);
      throw failed(e.getMessage() + (last.isEmpty() ? "" : ". It said: " + last), hint).causedBy(e);
    } finally {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroyForcibly();
    }
  }

  /** Returns the names of the tools of a server that is running. */
  public static List<String> prove(ByUrl server) {
    HttpMessages messages = new HttpMessages(server);
    try {
      return within(
          LIMIT,
          () -> {
            try (messages) {
              return new Session(messages).open();
            }
          });
    } catch (IOException e) {
      throw failed(
              String.valueOf(e.getMessage()),
              "Check the address and "
                  + ByUrl.TOKEN_VARIABLE
                  + ". For a server that cannot be reached from here, mcp config prints the entry.")
          .causedBy(e);
    }
  }

  private static Path jbang(Host host) {
    return Subprocess.find(host, "jbang")
        .orElseThrow(() ->
            failed(
                "jbang is not on the PATH",
                "Put it there; the entry needs that on every machine."));
  }

  private static List<String> within(Duration limit, Callable<List<String>> session)
      throws IOException {
    Future<List<String>> tools = Threads.start(session);
    if (!Threads.endsWithin(tools, limit)) {
      throw new IOException("it was silent for " + limit.toSeconds() + " s");
    }
    if (tools.state() == Future.State.FAILED && tools.exceptionNow() instanceof IOException e) {
      throw e;
    }
    if (Threads.await(tools).isEmpty()) {
      throw new IOException("it has no tools");
    }
    return tools.resultNow();
  }

  private static Failure failed(String why, String hint) {
    return Failure.setup("The server failed its handshake, so nothing was written: " + why, hint);
  }
}
