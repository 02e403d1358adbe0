package lib.cli.setup;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import lib.api.ApiOptions;
import lib.cli.Context;
import lib.client.Client;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Run;
import lib.host.ApiKey;
import lib.host.Host;
import lib.mcpconfig.ConfigFile;
import lib.mcpconfig.Entry;
import lib.mcpconfig.Handshake;
import lib.mcpconfig.McpClient;
import lib.mcpconfig.Server;
import lib.render.Messages;
import lib.store.Setting;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code mcp add}. */
@Command(description = "Add the entry to an MCP client's config, and prove that it starts.")
public final class McpAddCommand extends EntryCommand {
  @Override
  protected void run(Context context) {
    Host host = context.host();
    McpClient client = client();
    Server server = server(context);
    Path path = file(host);
    try {
      Entry entry = ConfigFile.read(client, server, path).entry();
      Host surroundings = Handshake.surroundings(host, entry);
      List<String> tools = Handshake.prove(surroundings, server.command());
      // Read again, because a running client may have saved the file meanwhile.
      ConfigFile config = ConfigFile.read(client, server, path);
      Optional<Path> backup = config.write();
      context.print(config.changes() ? "Added pplx to " + path : path + " has this entry already.");
      backup.ifPresent(copy -> context.print("The old file is kept as " + copy));
      context.print("Handshake proved; the tools are " + String.join(", ", tools) + ".");
      context.print("Restart " + client + " to use them.");
      if (List.of(McpClient.CLAUDE_DESKTOP, McpClient.CLAUDE_CODE).contains(client)
          && !config.isStrictJson()) {
        Messages.note(
            host, "The file has comments or trailing commas, which " + client + " may refuse.");
      }
      noteLeftOut(host, server, surroundings.environment().keySet());
      noteIfNoBackend(context, surroundings, entry);
    } catch (ConfigFile.Untouchable e) {
      host.out().print(ConfigFile.example(client, server));
      throw Failure.setup(
          String.valueOf(e.getMessage()), "Put the entry printed here into it yourself.");
    }
  }

  private void noteIfNoBackend(Context context, Host surroundings, Entry entry) {
    Client served =
        Client.open(surroundings, Run.Origin.MCP, context.subscriptions(), ApiOptions.DEFAULT);
    CommandLine.ParseResult flags = flags(context);
    String first = flags.matchedOptionValue("--backend", null);
    String second = flags.matchedOptionValue("--fallback", served.settings().get(Setting.FALLBACK));
    String why = whyNot(served, surroundings, first);
    if (why == null || (second != null && whyNot(served, surroundings, second) == null)) {
      return;
    }
    String key =
        entry.promptsForKey()
            ? "give " + client() + " your key when it asks."
            : client().takesReferences()
                ? "set PERPLEXITY_API_KEY where " + client() + " starts, or add again --with-key."
                : "set PERPLEXITY_API_KEY and add again --with-key.";
    Messages.note(
        context.host(),
        "No backend could answer under this entry yet. "
            + why
            + " For your subscription, run \"pplx login\"; for the API, "
            + key);
  }

  private static @Nullable String whyNot(Client served, Host surroundings, @Nullable String name) {
    try {
      Backend backend = served.backends().choose(name);
      if (backend.isPaid()) {
        var _ = ApiKey.require(surroundings);
      }
      return backend.isSetUp() ? null : "The " + backend.name() + " backend is not set up.";
    } catch (Failure failure) {
      return failure.getMessage();
    }
  }
}
