package lib.cli.mcp;

import java.time.Duration;
import java.util.List;
import lib.api.ApiOptions;
import lib.cli.Action;
import lib.cli.Context;
import lib.cli.RouteFlags;
import lib.client.Client;
import lib.core.Failure;
import lib.core.Run;
import lib.core.Source;
import lib.host.Host;
import lib.mcp.ListenAddress;
import lib.mcp.ServerLog;
import lib.mcp.ServerOptions;
import lib.mcp.ToolServer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code mcp}. */
@Command(
    addMethodSubcommands = false,
    description = "Serve Perplexity to an MCP client, over standard input and output or over HTTP.",
    footer = {"  pplx mcp add claude-code", "  pplx mcp --http 8080 --tools official,fetch"})
public final class McpCommand extends Action {
  private static final int LONGEST_WAIT_SECONDS = 86_400;

  @Mixin RouteFlags routeFlags = new RouteFlags();

  @Option(
      names = "--sources",
      paramLabel = "LIST",
      description = "The default on a subscription backend, of web,academic,finance,social.")
  String sources = "";

  @Option(
      names = "--incognito",
      description = "On the web app, keep every question out of the Library and memory.")
  boolean incognito;

  @Option(
      names = "--wait",
      paramLabel = "SEC",
      description = "The longest that a call takes; get_result collects the rest. Default: 45.")
  double waitSeconds = 45;

  @Option(
      names = "--tools",
      paramLabel = "LIST",
      description =
          "Offer only these tools. official stands for the four of Perplexity's own server, and"
              + " get_result.")
  @Nullable String tools;

  @Option(
      names = "--http",
      paramLabel = "[HOST:]PORT",
      description =
          "Serve Streamable HTTP at /mcp, on 127.0.0.1 unless HOST is given. Clients send the token"
              + " in PPLX_MCP_TOKEN, or else in PPLX_HOME/mcp-token.")
  @Nullable String http;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      split = ",",
      description =
          "With --http: another name by which clients reach the server, such as a proxy's.")
  String[] aliases = {};

  @Override
  protected void run(Context context) {
    if (!(waitSeconds > 0 && waitSeconds <= LONGEST_WAIT_SECONDS)) {
      throw Failure.usage(
          "--wait must be over 0 and at most " + LONGEST_WAIT_SECONDS + " seconds.",
          "Keep it under the client's own time limit, which is often 60.");
    }
    if (http == null && aliases.length > 0) {
      throw Failure.usage("--allow-host needs --http.", "Add --http PORT, or leave it out.");
    }
    Host host = context.host();
    ServerOptions options =
        new ServerOptions(
            routeFlags.route(context),
            routeFlags.model,
            Source.parse(sources),
            incognito,
            Duration.ofMillis((long) (waitSeconds * 1000)),
            tools == null ? List.of() : List.of(tools.split(",", -1)));
    try (ServerLog log = new ServerLog(host)) {
      ApiOptions usual = ApiOptions.DEFAULT;
      ApiOptions api = new ApiOptions(usual.timeout(), usual.maxRetries(), 0, null, log::debug);
      Client client = context.client(Run.Origin.MCP, api);
      ToolServer server = new ToolServer(host, client, options, log);
      if (http == null) {
        server.serve();
      } else {
        server.serveHttp(ListenAddress.parse(http, List.of(aliases)));
      }
    }
  }
}
