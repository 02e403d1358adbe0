package lib.api;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import lib.core.Failure;
import lib.core.PageReader;
import lib.core.Reason;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** {@code POST /v1/context}. */
public final class ApiPages implements PageReader {
  private static final int MAX_URLS_A_CALL = 50;

  private final ApiCaller caller;

  public ApiPages(Host host, ApiOptions options) {
    caller = new ApiCaller(host, options, true);
  }

  /** The first request that {@link #read} would send. */
  public String describe(PageRequest request) {
    List<String> urls = webAddresses(request);
    return caller.describe(call(urls.stream().limit(MAX_URLS_A_CALL).toList(), request.query()));
  }

  @Override
  public Reading read(PageRequest request, StopSignal stop) {
    List<String> urls = webAddresses(request);
    Map<String, Page> pages = new HashMap<>();
    double costUsd = 0;
    int size = MAX_URLS_A_CALL;
    while (pages.size() < urls.size()) {
      List<String> part = urls.subList(pages.size(), Math.min(urls.size(), pages.size() + size));
      try {
        Reading reading = fetch(part, request.query(), stop);
        reading.pages().forEach(page -> pages.put(page.url(), page));
        costUsd += reading.costUsd();
      } catch (Failure failure) {
        if (failure.reason() == Reason.BAD_REQUEST && part.size() > 1) {
          // A usage tier can allow fewer URLs in one request, and a refusal is free.
          size = part.size() / 2;
          continue;
        }
        if (pages.isEmpty()) {
          throw failure;
        }
        costUsd += failure.fate() == Failure.Fate.UNSPENT ? 0 : part.size() * PRICE_USD;
        if (failure.kind() == Failure.Kind.INTERRUPTED) {
          throw failure.spent(costUsd);
        }
        for (String url : urls) {
          pages.putIfAbsent(url, Page.unread(url, Page.NOT_FETCHED, failure.getMessage()));
        }
      }
    }
    return new Reading(
        request.urls().stream()
            .map(url ->
                pages.getOrDefault(
                    url, Page.unread(url, "invalid_url", "not an http or https address")))
            .toList(),
        costUsd);
  }

  /** Anything else, such as the path of a local file, is not sent. */
  private static List<String> webAddresses(PageRequest request) {
    return request.urls().stream()
        .filter(url -> url.matches("(?is)https?://.+"))
        .distinct()
        .toList();
  }

  private Reading fetch(List<String> urls, @Nullable String query, StopSignal stop) {
    Json reply = caller.json(call(urls, query), stop);
    List<Json> results = reply.get("results").items();
    if (results.size() != urls.size()) {
      throw Failure.failed(
              "Perplexity's reply does not hold one result for each URL.", "Try again later.")
          .spent(null);
    }
    List<Page> pages =
        IntStream.range(0, urls.size())
            .mapToObj(i -> page(urls.get(i), results.get(i), query != null))
            .toList();
    return new Reading(
        pages,
        Objects.requireNonNullElse(
            reply.get("usage").get("cost").get("total_cost").decimalOrNull(),
            pages.stream().filter(Page::isRead).count() * PRICE_USD));
  }

  private static Page page(String url, Json result, boolean passages) {
    Json status = result.get("status");
    String type = Text.brief(status.get("type").text(), 40);
    if (!type.equals(Page.OK)) {
      String message = status.get("message").text();
      long code = status.get("status_code").number(0);
      String known = type.isEmpty() ? "internal_error" : type;
      return Page.unread(
          url,
          known,
          Text.brief(message.isBlank() ? known.replace('_', ' ') : message, 200)
              + (code == 0 ? "" : " (HTTP " + code + ")"));
    }
    Json metadata = result.get("metadata");
    return new Page(
        url,
        Page.OK,
        "",
        metadata.get("title").text(),
        metadata.get("published_date").text(),
        result.get(passages ? "highlights" : "markdown").text());
  }

  private static ApiCall call(List<String> urls, @Nullable String query) {
    Json.Fields body =
        Json.with("urls", urls)
            .with("formats", List.of(query == null ? "markdown" : "highlights"))
            .with("highlights", query == null ? null : Map.of("query", query));
    // Up to ten pages cost a cent at most.
    return new ApiCall(
        "/v1/context",
        body,
        false,
        urls.size() <= 10 ? ApiCall.Risk.CHEAP : ApiCall.Risk.EXPENSIVE);
  }
}
