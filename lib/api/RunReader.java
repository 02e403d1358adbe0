package lib.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Objects;
import lib.core.Answer;
import lib.core.AnswerText;
import lib.core.Events;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Follows one run's events and snapshots, from any number of connections, until it has ended. */
final class RunReader {
  /** An event names its type first or last, so within this many bytes of an end. */
  private static final int TYPE_REACH = 48;

  /**
   * A view keeps copies of what it is streamed. To bound them, text past this many characters is
   * not passed on, and is shown once the answer is whole.
   */
  private static final int MOST_STREAMED = 2_000_000;

  private final Events events;
  private final String key;
  private final AnswerText streamedText = new AnswerText();
  private final StringBuilder unshown = new StringBuilder();
  private final RunOutput output;
  private RunFacts facts;
  private @Nullable String id;
  private boolean announced;
  private long cursor = -1;
  private long streamed;
  private @Nullable String message;
  private @Nullable Json ending;
  private @Nullable String streamError;

  RunReader(@Nullable String id, RunFacts facts, Events events, String key) {
    this.id = id;
    this.facts = facts;
    output = new RunOutput(key);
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
    return facts.background();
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
      case "response.reasoning.search_results" -> output.results(event);
      case "response.output_item.done" -> output.results(event.get("item"));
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
      List<Json> items = response.get("output").items();
      if (response.get("paused").isPresent()) {
        events.progress("Waiting for a token limit");
      } else if (status.equals("queued")) {
        events.progress("Queued");
      } else if (!items.isEmpty()) {
        searching(items.getLast().get("queries"));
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
      facts = facts.seeing(response);
      events.started(facts.handle(id));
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
    if (more.isEmpty() || facts.asked().schema() || streamed > MOST_STREAMED) {
      return;
    }
    String item = event.get("item_id").text();
    unshown
        .append(message == null || message.equals(item) ? "" : RunOutput.BETWEEN_MESSAGES)
        .append(more);
    message = item;
  }

  /**
   * Passes on the text so far. Deltas that arrive together go as one, which saves a flush for each.
   */
  void showText() {
    String settled = unshown.isEmpty() ? "" : streamedText.feed(unshown.toString());
    unshown.setLength(0);
    if (!settled.isEmpty()) {
      events.text(settled);
    }
  }

  /** The ended run's answer, or its failure. */
  Answer answer(SharedFiles files) {
    return output.answer(
        Objects.requireNonNullElse(id, ""), facts, Objects.requireNonNull(ending), files);
  }
}
