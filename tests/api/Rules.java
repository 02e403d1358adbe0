package tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import lib.host.Json;

/** What the real API refuses, and what it takes but silently ignores, which is as bad. */
final class Rules {
  private static final String DATES =
      "search_after_date_filter search_before_date_filter last_updated_after_filter"
          + " last_updated_before_filter";
  private static final String FILTERS = "search_domain_filter search_recency_filter " + DATES;

  /** A request that breaks a rule. */
  static final class Broken extends RuntimeException {
    Broken(String message) {
      super(message);
    }
  }

  private Rules() {}

  static void agent(Json body) {
    only(
        body,
        "input effort preset model models instructions max_output_tokens max_steps reasoning tools"
            + " tool_choice response_format previous_response_id store background stream"
            + " language_preference temperature top_p service_tier");
    matches(body.get("service_tier"), "default|auto|flex|priority|fast", "unknown service tier");
    require(
        Stream.of("effort", "preset", "model", "models")
            .anyMatch(name -> body.get(name).isPresent()),
        "effort or model is required");
    matches(
        body.get("effort"),
        "(fast|low|medium|high|xhigh|ultra|fast-search|pro-search|deep-research|advanced-deep-research|wide-research)(@.+)?",
        "unknown effort");
    require(
        !body.get("model").isPresent() || StandInApi.MODELS.contains(body.get("model").text()),
        "model \"" + body.get("model").text() + "\" is not supported");
    only(body.get("reasoning"), "effort");
    matches(
        body.get("reasoning").get("effort"),
        "none|minimal|low|medium|high|xhigh|max",
        "unknown reasoning effort");
    require(
        body.get("max_output_tokens").number(16) >= 16, "max_output_tokens must be at least 16");
    require(
        !body.get("input").text().isEmpty() || !body.get("input").items().isEmpty(),
        "input is required");
    range(body.get("max_steps"), 1, 500, "max_steps");
    range(body.get("temperature"), 0, 2, "temperature");
    range(body.get("top_p"), 0, 1, "top_p");
    require(body.get("models").items().size() <= 5, "models takes at most 5 ids");
    for (var name : List.of("stream", "background", "store")) {
      require(
          !body.get(name).isPresent() || body.get(name).value() instanceof Boolean,
          name + " must be a boolean");
    }
    files(body);
    var calls = new HashSet<String>();
    body.get("input").items().forEach(item -> input(item, calls));
    require(calls.isEmpty(), "a function_call has no output");
    body.get("tools").items().forEach(Rules::tool);
    var format = body.get("response_format");
    if (format.isPresent()) {
      only(format, "type json_schema");
      only(format.get("json_schema"), "name schema strict");
      require(
          format.get("type").text().equals("json_schema")
              && format.get("json_schema").get("name").text().matches("[\\w-]{1,64}"),
          "bad response_format");
      require(
          format.get("json_schema").get("schema").get("properties").isObject()
              || format.get("json_schema").get("schema").get("type").text().equals("object"),
          "invalid request");
    }
  }

  static void search(Json body) {
    only(
        body,
        "query search_type max_results country search_language_filter max_tokens"
            + " max_tokens_per_page "
            + FILTERS);
    var query = body.get("query").text();
    require(
        !query.isEmpty() && query.getBytes(UTF_8).length <= 8192,
        "query must have 1 to 8192 bytes");
    require(
        body.get("max_results").number(10) >= 1 && body.get("max_results").number(10) <= 20,
        "max_results must be from 1 to 20");
    matches(body.get("country"), "[A-Z]{2}", "invalid_country_code");
    body.get("search_language_filter")
        .items()
        .forEach(code -> matches(code, "[a-z]{2}", "invalid_language_code"));
    require(body.get("search_language_filter").items().size() <= 20, "more than 20 languages");
    matches(body.get("search_type"), "web|fast|people", "unknown search_type");
    filters(body, 200);
  }

  static void context(Json body, int maxUrls) {
    only(
        body,
        "urls formats highlights max_age_seconds cache_only timeout_ms if_modified_since"
            + " snapshot_as_of");
    var urls = body.get("urls").items();
    require(!urls.isEmpty() && urls.size() <= maxUrls, "urls must hold 1 to " + maxUrls + " URLs");
    require(urls.stream().allMatch(url -> url.textOrNull() != null), "urls must be strings");
    body.get("formats")
        .items()
        .forEach(format -> matches(format, "markdown|html|links|highlights", "unsupported format"));
    var highlights = body.get("highlights");
    require(
        highlights.isPresent() == body.get("formats").texts().contains("highlights"),
        "highlights goes with the format of that name");
    only(highlights, "query max_tokens_per_url");
    var query = highlights.get("query").text();
    require(
        !highlights.isPresent()
            || (!query.isEmpty() && query.codePointCount(0, query.length()) <= 1024),
        "highlights.query must have 1 to 1024 characters");
    range(body.get("max_age_seconds"), 0, 63_072_000, "max_age_seconds");
    range(body.get("timeout_ms"), 1, 110_000, "timeout_ms");
    long maxAge = body.get("max_age_seconds").number(172_800);
    require(!body.get("cache_only").isTrue() || maxAge > 0, "cache_only needs a max_age_seconds");
    require(
        !body.get("if_modified_since").isPresent() || (urls.size() == 1 && maxAge == 0),
        "if_modified_since needs one URL and a max_age_seconds of 0");
  }

