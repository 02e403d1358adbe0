package lib.mcp;

import static lib.mcp.OfficialTools.DOMAINS;
import static lib.mcp.OfficialTools.RECENCY;
import static lib.mcp.ToolSchema.arrayOf;
import static lib.mcp.ToolSchema.integer;
import static lib.mcp.ToolSchema.object;
import static lib.mcp.ToolSchema.string;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import lib.client.Client;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.core.WebSearch;
import lib.core.WebSearch.Hit;
import lib.host.Json;
import lib.mcp.McpTool.Effect;
import org.jspecify.annotations.Nullable;

/** {@code perplexity_search}, in the shape of each of the two servers that have such a tool. */
final class RankedSearchTools {
  static final String NAME = "perplexity_search";
  static final int USUAL_COUNT = 10;
  private static final String TOKENS_PER_PAGE = "max_tokens_per_page";
  private static final int MAX_QUERY_CHARACTERS = 4096;

  /** Callers may ask for 30, but the API gives no more than this. */
  private static final int MAX_COUNT = 20;

  /** More than usual text has, so that a snippet which the API kept in bounds is left whole. */
  private static final int CHARACTERS_PER_TOKEN = 6;

  /** Makes a result of the hits, and of a note if there is one. */
  private interface HitFormat extends BiFunction<List<Hit>, @Nullable String, ToolResult> {}

  private RankedSearchTools() {}

  /** With a list of objects, as Perplexity Search MCP has it. */
  static McpTool structured(Client client) {
    ToolSchema hit =
        object()
            .required("title", string())
            .required("url", string())
            .required("last_update", string())
            .required("snippet", string())
            .optional("date", string());
    return described("Up to 4,096 characters.")
        .optional("num_results", countSchema())
        .optional("recency", ToolArguments.recencySchema())
        .optional("domains", ToolArguments.domainsSchema())
        .unlisted("max_results", TOKENS_PER_PAGE, "country", RECENCY, DOMAINS)
        .output(object().required("results", arrayOf(hit)).optional("note", string()))
        .limit(Duration.ofSeconds(5))
        .handler((arguments, call) -> {
          String query = arguments.required("query");
          if (query.codePointCount(0, query.length()) > MAX_QUERY_CHARACTERS) {
            throw Failure.usage("query is over 4,096 characters.", "Shorten it.");
          }
          return search(client, arguments, call, RankedSearchTools::asObjects);
        });
  }

  /** With one string, as Perplexity's own server has it. */
  static McpTool official(Client client) {
    return described("A few words do best.")
        .optional("max_results", countSchema())
        .optional(TOKENS_PER_PAGE, integer().described("The longest snippet, from 256 to 2048."))
        .optional("country", string().described("Search as from this country, such as US or GB."))
        .optional(RECENCY, ToolArguments.recencySchema())
        .optional(DOMAINS, ToolArguments.domainsSchema())
        .output(object().required("results", string()))
        .handler((arguments, call) -> search(client, arguments, call, RankedSearchTools::asText));
  }

  private static McpTool.Builder described(String aboutQuery) {
    return McpTool.named(NAME, Effect.PAID)
        .title("Ranked web results")
        .useFor("to find pages rather than get an answer")
        .description(
            "List ranked web pages with title, URL, date and snippet, and no written answer. For"
                + " finding pages to read yourself. Takes under 5 s. Always uses the API, at half"
                + " a cent a call.")
        .required("query", string().described("What to look for. " + aboutQuery));
  }

  private static ToolSchema countSchema() {
    return integer().described("Default: 10. At most 20 come back.");
  }

  private static ToolResult search(
      Client client, ToolArguments arguments, ToolCall call, HitFormat format) {
    int tokens = arguments.clamped(TOKENS_PER_PAGE, 0, 256, 2048);
    WebSearch.Query query =
        new WebSearch.Query(
            arguments.required("query"),
            arguments.clamped(
                arguments.either("num_results", "max_results"), USUAL_COUNT, 1, MAX_COUNT),
            List.of(),
            arguments.filters(
                arguments.either("recency", RECENCY), arguments.either("domains", DOMAINS)),
            tokens == 0 ? null : tokens);
    StopSignal stop = new StopSignal();
    try {
      List<Hit> hits = call.run(() -> client.search(query, stop), "Searching");
      // The API no longer promises to honour the number of tokens.
      return withinPage(
          tokens == 0 ? hits : shortened(hits, tokens * CHARACTERS_PER_TOKEN), format);
    } finally {
      stop.cancel();
    }
  }

  /** Every hit, with the longest snippets that let the result fit a page. */
  private static ToolResult withinPage(List<Hit> hits, HitFormat format) {
    ToolResult result = format.apply(hits, null);
    if (result.text().length() <= AnswerPages.CHARACTERS) {
      return result;
    }
    String note =
        "Snippets that end in … were shortened to fit. Ask for fewer results to get more of each.";
    int fits = 0;
    int tooLong = AnswerPages.CHARACTERS;
    while (tooLong - fits > 1) {
      int length = (fits + tooLong) / 2;
      if (format.apply(shortened(hits, length), note).text().length() <= AnswerPages.CHARACTERS) {
        fits = length;
      } else {
        tooLong = length;
      }
    }
    return format.apply(shortened(hits, fits), note);
  }

  private static List<Hit> shortened(List<Hit> hits, int length) {
    List<Hit> all = new ArrayList<>();
    for (Hit hit : hits) {
      String snippet = hit.snippet();
      if (snippet.length() > length) {
        int end =
            length > 0 && Character.isLowSurrogate(snippet.charAt(length)) ? length - 1 : length;
        snippet = snippet.substring(0, end) + "…";
      }
      all.add(new Hit(hit.title(), hit.url(), snippet, hit.date(), hit.lastUpdated()));
    }
    return all;
  }

  private static ToolResult asObjects(List<Hit> hits, @Nullable String note) {
    List<Object> results = new ArrayList<>();
    for (Hit hit : hits) {
      results.add(
          Json.with("title", hit.title())
              .with("url", hit.url())
              .with("last_update", hit.lastUpdated().isEmpty() ? hit.date() : hit.lastUpdated())
              .with("snippet", hit.snippet())
              .with("date", hit.date().isEmpty() ? null : hit.date()));
    }
    return ToolResult.of(Json.with("results", results).with("note", note), hits.size());
  }

  private static ToolResult asText(List<Hit> hits, @Nullable String note) {
    StringBuilder text = new StringBuilder("Found " + hits.size() + " search results:\n\n");
    int rank = 0;
    for (Hit hit : hits) {
      text.append(++rank).append(". **").append(Text.oneLine(hit.title())).append("**\n");
      text.append("   URL: ").append(Text.oneLine(hit.url())).append('\n');
      text.append(hit.snippet().isEmpty() ? "" : "   " + hit.snippet() + "\n");
      text.append(hit.date().isEmpty() ? "\n" : "   Date: " + hit.date() + "\n\n");
    }
    text.append(note == null ? "" : "Note: " + note + "\n");
    return ToolResult.of(text.toString(), Map.of("results", text.toString()), hits.size());
  }
}
