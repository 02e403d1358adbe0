package lib.mcp;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import lib.client.Client;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.WebSearch;
import lib.host.Json;

/** {@code perplexity_search}. */
final class RankedSearch {
  static final Duration DEADLINE = Duration.ofSeconds(5);
  static final int USUAL_COUNT = 10;
  private static final int MAX_CHARACTERS = 4096;

  /** Callers may ask for 30, but the API gives no more than this. */
  private static final int MAX_COUNT = 20;

  private final Client client;

  RankedSearch(Client client) {
    this.client = client;
  }

  Outcome search(Arguments arguments, Call call) {
    String text = arguments.required("query");
    if (text.codePointCount(0, text.length()) > MAX_CHARACTERS) {
      throw Failure.usage("query is over 4,096 characters.", "Shorten it.");
    }
    WebSearch.Query query =
        new WebSearch.Query(
            text,
            arguments.clamped("num_results", USUAL_COUNT, 1, MAX_COUNT),
            List.of(),
            arguments.filters());
    StopSignal stop = new StopSignal();
    List<Object> results = new ArrayList<>();
    try {
      for (WebSearch.Hit hit : call.run(() -> client.search(query, stop), "Searching")) {
        results.add(
            Json.object(
                "title", hit.title(),
                "url", hit.url(),
                "last_update", hit.lastUpdated().isEmpty() ? hit.date() : hit.lastUpdated(),
                "snippet", hit.snippet(),
                "date", hit.date().isEmpty() ? null : hit.date()));
      }
    } finally {
      stop.cancel();
    }
    return Outcome.of(Json.object("results", results), results.size());
  }
}
