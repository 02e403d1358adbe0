package tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import lib.host.Json;

/** A run on the stand-in. It goes on whether or not anyone is connected. */
final class PlayedRun {
  final String id = "resp_" + UUID.randomUUID();
  final Json request;
  final Script script;
  private final long writesAt;
  private volatile boolean cancelled;
  private volatile boolean writing;

  PlayedRun(Json request, Script script) {
    this.request = request;
    this.script = script;
    writesAt = System.nanoTime() + script.delay.toNanos();
  }

  boolean isGoing() {
    return !cancelled && (script.gate.getCount() > 0 || System.nanoTime() < writesAt || writing);
  }

  void cancel() {
    cancelled = true;
  }

  void awaitEnd() throws InterruptedException {
    while (!cancelled && !script.gate.await(10, TimeUnit.MILLISECONDS)) {
      Thread.yield();
    }
    while (!cancelled && System.nanoTime() < writesAt) {
      TimeUnit.NANOSECONDS.sleep(Math.min(10_000_000, writesAt - System.nanoTime()));
    }
  }

  Map<String, Object> snapshot() {
    return isGoing() ? running("in_progress", searches()) : ended();
  }

  /** Until it ends, a background run gives its level as the model. */
  Map<String, Object> running(String status, List<Object> output) {
    var background = request.get("background").isTrue();
    var response =
        Json.object(
            "id",
            id,
            "object",
            "response",
            "status",
            status,
            "background",
            background,
            "created_at",
            Instant.now().getEpochSecond(),
            "model",
            background ? request.get("effort").text() : model(),
            "output",
            output);
    List.of("error", "usage", "incomplete_details", "completed_at")
        .forEach(name -> response.put(name, null));
    return response;
  }

  private Map<String, Object> ended() {
    var output = searches();
    if (cancelled) {
      var response = running("cancelled", output);
      response.put(
          "error", Json.object("code", "cancelled", "type", "cancelled", "message", "cancelled"));
      return response;
    }
    var function =
        request.get("tools").items().stream()
            .filter(tool -> tool.get("type").text().equals("function"))
            .map(tool -> tool.get("name").text())
            .findFirst();
    for (int i = 0; i < script.calls.size(); i++) {
      var call = "call_" + id.substring(5, 13) + i;
      output.add(
          Json.object(
              "type",
              "function_call",
              "call_id",
              call,
              "name",
              function.orElse("read_local"),
              "arguments",
              script.calls.get(i),
              "thought_signature",
              "sig-" + call));
    }
    if (!script.text.isEmpty()) {
      output.add(
          message(
              List.of(
                  Json.object(
                      "type", "output_text", "text", script.text, "annotations", List.of()))));
    }
    var response = running("completed", output);
    response.putAll(
        Json.object(
            "model",
            model(),
            "completed_at",
            Instant.now().getEpochSecond(),
            "usage",
            Json.object("cost", Json.object("currency", "USD", "total_cost", script.costUsd))));
    response.putAll(script.ending);
    return response;
  }

  private String model() {
    return request.get("model").isPresent()
        ? request.get("model").text()
        : request.get("effort").text().equals("high")
            ? "openai/gpt-6.1-terra"
            : "openai/gpt-6-luna";
  }

  /** A bare model does not search. */
  private List<Object> searches() {
    var items = new ArrayList<Object>();
    if (request.get("effort").isPresent()
        || request.get("preset").isPresent()
        || request.get("tools").isArray()) {
      script.searches.forEach(results ->
          items.add(
              Json.object(
                  "type", "search_results", "queries", List.of("the query"), "results", results)));
    }
    return items;
  }

  private static Map<String, Object> message(Object content) {
    var message =
        Json.object("type", "message", "id", "msg_1", "role", "assistant", "status", "completed");
    message.put("content", content);
    return message;
  }

  /**
   * Sends the events after this sequence number, in the recorded order and with the recorded gaps.
   */
  void stream(Exchange exchange, long after) throws IOException, InterruptedException {
    var out = new Sender(exchange, after);
    exchange.beginStream();
    out.event(
        "created",
        "response",
        running(request.get("background").isTrue() ? "queued" : "in_progress", List.of()));
    out.event("in_progress", "response", running("in_progress", List.of()));
    for (var search : searches()) {
      out.event(
          "output_item.added",
          "item",
          Json.object(
              "type",
              "function_call",
              "name",
              "search_web",
              "call_id",
              "call_s",
              "arguments",
              "{}"));
      out.event(
          "reasoning.search_queries",
          "queries",
          List.of("the query"),
          "thought",
          "Searching the web...");
      out.event("reasoning.search_results", "results", new Json(search).get("results"));
      out.event("output_item.done", "item", search);
    }
    out.flush();
    awaitEnd();
    var text = cancelled ? "" : Objects.requireNonNullElse(script.streamed, script.text);
    out.event("output_item.added", "item", message(null));
    writing = !script.pace.isZero();
    try {
      for (int at = 0; at < text.length() && !cancelled; ) {
        int end = Math.min(text.length(), at + script.deltaChars);
        end += Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
        out.event(
            "output_text.delta",
            "delta",
            text.substring(at, end),
            "item_id",
            "msg_1",
            "content_index",
            0);
        at = end;
        if (!script.pace.isZero()) {
          out.flush();
          Thread.sleep(script.pace);
        }
      }
    } finally {
      writing = false;
    }
    out.event("output_text.done", "text", text, "item_id", "msg_1");
    var response = ended();
    out.event(String.valueOf(response.get("status")), "response", response);
    out.flush();
    script.endOfBody.await();
    exchange.endStream();
  }

  private final class Sender {
    private final Exchange exchange;
    private final long after;
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private long sequence = -2;
    private int sent;

    Sender(Exchange exchange, long after) {
      this.exchange = exchange;
      this.after = after;
    }

    void event(String type, Object... fields) throws IOException {
      sequence += 2;
      if (sequence <= after) {
        return;
      }
      var event = Json.object(fields);
      event.putAll(Json.object("sequence_number", sequence, "type", "response." + type));
      var frame =
          ("event: response." + type + "\ndata: " + Json.write(event) + "\n\n").getBytes(UTF_8);
      var cut = sent++ == script.cutAfter;
      pending.write(frame, 0, cut ? frame.length / 2 : frame.length);
      if (cut || pending.size() > 16_000) {
        flush();
      }
      if (cut) {
        exchange.hangUp();
        throw new IOException("cut as scripted");
      }
    }

    void flush() throws IOException {
      exchange.send(pending.toByteArray(), script.chunkBytes);
      pending.reset();
    }
  }
}
