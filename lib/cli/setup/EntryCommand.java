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
import lib.host.Address;
import lib.host.ApiKey;
import lib.host.Host;
import lib.install.Jvm;
import lib.install.Launcher;
import lib.install.Launchers;
import lib.mcpconfig.McpClient;
import lib.mcpconfig.ServerAccess;
import lib.mcpconfig.ServerAccess.ByCommand;
import lib.mcpconfig.ServerAccess.ByUrl;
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
          "claude-desktop, claude-code, cursor, vscode, copilot, zed, codex, opencode, opencode-2,"
              + " gemini or mcporter; then any flags for the server, such as --backend api.")
  List<String> words = new ArrayList<>();

  /** Picocli would part a server's flag from its value, so both are read in {@link #inspect}. */
  @Unmatched List<String> unknown = new ArrayList<>();

  @Option(
      names = "--with-key",
      description = "Write out the API key and a proxy's password, or with --url the token.")
  boolean withKey;

  @Option(
      names = "--file",
      paramLabel = "PATH",
      description = "The config file, such as a project's. Default: the client's file for you.")
  @Nullable String file;

  @Option(names = "--name", paramLabel = "NAME", description = "The entry's name. Default: pplx.")
  String name = Setup.NAME;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "An entry for a running mcp --http, whose token the client takes from PPLX_MCP_TOKEN.")
  @Nullable String url;

  @Option(
      names = "--jbang",
      paramLabel = "ALIAS",
      description =
          "An entry that a team can commit: it runs jbang ALIAS mcp, and holds no local path or"
              + " value.")
  @Nullable String alias;

  private final List<String> serverFlags = new ArrayList<>();
  private @Nullable McpClient client;

  @Override
  protected void inspect(List<String> arguments) {
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (word.matches("--(file|name|url|jbang)") && rest.hasNext()) {
        rest.next();
      } else if (client == null && McpClient.named(word).isPresent()) {
        client = McpClient.named(word).orElseThrow();
      } else if (!word.matches("--|--(with-key|json-errors|file|name|url|jbang)(=.*)?")) {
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
    try {
      return serverCommand(context).parseArgs(serverFlags.toArray(new String[0]));
    } catch (CommandLine.ParameterException e) {
      throw Failure.usage(
              "The server would refuse these flags. "
                  + Text.brief(String.valueOf(e.getMessage()), 200),
              "See pplx mcp --help")
          .causedBy(e);
    }
  }

  static CommandLine serverCommand(Context context) {
    List<CommandTree> path = context.path();
    return path.get(path.size() - 2).build();
  }

  ServerAccess server(Context context) {
    Host host = context.host();
    if (!name.matches("\\w[\\w-]{0,63}")) {
      throw Failure.usage(
          "Not every client takes \"" + Text.brief(name, 80) + "\" as a name.",
          "Use up to 64 letters, digits, - and _.");
    }
    if (url != null) {
      if (alias != null || !serverFlags.isEmpty()) {
        throw Failure.usage(
            "An entry with --url starts no server, so it cannot take "
                + (alias != null ? "--jbang" : Text.brief(serverFlags.getFirst(), 60))
                + ".",
            "Give the server's flags to pplx mcp --http.");
      }
      return ByUrl.of(host, url, withKey);
    }
    CommandLine.ParseResult flags = flags(context);
    if (flags.hasMatchedOption("--http")) {
      throw Failure.usage(
          "A client cannot start an HTTP server.",
          "Run pplx mcp --http yourself, and give its address here with --url.");
    }
    for (String option : List.of("--backend", "--fallback")) {
      String backend = flags.matchedOptionValue(option, "");
      if (!backend.isEmpty()) {
        var _ = context.client(Run.Origin.MCP, ApiOptions.DEFAULT).backends().checked(backend);
      }
    }
    if (alias != null && withKey) {
      throw Failure.usage(
          "An entry with --jbang is made to be committed, so it cannot hold the key.",
          "Leave out --with-key. Each person can run: pplx login --api");
    }
    return alias != null
        ? ByCommand.throughJbang(alias, serverFlags)
        : ByCommand.onThisMachine(host, localCommand(context), withKey);
  }

  private List<String> localCommand(Context context) {
    Host host = context.host();
    Optional<Launcher> launcher = Launchers.find(host, Setup.MAIN_CLASS, Setup.NAME);
    List<String> command = new ArrayList<>();
    if (launcher.isPresent()) {
      command.addAll(launcher.get().command("mcp"));
    } else {
      Messages.note(
          host,
          Failure.setup(
              "No launcher is installed, so this entry runs from JBang's cache and ends with it.",
              "For one that lasts and starts faster, run \"pplx install\" and this again."));
      command.addAll(
          context.path().size() > 2
              ? Jvm.command(Jvm.classPath(), Setup.MAIN_CLASS, "mcp")
              : Jvm.command(Jvm.classPath(), "app.mcp"));
    }
    command.addAll(serverFlags);
    return command;
  }

  /** Says which secrets the server will lack under this client. */
  void noteLeftOut(Host host, ByCommand server, Set<String> passed) {
    boolean hasStoredKey = !ApiKey.stored(host).isEmpty();
    for (String secret : server.secrets()) {
      boolean isKey = secret.equals(ApiKey.VARIABLE);
      if (!client().takesReferences()
          && host.env(secret) != null
          && !passed.contains(secret)
          && !(isKey && hasStoredKey)) {
        Messages.note(
            host,
            Failure.setup(
                client() + " cannot pass on a variable, so the server may lack " + secret + ".",
                isKey
                    ? "To store the key, run \"pplx login --api\"."
                    : "Use --with-key to write that into the entry."));
      }
    }
  }

  /** Says what the client needs to reach an HTTP server, and when its token is open to others. */
  void noteToken(Host host, ByUrl server) {
    if (!server.holdsSecret()) {
      Messages.note(
          host,
          "Set " + ByUrl.TOKEN_VARIABLE + " to the server's token where " + client() + " starts.");
    }
    if (server.url().getScheme().equals("http") && !Address.isLoopback(server.url().getHost())) {
      Messages.note(host, "Over plain http, anyone on the way can read the token and the answers.");
    }
  }
}
