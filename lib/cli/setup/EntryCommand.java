package lib.cli.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.api.ApiOptions;
import lib.cli.Action;
import lib.cli.CommandTree;
import lib.cli.Context;
import lib.core.Failure;
import lib.core.Run;
import lib.core.Text;
import lib.host.Host;
import lib.install.Jvm;
import lib.install.Launcher;
import lib.install.Launchers;
import lib.mcpconfig.McpClient;
import lib.mcpconfig.Server;
import lib.render.Messages;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Unmatched;

/** What {@code mcp config} and {@code mcp add} share: the client, and the server's command line. */
abstract class EntryCommand extends Action {
  @Parameters(
      paramLabel = "CLIENT [SERVER FLAGS]",
      hideParamSyntax = true,
      description =
          "claude-desktop, claude-code, cursor, vscode, codex, opencode, opencode-2, gemini or"
              + " mcporter; then any flags for the server, such as --backend api.")
  List<String> words = new ArrayList<>();

  /** Picocli would part a server's flag from its value, so both are read in {@link #inspect}. */
  @Unmatched List<String> unknown = new ArrayList<>();

  @Option(
      names = "--with-key",
      description = "Write out the value of PERPLEXITY_API_KEY, and a proxy's password.")
  boolean withKey;

  @Option(
      names = "--file",
      paramLabel = "PATH",
      description = "The config file, such as a project's. Default: the client's file for you.")
  @Nullable String file;

  private final List<String> serverFlags = new ArrayList<>();
  private @Nullable McpClient client;

  @Override
  protected void inspect(List<String> arguments) {
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (word.equals("--file") && rest.hasNext()) {
        rest.next();
      } else if (client == null && McpClient.named(word).isPresent()) {
        client = McpClient.named(word).orElseThrow();
      } else if (!word.matches("--|--(with-key|json-errors|file)(=.*)?")) {
        serverFlags.add(word);
      }
    }
  }

  McpClient client() {
    if (client == null) {
      throw Failure.usage(
          words.isEmpty()
              ? "Which client is it for?"
              : "Unknown client \"" + Text.brief(words.getFirst(), 60) + "\".",
          "Name one of: "
              + Stream.of(McpClient.values())
                  .map(Object::toString)
                  .collect(Collectors.joining(", "))
              + ".");
    }
    return client;
  }

  Path file(Host host) {
    return file == null ? client().file(host) : host.path(file);
  }

  /** The flags as the server's own command reads them. */
  CommandLine.ParseResult flags(Context context) {
    List<CommandTree> path = context.path();
    try {
      return path.get(path.size() - 2).build().parseArgs(serverFlags.toArray(new String[0]));
    } catch (CommandLine.ParameterException e) {
      throw Failure.usage(
          "The server would refuse these flags. " + Text.brief(String.valueOf(e.getMessage()), 200),
          "See pplx mcp --help");
    }
  }

  Server server(Context context) {
    Host host = context.host();
    CommandLine.ParseResult flags = flags(context);
    for (String option : List.of("--backend", "--fallback")) {
      String name = flags.matchedOptionValue(option, "");
      if (!name.isEmpty()) {
        var _ = context.client(Run.Origin.MCP, ApiOptions.DEFAULT).backends().checked(name);
      }
    }
    Optional<Launcher> launcher = Launchers.find(host, Setup.MAIN_CLASS, Setup.NAME);
    List<String> command = new ArrayList<>();
    if (launcher.isPresent()) {
      command.addAll(launcher.get().command("mcp"));
    } else {
      Messages.note(
          host,
          "No launcher is installed, so this entry runs from JBang's cache and ends with it. For"
              + " one that lasts and starts faster, run \"jbang pplx.java install\" and this"
              + " again.");
      command.addAll(
          context.path().size() > 2
              ? Jvm.command(Jvm.classPath(), Setup.MAIN_CLASS, "mcp")
              : Jvm.command(Jvm.classPath(), "app.mcp"));
    }
    command.addAll(serverFlags);
    return Server.of(host, command, withKey);
  }

  /** Says which secrets the server will lack under this client. */
  void noteLeftOut(Host host, Server server, Set<String> passed) {
    List<String> left =
        server.secrets().stream()
            .filter(name -> host.env(name) != null && !passed.contains(name))
            .toList();
    if (!client().takesReferences() && !left.isEmpty()) {
      Messages.note(
          host,
          client()
              + " cannot pass on a variable, so the server will lack "
              + String.join(" and ", left)
              + ". Use --with-key to write that into the entry.");
    }
  }
}
