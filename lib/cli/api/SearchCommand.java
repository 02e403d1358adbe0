package lib.cli.api;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.cli.Context;
import lib.cli.FilterFlags;
import lib.cli.Input;
import lib.client.Client;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.core.WebSearch;
import lib.host.Host;
import lib.host.Json;
import lib.host.Terminal;
import lib.render.Line;
import lib.render.Messages;
import lib.render.Style;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code search}. */
@Command(
    addMethodSubcommands = false,
    description = "Ranked web results from the API, without an answer.",
    footer = "  pplx search \"raft consensus\" | jq -r '.result.results[].url'")
public final class SearchCommand extends EnvelopeCommand {
  @Parameters(paramLabel = "QUERY", description = "What to search for, or - for standard input.")
  String query = "";

  @Option(
      names = "--max-results",
      paramLabel = "N",
      description = "How many, from 1 to 20. Default: 10.")
  int maxResults = 10;

  @Option(
      names = "--language",
      paramLabel = "ISO",
      description = "Only pages in this language, such as en. Repeatable, up to 10.")
  List<String> languages = new ArrayList<>();

  @Mixin FilterFlags filterFlags = new FilterFlags();

  @Override
  protected void inspect(List<String> arguments) {
    if (!arguments.isEmpty() && arguments.getFirst().equals("web")) {
      String query =
          arguments.size() > 1 && !arguments.get(1).startsWith("-")
              ? Text.brief(arguments.get(1), 80)
              : "QUERY";
      throw Failure.usage(
          "\"search web\" is how Perplexity's own pplx is called. Here it is: pplx search \""
              + query
              + "\"",
          "To search for the word itself: pplx search -- web");
    }
  }

  @Override
  void execute(Context context) {
    Host host = context.host();
    WebSearch.Query wanted =
        new WebSearch.Query(
            (query.equals("-") ? Input.stdin(host) : query).strip(),
            maxResults,
            languages,
            filterFlags.filters());
    Client client = client(context);
    if (network.dryRun) {
      host.out().print(client.api().search(false).describe(wanted));
      return;
    }
    List<WebSearch.Hit> hits = client.search(wanted, new StopSignal());
    if (text) {
      print(context, hits);
      return;
    }
    List<Object> results = new ArrayList<>();
    for (WebSearch.Hit hit : hits) {
      results.add(
          Json.object(
              "title",
              hit.title(),
              "url",
              hit.url(),
              "snippet",
              hit.snippet(),
              "published_date",
              hit.date(),
              "domain",
              domain(hit.url())));
    }
    emit(context, "search", Json.object("results", results));
  }

  private static void print(Context context, List<WebSearch.Hit> hits) {
    Host host = context.host();
    boolean colour = host.hasColour(Terminal.Stream.OUT);
    int columns =
        host.isScreen(Terminal.Stream.OUT)
            ? Math.min(110, host.terminal().size().columns()) - 3
            : Integer.MAX_VALUE;
    for (int i = 0; i < hits.size(); i++) {
      WebSearch.Hit hit = hits.get(i);
      host.out()
          .print(
              (i > 0 ? "\n" : "")
                  + (i + 1)
                  + ". "
                  + Style.BOLD.linkedTo(hit.url()).apply(Text.oneLine(hit.title()), colour)
                  + "\n");
      host.out()
          .print(
              "   " + Style.DIM.apply(Text.oneLine(hit.url() + " " + hit.date()), colour) + "\n");
      Line.of(Text.brief(hit.snippet(), 300), Style.PLAIN)
          .wrap(columns)
          .forEach(line -> context.print("   " + line.paint(false)));
    }
    if (hits.isEmpty()) {
      Messages.aside(host, "No results.");
    }
  }

  /** Not by URI, which refuses the spaces and underscores that real addresses have. */
  private static String domain(String url) {
    Matcher host =
        Pattern.compile("[\\w+.-]+://(?:[^/?#]*@)?(?:www\\.)?(\\[[^]]*]|[^/?#:]*)").matcher(url);
    return host.lookingAt() ? host.group(1) : "";
  }
}
