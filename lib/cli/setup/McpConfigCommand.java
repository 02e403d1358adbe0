package lib.cli.setup;

import java.util.Set;
import lib.cli.Context;
import lib.host.Host;
import lib.mcpconfig.ConfigFile;
import lib.mcpconfig.McpClient;
import lib.mcpconfig.ServerAccess;
import lib.mcpconfig.ServerAccess.ByCommand;
import lib.mcpconfig.ServerAccess.ByUrl;
import lib.render.Messages;
import picocli.CommandLine.Command;

/** {@code mcp config}. */
@Command(
    description = "Print the entry for an MCP client's config.",
    footer = {"  pplx mcp config zed", "  pplx mcp config codex --url http://127.0.0.1:8080/mcp"})
public final class McpConfigCommand extends EntryCommand {
  @Override
  protected void run(Context context) {
    Host host = context.host();
    McpClient client = client();
    ServerAccess server = server(context);
    host.out().print(ConfigFile.example(client, name, server));
    Messages.aside(host, "This belongs in " + file(host));
    switch (server) {
      case ByCommand command -> noteLeftOut(host, command, Set.of());
      case ByUrl address -> noteToken(host, address);
    }
  }
}
