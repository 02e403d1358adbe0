package lib.api;

import java.util.ArrayList;
import java.util.List;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.WebSearch;
import lib.host.Host;
import lib.host.Json;

/** {@code POST /search}. */
public final class ApiSearch implements WebSearch {
  private final ApiCaller caller;

  public ApiSearch(Host host, ApiOptions options) {
    this(new ApiCaller(host, options, true));
  }

  private ApiSearch(ApiCaller caller) {
    this.caller = caller;
  }

  /**
   * For callers with a deadline of their own: tries again once, and only after a failed connect.
   */
  public static ApiSearch impatient(Host host, ApiOptions options) {
    return new ApiSearch(
        new ApiCaller(
            host,
            new ApiOptions(options.timeout(), 1, 0, options.userAgent(), options.log()),
            false));
  }

  /** What {@link #search} would send. */
  public String describe(Query query) {
    return caller.describe(call(query));
  }

  @Override
  public List<Hit> search(Query query, StopSignal stop) {
    Json results = caller.json(call(query), stop).get("results");
    if (!results.isArray()) {
      throw Failure.failed("Perplexity's reply holds no list of results.", "Try again later.")
          .spent(null);
    }
    List<Hit> hits = new ArrayList<>();
    for (Json hit : results.items()) {
      hits.add(
          new Hit(
              hit.get("title").text(),
              hit.get("url").text(),
              hit.get("snippet").text(),
              hit.get("date").text(),
              hit.get("last_updated").text()));
    }
    return hits;
  }

  private static ApiCall call(Query query) {
    return new ApiCall("/search", Requests.search(query), false, ApiCall.Risk.CHEAP);
  }
}
