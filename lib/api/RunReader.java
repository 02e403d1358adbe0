package lib.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lib.core.Answer;
import lib.core.AnswerText;
import lib.core.Backend;
import lib.core.Citation;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Run;
import lib.core.Sources;
import lib.core.Text;
import lib.core.Tool;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Follows one run's events and snapshots, from any number of connections, up to its answer. */
final class RunReader {
  static final String MODE = "mode";
  static final String ASKED_MODEL = "asked_model";
  static final String SCHEMA = "schema";
  static final String TOOL = "tool";
  static final String BACKGROUND = "background";
  static final String SOURCES = "sources";
  static final String REPLAYED = "replayed";

  /** An event names its type first or last, so within this many bytes of an end. */
  private static final int TYPE_REACH = 48;

  private static final String BETWEEN_MESSAGES = "\n\n";

  /** Streamed text is held twice more, so the rest of a longer answer comes only at its end. */
  private static final int MOST_STREAMED = 2_000_000;

  private final Map<String, String> facts;
  private final Events events;
  private final String key;
  private final AnswerText streamedText = new AnswerText();
  private final Sources sources = new Sources();
  private @Nullable String id;
  private boolean announced;
  private long cursor = -1;
  private long streamed;
  private @Nullable String message;
  private @Nullable Json ending;
  private @Nullable String streamError;

  /** {@code facts} are what the answer depends on; they travel in the handle to other processes. */
  RunReader(@Nullable String id, Map<String, String> facts, Events events, String key) {
    this.id = id;
    this.facts = new HashMap<>(facts);
    this.events = events;
    this.key = key;
  }

  @Nullable String id() {
    return id;
  }

  long cursor() {
    return cursor;
  }

  boolean hasEnded() {
    return ending != null;
  }

  boolean isBackground() {
    return facts.containsKey(BACKGROUND);
  }

  /** What an {@code error} event said. It ends the stream, but perhaps not the run. */
  @Nullable String streamError() {
    return streamError;
  }

  /** Takes one event's data, and returns false when that event ends its stream. */
  boolean frame(byte[] data) {
    // Most of a stream is repeated in its last event, so without a reader it need not be parsed.
    if (!events.wantsText()) {
      int length = Math.min(data.length, TYPE_REACH);
      String ends =
          new String(data, 0, length, ISO_8859_1)
              + new String(data, data.length - length, length, ISO_8859_1);
      if (ends.contains("\"response.output_text.delta\"")) {
        events.progress("Writing the answer");
        return true;
      }
      if (ends.contains("\"response.output_item.done\"")
          || ends.contains("\"response.reasoning.search_results\"")) {
        return true;
      }
    }
    return event(Json.parseOrAbsent(data));
  }

  private boolean event(Json event) {
    long sequence = event.get("sequence_number").number(-1);
    String type = event.get("type").text();
    // A resumed stream may repeat what we have.
    if (sequence >= 0
        && sequence <= cursor
        && !event.get("response").isObject()
        && !type.equals("error")) {
      return true;
    }
    cursor = Math.max(cursor, sequence);
    switch (type) {
      case "response.created", "response.in_progress", "response.queued" ->
          identify(event.get("response"));
      case "response.output_text.delta" -> delta(event);
      case "response.reasoning.search_queries" -> searching(event.get("queries"));
      case "response.reasoning.fetch_url_queries" ->
          events.progress("Reading " + String.join(", ", event.get("urls").texts()));
      case "response.reasoning.started" -> events.progress("Thinking");
      case "response.reasoning.search_results" -> results(event);
      case "response.output_item.done" -> results(event.get("item"));
      case "response.completed", "response.incomplete", "response.cancelled" -> {
        snapshot(event.get("response"));
        return false;
      }
      case "response.failed" -> {
        Json response = event.get("response");
        Json error = event.get("error").isPresent() ? event.get("error") : response.get("error");
        identify(response);
        ending =
            new Json(
                Json.object(
                    "status",
                    "failed",
                    "error",
                    error.value(),
                    "usage",
                    response.get("usage").value()));
        return false;
      }
      case "error" -> {
        streamError = Refusal.message(event, key);
        return false;
      }
      default -> {}
    }
    return true;
  }

  /** Takes the whole run as it stands. */
  void snapshot(Json response) {
    identify(response);
    String status = response.get("status").text();
    if (status.equals("queued") || status.equals("in_progress") || status.equals("cancelling")) {
      List<Json> output = response.get("output").items();
      if (response.get("paused").isPresent()) {
        events.progress("Waiting for a token limit");
      } else if (status.equals("queued")) {
        events.progress("Queued");
      } else if (!output.isEmpty()) {
        searching(output.getLast().get("queries"));
      }
    } else if (!status.isEmpty()) {
      ending = response;
    }
  }

  private void identify(Json response) {
    if (id == null && !response.get("id").text().isBlank()) {
      id = response.get("id").text();
    }
    if (id != null && !announced && response.isObject()) {
      announced = true;
      facts.put(ApiBackend.STATUS, response.get("status").text());
      facts.put(ApiBackend.MODEL, response.get("model").text());
      // It differs on each fetch of one run, so the first is kept.
      facts.putIfAbsent(ApiBackend.CREATED_AT, Long.toString(response.get("created_at").number(0)));
      if (response.get("background").isTrue()) {
        facts.put(BACKGROUND, "");
      }
      events.started(new Handle(id, facts));
    }
  }

  private void searching(Json queries) {
    if (!queries.items().isEmpty()) {
      events.progress("Searching: " + String.join("; ", queries.texts()));
    }
  }

