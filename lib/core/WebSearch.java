package lib.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Ranked pages without an answer. Only the API offers it. */
public interface WebSearch {
  /** The list price of one request. */
  double PRICE_USD = 0.005;

  /**
   * What to look for.
   *
   * @param tokensPerPage the longest snippet wanted; null for the API's default
   */
  record Query(
      String text,
      int maxResults,
      List<String> languages,
      Filters filters,
      @Nullable Integer tokensPerPage) {
    public Query(String text, int maxResults, List<String> languages, Filters filters) {
      this(text, maxResults, languages, filters, null);
    }

    public Query {
      if (text.isBlank()) {
        throw Failure.usage("The query is empty.", "Say what to search for.");
      }
      if (text.getBytes(UTF_8).length > 8192) {
        throw Failure.usage(
            "The query is over 8,192 bytes.",
            "Shorten it. A character outside ASCII takes two to four bytes.");
      }
      if (maxResults < 1 || maxResults > 20) {
        throw Failure.usage("The number of results must be from 1 to 20.", "The default is 10.");
      }
      languages =
          languages.stream()
              .map(language -> language.strip().toLowerCase(Locale.ROOT))
              .filter(language -> !language.isEmpty())
              .distinct()
              .toList();
      if (languages.size() > 20) {
        throw Failure.usage("More than 20 languages.", "Leave some out.");
      }
      for (String language : languages) {
        if (!Arrays.asList(Locale.getISOLanguages()).contains(language)) {
          throw Failure.usage(
              "Unknown language \"" + language + "\".", "Use a two-letter ISO code, such as en.");
        }
      }
    }
  }

  /** One page. What Perplexity left out is empty. */
  record Hit(String title, String url, String snippet, String date, String lastUpdated) {}

  List<Hit> search(Query query, StopSignal stop);
}
