package lib.verify;

import java.util.ArrayList;
import java.util.List;
import lib.client.Client;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Money;
import lib.core.PageReader;
import lib.core.PageReader.PageRequest;
import lib.core.PageReader.Reading;
import lib.core.StopSignal;
import lib.host.Host;
import lib.render.Messages;

/** Gets the pages that an answer cites from the API, so that pplx itself fetches none. */
public final class CitedPages {
  private CitedPages() {}

  /** Says what the pages cost, and reads them within the budget. With no key, spends nothing. */
  public static Verification verify(Host host, Client client, Answer answer, StopSignal stop) {
    Verifier verifier = new Verifier(answer);
    List<String> urls = verifier.urls();
    if (urls.isEmpty() || !canRead(client)) {
      return verifier.withSnippets("Reading the pages needs the API and its key");
    }
    Messages.aside(host, "Reading " + price(urls) + ".");
    List<PageReader.Page> pages = new ArrayList<>();
    double costUsd = 0;
    for (int from = 0; from < urls.size(); from += PageRequest.MAX_URLS) {
      List<String> some = urls.subList(from, Math.min(urls.size(), from + PageRequest.MAX_URLS));
      Reading reading = client.read(new PageRequest(some, null), stop);
      pages.addAll(reading.pages());
      costUsd += reading.costUsd();
    }
    return verifier.withPages(new Reading(pages, costUsd));
  }

  /** What {@link #verify} would pay and send first, for a dry run. */
  public static String describe(Client client, Answer answer) {
    List<String> urls = new Verifier(answer).urls();
    if (urls.isEmpty() || !canRead(client)) {
      return "Would read no page.";
    }
    PageRequest first = new PageRequest(urls.stream().limit(PageRequest.MAX_URLS).toList(), null);
    return "Would read " + price(urls) + ".\n\n" + client.api().pages().describe(first).strip();
  }

  private static boolean canRead(Client client) {
    return client.backends().find(Backend.API).filter(Backend::isSetUp).isPresent();
  }

  private static String price(List<String> urls) {
    return VerificationView.count(urls.size(), "page")
        + " through the API, for at most "
        + Money.format(urls.size() * PageReader.PRICE_USD);
  }
}
