package lib.cli.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lib.cli.Action;
import lib.cli.Context;
import lib.cli.NetworkFlags;
import lib.cli.Online;
import lib.client.Client;
import lib.core.Failure;
import lib.core.Money;
import lib.core.PageReader.Page;
import lib.core.PageReader.PageRequest;
import lib.core.PageReader.Reading;
import lib.core.Run;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Address;
import lib.host.Host;
import lib.host.Json;
import lib.render.Messages;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fetch}. */
@Command(
    description = "Print web pages as Markdown, read through the API at $0.001 a page.",
    footer = {
      "  pplx fetch https://peps.python.org/pep-0008/",
      "  pplx fetch https://peps.python.org/pep-0008/ --query \"line length\""
    })
public final class FetchCommand extends Action implements Online {
  @Parameters(paramLabel = "URL", arity = "1..*", description = "An http or https address.")
  List<String> urls = new ArrayList<>();

  @Option(
      names = "--query",
      paramLabel = "TEXT",
      description = "Only each page's passages about this.")
  @Nullable String query;

  @Option(names = "--json", description = "Print the pages and their cost as JSON.")
  boolean json;

  @Mixin NetworkFlags network = new NetworkFlags();

  @Override
  protected void run(Context context) {
    Host host = context.host();
    PageRequest request = new PageRequest(urls, query);
    // A question that starts with the word must not turn into a paid request for its one URL.
    for (String url : request.urls()) {
      if (!Address.isWeb(url)) {
        throw Failure.usage(
            "\"" + Text.brief(url, 80) + "\" is not an http or https address.",
            "Write it in full, with https://. To ask a question that starts with fetch, quote it.");
      }
    }
    Client client = context.apiClient(Run.Origin.CLI, network.options(host, 0, false));
    if (network.dryRun) {
      host.out().print(client.api().pages().describe(request));
      return;
    }
    Reading reading = client.read(request, new StopSignal());
    String markdown = reading.markdown();
    if (json) {
      List<?> pages = reading.pages().stream().map(FetchCommand::json).toList();
      context.print(Json.pretty(Json.with("pages", pages).with("cost_usd", reading.costUsd())));
    } else if (!markdown.isEmpty()) {
      context.print(markdown);
    }
    reading.failed().forEach(page -> Messages.note(host, page.whyUnread()));
    if (markdown.isEmpty()) {
      throw Failure.failed("No page could be read.", "Check the address, or try again later.");
    }
    Messages.aside(host, "api · " + Money.format(reading.costUsd()));
  }

  private static Map<String, Object> json(Page page) {
    return Json.with("url", page.url())
        .with("status", page.status())
        .with("problem", page.problem().isEmpty() ? null : page.problem())
        .with("title", page.title().isEmpty() ? null : page.title())
        .with("date", page.date().isEmpty() ? null : page.date())
        .with("text", page.isRead() ? page.text() : null);
  }
}
