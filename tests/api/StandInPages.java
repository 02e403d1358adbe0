package tests.api;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.host.Json;

/** The web as {@code POST /v1/context} sees it. A URL that no test has added is a dead link. */
public final class StandInPages {
  private record WebPage(String title, String date, String markdown) {}

  /** A usage tier can lower this. */
  public volatile int maxUrls = 50;

  private final Map<String, WebPage> pages = new ConcurrentHashMap<>();
  private final Map<String, Object> failures = new ConcurrentHashMap<>();

  /** The title and the date may be null, since not every page has them. */
  public void add(String url, String title, String date, String markdown) {
    pages.put(url, new WebPage(title, date, markdown));
  }

  /**
   * Has one URL fail with a status such as {@code blocked}, {@code bot_challenge} or {@code
   * crawl_timeout}.
   */
  public void fail(String url, String status) {
    failures.put(url, Json.with("type", status));
  }

  Object read(Json request) {
    Rules.context(request, maxUrls);
    var results = request.get("urls").texts().stream().map(url -> result(url, request)).toList();
    long read = results.stream().filter(result -> result.containsKey("metadata")).count();
    return Json.with("request_id", UUID.randomUUID().toString())
        .with("results", results)
        .with(
            "usage",
            Json.with("fetched_urls", read)
                .with("cost", Json.with("currency", "USD").with("total_cost", read / 1000.0)));
  }

  private Json.Fields result(String url, Json request) {
    var result = Json.with("url", url);
    var page = pages.get(url);
    if (!url.matches("(?i)https?://[^\\s/]+\\S*")) {
      return result.with("status", Json.with("type", "invalid_url"));
    }
    if (failures.containsKey(url) || page == null) {
      var dead =
          Json.with("type", "crawl_failed").with("status_code", 404).with("message", "Not found");
      return result.with("status", failures.getOrDefault(url, dead));
    }
    var formats =
        request.get("formats").isPresent() ? request.get("formats").texts() : List.of("markdown");
    var query = request.get("highlights").get("query").text();
    return result
        .with("status", Json.with("type", "ok").with("status_code", 200))
        .with("markdown", formats.contains("markdown") ? page.markdown : null)
        .with(
            "highlights", formats.contains("highlights") ? highlights(page.markdown, query) : null)
        .with(
            "metadata",
            Json.with("source_url", url)
                .with("title", page.title)
                .with("published_date", page.date)
                .with("fetched_at", "2026-11-20T08:00:00Z")
                .with("origin", "cached"));
  }

  /**
   * The paragraphs that hold a word of the query. The real API leaves the field out when none does.
   */
  private static String highlights(String markdown, String query) {
    var words =
        Stream.of(query.toLowerCase(Locale.ROOT).split("(?U)\\W+"))
            .filter(word -> word.length() > 2)
            .toList();
    var passages =
        Stream.of(markdown.split("\n\n"))
            .filter(
                paragraph -> words.stream().anyMatch(paragraph.toLowerCase(Locale.ROOT)::contains))
            .collect(Collectors.joining("\n\n"));
    return passages.isEmpty() ? null : passages;
  }
}