  private void delta(Json event) {
    String more = event.get("delta").text();
    streamed += more.length();
    // With a schema the text is rewritten at the end, so none of it is final before.
    if (more.isEmpty() || facts.containsKey(SCHEMA) || streamed > MOST_STREAMED) {
      return;
    }
    String item = event.get("item_id").text();
    String settled =
        streamedText.feed(message == null || message.equals(item) ? more : BETWEEN_MESSAGES + more);
    message = item;
    if (!settled.isEmpty()) {
      events.text(settled);
    }
  }

  private void results(Json holder) {
    for (Json result : holder.get("results").items()) {
      page(result);
      // A result of the finance tool names the pages that its figures come from.
      for (Json source : result.get("sources").items()) {
        if (source.isObject()) {
          page(source);
        } else {
          String title =
              result.get("category").text()
                  + " "
                  + String.join(", ", result.get("tickers").texts());
          sources.add(
              new Citation(
                  Sources.NO_ID, title.strip(), source.text(), result.get("content").text(), ""));
        }
      }
    }
  }

  /** The ended run's answer, or its failure. */
  Answer answer() {
    Json response = Objects.requireNonNull(ending);
    Double cost = response.get("usage").get("cost").get("total_cost").decimalOrNull();
    String status = response.get("status").text();
    if (!List.of("completed", "incomplete", "requires_action").contains(status)) {
      String said = Refusal.message(response, key);
      String cause =
          status.equals("cancelled")
              ? Run.CANCELLED
              : "Perplexity's run ended as "
                  + Text.brief(status, 30)
                  + (said.isEmpty() ? "." : ": " + said);
      throw Failure.failed(cause, "Ask again, perhaps in other words.").spent(cost);
    }
    List<Tool.Call> calls = new ArrayList<>();
    String text = read(response, calls);
    String reason = response.get("incomplete_details").get("reason").text();
    boolean capped = reason.equals("max_output_tokens");
    if (text.isBlank() && calls.isEmpty()) {
      throw (capped
              ? Failure.failed(
                  "The token cap (max_output_tokens) was used up before any text was written.",
                  "Raise --max-tokens, or leave it out.")
              : Failure.failed(
                  "Perplexity's answer is empty" + (reason.isEmpty() ? "." : " (" + reason + ")."),
                  "Ask again."))
          .spent(cost);
    }
    Sources.Cited prose = sources.cite(text);
    Sources.Cited cited = facts.containsKey(SCHEMA) ? StructuredText.clean(text, prose) : prose;
    List<String> notes = new ArrayList<>(cited.notes());
    if (status.equals("incomplete")) {
      notes.add(
          "The answer is incomplete: "
              + (capped
                  ? "it reached the token cap (--max-tokens)."
                  : reason.isEmpty() ? "Perplexity gave no reason." : reason + "."));
    }
    if (!calls.isEmpty()) {
      notes.add("This is no answer, but a round of agent mode that asked to read files.");
    } else if (cited.citations().isEmpty()) {
      notes.add("This answer has no sources.");
    }
    String model = response.get("model").text();
    String asked = facts.get(ASKED_MODEL);
    if (asked != null && !asked.equalsIgnoreCase(model)) {
      notes.add(model + " answered instead of " + asked + ".");
    }
    if (facts.containsKey(SOURCES)) {
      notes.add(
          "The API has no "
              + facts.get(SOURCES)
              + " source, so a list of such sites was searched (see pplx sources).");
    }
    if (facts.containsKey(REPLAYED)) {
      notes.add(
          "Perplexity no longer had this thread, so its text was sent again, without any files.");
    }
    Mode mode = Mode.parse(facts.getOrDefault(MODE, isBackground() ? "research" : "search"));
    return new Answer(
        cited.text(),
        cited.citations(),
        mode,
        model,
        Backend.API,
        Objects.requireNonNullElse(id, ""),
        cost,
        notes,
        calls,
        cited.reasoning());
  }

  /** Returns the text, and gathers the sources and the calls of our own tool. */
  private String read(Json response, List<Tool.Call> calls) {
    List<String> messages = new ArrayList<>();
    for (Json item : response.get("output").items()) {
      switch (item.get("type").text()) {
        case "search_results", "people_search_results", "finance_results" -> results(item);
        case "fetch_url_results" -> item.get("contents").items().forEach(this::page);
        case "message" -> {
          List<String> parts = new ArrayList<>();
          for (Json part : item.get("content").items()) {
            if (part.get("type").text().equals("output_text")) {
              parts.add(part.get("text").text());
              part.get("annotations").items().forEach(this::page);
            }
          }
          String text = String.join("", parts);
          if (!text.isEmpty()) {
            messages.add(text);
          }
        }
        case "function_call" -> {
          // Perplexity's own search shows up as a function call too.
          if (item.get("name").text().equals(facts.get(TOOL))) {
            calls.add(
                new Tool.Call(
                    item.get("call_id").text(),
                    item.get("name").text(),
                    item.get("arguments").text(),
                    item.get("thought_signature").textOrNull()));
          }
        }
        default -> {}
      }
    }
    return String.join(BETWEEN_MESSAGES, messages);
  }

  private void page(Json page) {
    String date = page.get("date").text();
    sources.add(
        new Citation(
            Math.clamp(page.get("id").number(Sources.NO_ID), Sources.NO_ID, Integer.MAX_VALUE),
            page.get("title").text(),
            page.get("url").text(),
            page.get("snippet").text(),
            date.isEmpty() ? page.get("last_updated").text() : date));
  }
}
