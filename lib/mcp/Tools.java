package lib.mcp;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lib.core.Backend;
import lib.core.Recency;
import lib.core.Source;
import lib.host.Json;
import lib.mcp.ToolSpec.Effect;

/** The six tools as a model reads of them. Schemas keep to what the strictest clients accept. */
final class Tools {
  private static final String BILLING = " on the API; on a subscription it uses ";

  private Tools() {}

  static List<ToolSpec> all(AnswerTools answers, RankedSearch ranked, Listings listings) {
    List<ToolSpec> all = new ArrayList<>(answering(answers));
    all.addAll(listing(ranked, listings));
    return all;
  }

  private static List<ToolSpec> answering(AnswerTools answers) {
    Map<String, Object> answer = answer();
    Map<String, Object> sources =
        described(array(oneOf(Source.values())), "Search only these kinds of content.");
    return List.of(
        new ToolSpec(
            "search",
            "Ask Perplexity",
            "Answer a question from the live web, with numbered sources. The first choice for"
                + " facts, news, documentation and comparisons. Takes seconds. Costs under a cent"
                + BILLING
                + "the plan's allowance. If status is running, call get_result.",
            Effect.ASKS,
            Json.object(
                "query",
                text("The whole question, with its context."),
                "model",
                text("An id from list_models. Leave out for the default."),
                "sources",
                sources,
                "recency",
                recency(),
                "domains",
                domains(),
                "thread_id",
                text("The id of an earlier answer, to follow it up.")),
            answer,
            null,
            answers::search),
        new ToolSpec(
            "research",
            "Deep research",
            "Have Perplexity read many sources and write a long cited report. Only for questions"
                + " that a few search calls cannot settle. Takes minutes. Costs up to about $1"
                + BILLING
                + "one of a few research runs. Usually returns status running and an id: then"
                + " call get_result, and do not ask again.",
            Effect.STARTS,
            Json.object(
                "query",
                text("What to find out, its scope, and what the report should cover."),
                "sources",
                sources),
            answer,
            null,
            answers::research),
        new ToolSpec(
            "get_result",
            "Get a result",
            "Wait for a search or research run that is still going, or read a further page of a"
                + " long answer. Free. Call it again while status is running.",
            Effect.LOOKS,
            Json.object(
                "id", text("The id from search or research."),
                "page", described(type("integer"), "From 1. Default: 1.")),
            answer,
            null,
            answers::result));
  }

  private static List<ToolSpec> listing(RankedSearch ranked, Listings listings) {
    return List.of(
        new ToolSpec(
            "perplexity_search",
            "Ranked web results",
            "List ranked web pages with title, URL, date and snippet, and no written answer. For"
                + " finding pages to read yourself. Takes under 5 s. Always uses the API, at half"
                + " a cent a call.",
            Effect.ASKS,
            Json.object(
                "query",
                text("What to look for. Up to 4,096 characters."),
                "num_results",
                described(type("integer"), "Default: 10. At most 20 come back."),
                "recency",
                recency(),
                "domains",
                domains()),
            object(
                Json.object(
                    "results", array(strings(4, "title", "url", "last_update", "snippet", "date"))),
                1),
            RankedSearch.DEADLINE,
            ranked::search),
        new ToolSpec(
            "list_models",
            "List models",
            "List what the model argument of search takes. Free.",
            Effect.LOOKS,
            Map.of(),
            choices("models"),
            null,
            (_, call) -> listings.list("models", Backend::models, call)),
        new ToolSpec(
            "list_sources",
            "List sources",
            "List what the sources argument takes, and what each covers. Free.",
            Effect.LOOKS,
            Map.of(),
            choices("sources"),
            null,
            (_, call) -> listings.list("sources", Backend::sources, call)));
  }

  private static Map<String, Object> recency() {
    return described(oneOf(Recency.values()), "Use only pages from the last hour, day and so on.");
  }

  private static Map<String, Object> domains() {
    return described(
        array(type("string")),
        "Use only these sites (example.org), or all but these (-example.org). Up to 20. API only.");
  }

  private static Map<String, Object> answer() {
    Map<String, Object> string = type("string");
    Map<String, Object> integer = type("integer");
    return object(
        Json.object(
            "status",
            oneOf(AnswerTools.COMPLETED, AnswerTools.RUNNING),
            "id",
            string,
            "citations",
            array(object(Json.object("index", integer, "title", string, "url", string), 3)),
            "notes",
            array(string),
            "answer",
            text("Markdown. [n] is the citation with index n."),
            "mode",
            string,
            "model",
            string,
            "backend",
            string,
            "cost_usd",
            type("number"),
            "page",
            integer,
            "pages",
            integer,
            "next",
            text("What to call next.")),
        4);
  }

  private static Map<String, Object> choices(String key) {
    return object(
        Json.object("backend", type("string"), key, array(strings(3, "id", "label", "detail"))), 2);
  }

  private static Map<String, Object> strings(int required, String... names) {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (String name : names) {
      properties.put(name, type("string"));
    }
    return object(properties, required);
  }

  /** The first so many properties are required. */
  private static Map<String, Object> object(Map<String, Object> properties, int required) {
    return Json.object(
        "type",
        "object",
        "properties",
        properties,
        "required",
        List.copyOf(properties.keySet()).subList(0, required));
  }

  private static Map<String, Object> array(Map<String, Object> items) {
    return Json.object("type", "array", "items", items);
  }

  @SafeVarargs
  private static <T> Map<String, Object> oneOf(T... values) {
    return Json.object("type", "string", "enum", List.of(values));
  }

  private static Map<String, Object> text(String description) {
    return described(type("string"), description);
  }

  private static Map<String, Object> described(Map<String, Object> schema, String description) {
    schema.put("description", description);
    return schema;
  }

  private static Map<String, Object> type(String name) {
    return Json.object("type", name);
  }
}
