package lib.cli.setup;

import java.util.Set;
import lib.cli.Context;
import lib.host.Host;
import lib.mcpconfig.ConfigFile;
import lib.mcpconfig.McpClient;
import lib.mcpconfig.Server;
import lib.render.Messages;
import picocli.CommandLine.Command;

/** {@code mcp config}. */
@Command(description = "Print the entry for an MCP client's config.")
public final class McpConfigCommand extends EntryCommand {
  @Override
  protected void run(Context context) {
    Host host = context.host();
    McpClient client = client();
    Server server = server(context);
    host.out().print(ConfigFile.example(client, server));
    Messages.aside(host, "This belongs in " + file(host));
    noteLeftOut(host, server, Set.of());
  }
}