  private static void input(Json item, Set<String> calls) {
    switch (item.get("type").text()) {
      case "function_call" -> {
        only(item, "type call_id name arguments thought_signature");
        require(
            item.get("thought_signature").text().equals("sig-" + item.get("call_id").text()),
            "thought_signature was not passed back");
        calls.add(item.get("call_id").text());
      }
      case "function_call_output" -> {
        only(item, "type call_id name output");
        require(calls.remove(item.get("call_id").text()), "an output has no function_call");
      }
      case "", "message" -> {
        only(item, "type role content");
        require(item.get("role").text().matches("user|assistant|system|developer"), "unknown role");
        require(
            item.get("content").textOrNull() != null || item.get("content").isArray(),
            "content is required");
        item.get("content").items().forEach(Rules::part);
      }
      default -> throw new Broken("this item cannot be input");
    }
  }

  private static void files(Json body) {
    var files =
        body.get("input").items().stream()
            .flatMap(item -> item.get("content").items().stream())
            .map(part -> part.get("file_data").text() + part.get("image_url").text())
            .filter(data -> !data.isEmpty() && !data.startsWith("https://"))
            .toList();
    require(files.size() <= 30, "more than 30 files");
    long bytes = 0;
    for (var data : files) {
      try {
        bytes += Base64.getDecoder().decode(data.substring(data.indexOf(',') + 1)).length;
      } catch (IllegalArgumentException e) {
        throw new Broken("a file is not Base64");
      }
    }
    require(bytes <= 50 << 20, "files are over 50 MiB");
  }

  private static void part(Json part) {
    switch (part.get("type").text()) {
      case "input_text" -> only(part, "type text");
      case "input_image" -> {
        only(part, "type image_url");
        require(
            part.get("image_url").text().matches("(?s)(data:image/\\w+;base64,|https://).+"),
            "bad image_url");
      }
      case "input_file" -> {
        only(part, "type filename file_data file_url");
        require(
            part.get("filename").text().matches("(?i).+\\.(pdf|docx?|txt|rtf)"),
            "the selected model route does not support this document type or source");
      }
      default -> throw new Broken("unknown content type");
    }
  }

  private static void tool(Json tool) {
    switch (tool.get("type").text()) {
      case "web_search" -> {
        only(
            tool,
            "type search_type max_results max_tokens max_tokens_per_page user_location filters");
        only(tool.get("user_location"), "country region city latitude longitude");
        matches(tool.get("user_location").get("country"), "[A-Z]{2}", "bad country");
        range(tool.get("max_results"), 1, 50, "max_results");
        matches(tool.get("search_type"), "fast|web", "unknown search_type");
        only(tool.get("filters"), FILTERS);
        filters(tool.get("filters"), 20);
      }
      case "function" -> {
        only(tool, "type name description parameters");
        require(tool.get("parameters").isObject(), "parameters is required");
      }
      case "fetch_url" -> {
        only(tool, "type max_urls");
        range(tool.get("max_urls"), 1, 10, "max_urls");
      }
      case "finance_search", "image_search", "people_search" -> only(tool, "type");
      default -> throw new Broken("unknown tool");
    }
  }

  private static void filters(Json filters, int maxDomains) {
    var domains = filters.get("search_domain_filter").texts();
    require(
        domains.size() <= maxDomains
            && domains.stream()
                .allMatch(domain -> domain.length() <= 253 && !domain.contains("://")),
        "bad domain filter");
    require(
        domains.stream().map(domain -> domain.startsWith("-")).distinct().count() <= 1,
        "domains are both allowed and denied");
    matches(
        filters.get("search_recency_filter"),
        "hour|day|week|month|year",
        "search recency filter must be one of: hour day week month year");
    for (var name : DATES.split(" ")) {
      matches(
          filters.get(name),
          "(0[1-9]|1[0-2])/[0-3]\\d/\\d{4}",
          name + " must be in MM/DD/YYYY format");
      require(
          !(name.startsWith("search")
              && filters.get(name).isPresent()
              && filters.get("search_recency_filter").isPresent()),
          "recency with a date");
    }
  }

  private static void only(Json object, String names) {
    object
        .fields()
        .forEach((name, value) ->
            require(
                List.of(names.split(" ")).contains(name) && value.isPresent(),
                "unknown or null field " + name));
  }

  private static void range(Json value, int least, int most, String name) {
    var number = value.decimalOrNull();
    require(
        !value.isPresent() || (number != null && number >= least && number <= most),
        name + " must be from " + least + " to " + most);
  }

  private static void matches(Json value, String pattern, String message) {
    require(!value.isPresent() || value.text().matches(pattern), message);
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new Broken(message);
    }
  }
}
