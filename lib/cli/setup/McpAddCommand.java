package lib.cli.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lib.api.ApiOptions;
import lib.cli.Context;
import lib.client.Client;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Run;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Host;
import lib.mcpconfig.ConfigEntry;
import lib.mcpconfig.ConfigFile;
import lib.mcpconfig.Handshake;
import lib.mcpconfig.McpClient;
import lib.mcpconfig.ServerAccess;
import lib.mcpconfig.ServerAccess.ByCommand;
import lib.mcpconfig.ServerAccess.ByUrl;
import lib.render.Messages;
import lib.store.Setting;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;

/** {@code mcp add}. */
@Command(
    description = "Add the entry to an MCP client's config, and prove that it starts.",
    footer = {
      "  pplx mcp add claude-code --backend web --fallback api",
      "  pplx mcp add claude-code --jbang pplx@OWNER/REPO/catalog --file .mcp.json"
    })
public final class McpAddCommand extends EntryCommand {
  @Override
  protected void run(Context context) {
    Host host = context.host();
    McpClient client = client();
    ServerAccess server = server(context);
    Path path = file(host);
    try {
      ConfigEntry entry = ConfigFile.read(client, name, server, path).entry();
      List<String> tools =
          switch (server) {
            case ByCommand command ->
                Handshake.prove(Handshake.surroundings(host, command, entry), command);
            case ByUrl address -> Handshake.prove(address);
          };
      // Read again, because a running client may have saved the file meanwhile.
      ConfigFile config = ConfigFile.read(client, name, server, path);
      Optional<Path> backup = config.write(host.home());
      context.print(
          config.changes() ? "Added " + name + " to " + path : path + " has this entry already.");
      backup.ifPresent(copy -> context.print("The old file is kept as " + copy));
      context.print("Handshake proved; the tools are " + String.join(", ", tools) + ".");
      context.print("Restart " + client + " to use them.");
      if (List.of(McpClient.CLAUDE_DESKTOP, McpClient.CLAUDE_CODE).contains(client)
          && !config.isStrictJson()) {
        Messages.note(
            host, "The file has comments or trailing commas, which " + client + " may refuse.");
      }
      noteDropped(context, config.entry());
      switch (server) {
        case ByCommand command -> {
          Host surroundings = Handshake.surroundings(host, command, entry);
          noteLeftOut(host, command, surroundings.environment().keySet());
          noteIfNoBackend(context, surroundings);
        }
        case ByUrl address -> noteToken(host, address);
      }
    } catch (ConfigFile.Untouchable e) {
      host.out().print(ConfigFile.example(client, name, server));
      throw Failure.setup(
              String.valueOf(e.getMessage()), "Put the entry printed here into it yourself.")
          .causedBy(e);
    }
  }

  /** Names the server's flags and the settings that the old entry had and the new one lacks. */
  private void noteDropped(Context context, ConfigEntry entry) {
    CommandLine server = serverCommand(context);
    CommandLine.ParseResult given = flags(context);
    List<String> dropped = new ArrayList<>();
    List<String> old = entry.oldFlags();
    for (int i = 0; i < old.size(); i++) {
      String word = old.get(i);
      OptionSpec option = server.getCommandSpec().optionsMap().get(word.split("=", -1)[0]);
      if (option != null && !given.hasMatchedOption(option.longestName())) {
        boolean hasValueApart =
            option.arity().min() > 0 && !word.contains("=") && i + 1 < old.size();
        dropped.add(Text.brief(hasValueApart ? word + " " + old.get(i + 1) : word, 200));
      }
    }
    dropped.addAll(entry.dropped());
    if (!dropped.isEmpty()) {
      Messages.note(
          context.host(),
          "The old entry had, and the new one lacks: " + String.join(", ", dropped) + ".");
    }
  }

  private void noteIfNoBackend(Context context, Host surroundings) {
    Client served =
        Client.open(surroundings, Run.Origin.MCP, context.subscriptions(), ApiOptions.DEFAULT);
    CommandLine.ParseResult flags = flags(context);
    String first = flags.matchedOptionValue("--backend", null);
    String second = flags.matchedOptionValue("--fallback", served.settings().get(Setting.FALLBACK));
    String why = whyNot(served, surroundings, first);
    if (why == null || (second != null && whyNot(served, surroundings, second) == null)) {
      return;
    }
    Messages.note(
        context.host(),
        Failure.setup(
            "No backend could answer under this entry yet. " + why,
            "For your subscription, run \"pplx login\". For the API, run \"pplx login --api\"."));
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
