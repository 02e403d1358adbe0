package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Text;
import lib.host.Json;

/**
 * One turn of a thread, built up from the frames of its stream or read from the thread's document.
 * Knows every place where the site has kept an answer and its sources.
 */
public final class ThreadEntry {
  private final Map<String, Json> fields = new HashMap<>();
  private final Map<String, Json> blocks = new HashMap<>();
  private boolean missedFrames;
  private boolean over;

  /** An entry of a thread's document. It is like a last frame, but is not marked as one. */
  public static ThreadEntry stored(Json stored) {
    ThreadEntry entry = new ThreadEntry();
    entry.add(stored);
    entry.over |= entry.hasStatus("completed");
    return entry;
  }

  /** Takes the next frame. One that was not JSON is absent. */
  public void add(Json frame) {
    if (over) {
      return;
    }
    missedFrames |= !frame.isObject();
    boolean last = frame.get("final_sse_message").isTrue();
    if (last && frame.get("message_mode").text().equals("FULL") && frame.get("blocks").isArray()) {
      // The last frame may renumber the sources, so nothing older may survive beside it.
      blocks.clear();
      missedFrames = false;
    }
    frame.fields().forEach((name, value) -> fields.put(name, value));
    fields.remove("blocks");
    frame.get("blocks").items().forEach(this::addBlock);
    over = last || hasFailed();
  }

  private void addBlock(Json block) {
    String usage = block.get("intended_usage").text() + "/";
    block
        .fields()
        .forEach((name, value) -> {
          if (name.equals("diff_block")) {
            patch(usage + value.get("field").text(), value.get("patches"));
          } else if (value.isObject()) {
            blocks.put(usage + name, continued(block(usage + name), value));
          }
        });
  }

  private void patch(String key, Json patches) {
    try {
      for (Json operation : patches.items()) {
        blocks.put(key, JsonPatch.apply(block(key), operation));
      }
    } catch (JsonPatch.Misfit e) {
      missedFrames = true;
    }
  }

  /** In the oldest shape a block holds only the chunks from an offset on. */
  private static Json continued(Json earlier, Json block) {
    long offset = block.get("chunk_starting_offset").number(0);
    if (offset <= 0 || block.get("answer").isPresent()) {
      return block;
    }
    List<String> chunks =
        new ArrayList<>(earlier.get("chunks").texts().stream().limit(offset).toList());
    chunks.addAll(block.get("chunks").texts());
    return new Json(Json.object("chunks", chunks));
  }

  /** Whether the run has ended, well or badly. {@code text_completed} comes a frame too early. */
  public boolean isOver() {
    return over;
  }

  /** Whether it has ended and nothing of it is missing here. */
  public boolean isWhole() {
    return over && (!missedFrames || hasFailed());
  }

  boolean hasFailed() {
    return hasStatus("failed") || !field("error_code").text().isEmpty();
  }

  boolean hasStatus(String status) {
    return field("status").text().equalsIgnoreCase(status);
  }

  Json field(String name) {
    return fields.getOrDefault(name, Json.ABSENT);
  }

  /** The answer so far, with the site's markers. A research report follows its cover note. */
  public String text() {
    String text =
        join(
            items("WORKFLOW_ITEM_TEXT")
                .filter(ThreadEntry::isAnswer)
                .map(item -> written(item.get("payload").get("text_payload"), "text")));
    if (text.isEmpty()) {
      text = written(block("ask_text/markdown_block"), "answer");
    }
    if (text.isEmpty() && over) {
      text = oldestShape().get("answer").text();
    }
    String report = report();
    return report.contains(text) ? report : join(Stream.of(text, report));
  }

  /** Marker n means the n-th of these. */
  List<Json> sources() {
    Json results = block("web_results/web_result_block").get("web_results");
    if (!results.isArray()) {
      results = block("sources_answer_mode/sources_mode_block").get("web_results");
    }
    return (results.isArray() ? results : oldestShape().get("web_results")).items();
  }

  /** What Perplexity is doing, or nothing. */
  public String activity() {
    if (workflow().get("status").text().equals("WORKFLOW_AWAITING_USER")) {
      return "Perplexity has questions; it goes on without answers in about a minute";
    }
    Json plan = block("plan/plan_block");
    String doing =
        Stream.concat(
                plan.get("goals").items().stream().map(goal -> goal.get("description").text()),
                workflow().get("steps").items().stream().map(step -> step.get("title").text()))
            .filter(title -> !title.isBlank())
            .reduce("", (_, later) -> later);
    long percent = plan.get("pct_complete").number(0);
    return Text.brief(doing, 100) + (percent > 0 && percent < 100 ? " (" + percent + "%)" : "");
  }

  /** The clarifying questions that nobody answered. */
  List<String> lapsedQuestions() {
    boolean answered =
        items("WORKFLOW_ITEM_USER_RESPONSE")
            .map(item -> item.get("payload").get("user_response_payload").get("responses"))
            .anyMatch(responses -> !responses.items().isEmpty());
    return items("WORKFLOW_ITEM_USER_QUESTIONS")
        .filter(_ -> !answered)
        .map(item -> item.get("payload").get("user_questions_payload").get("fields"))
        .flatMap(asked -> asked.items().stream())
        .map(question -> question.get("field_name").text())
        .toList();
  }

  /** Whether the run made something that is not text, such as a file or an app. */
  boolean madeFiles() {
    return unifiedAssets().anyMatch(asset -> !asset.get("research_report").isObject());
  }

  /** Whether research has ended well, yet only its cover note or a draft of its report is here. */
  boolean lacksReport() {
    if (!field("search_mode").text().equalsIgnoreCase("research") || hasFailed() || wasStopped()) {
      return false;
    }
    List<Json> reports = reports();
    return reports.isEmpty()
        ? text().contains("](artifact:")
        : report().isEmpty() || reports.stream().allMatch(report -> isFalse(report.get("final")));
  }

  /**
   * A thread's document leaves {@code text_completed} out, which does not mean that it is false.
   */
  boolean wasStopped() {
    return isFalse(field("text_completed")) || !hasStatus("completed");
  }

  private static boolean isFalse(Json mark) {
    return mark.isPresent() && !mark.isTrue();
  }

  private String report() {
    return join(reports().stream().map(ThreadEntry::content).distinct());
  }

  /** From the first of the three places that has one with text. The request's use cases decide. */
  private List<Json> reports() {
    Stream<Json> inWorkflow =
        items().flatMap(item -> assetsOf(item.get("payload").get("sources_payload")));
    Stream<Json> inSteps =
        (over ? steps("RESEARCH_ANSWER") : Stream.<Json>empty())
            .flatMap(step -> Stream.concat(assetsOf(step), assetsOf(step.get("content"))));
    List<List<Json>> places =
        Stream.of(unifiedAssets(), inWorkflow, inSteps)
            .map(assets ->
                assets.map(asset -> asset.get("research_report")).filter(Json::isObject).toList())
            .toList();
    return places.stream()
        .filter(place -> place.stream().anyMatch(report -> !content(report).isBlank()))
        .findFirst()
        .orElse(places.stream().flatMap(List::stream).toList());
  }

  private Stream<Json> unifiedAssets() {
    return assetsOf(block("unified_assets/unified_assets_block"));
  }

  private static Stream<Json> assetsOf(Json holder) {
    return holder.get("assets").items().stream();
  }

  private static String content(Json report) {
    return report.get("source_content").text();
  }

  /** Other text items are commentary. */
  private static boolean isAnswer(Json item) {
    return item.get("variant").text().equals("answer")
        || item.get("payload").get("text_payload").get("variant").text().equals("answer");
  }

  private static String written(Json holder, String wholeName) {
    String whole = holder.get(wholeName).text();
    return whole.isEmpty() ? String.join("", holder.get("chunks").texts()) : whole;
  }

  private static String join(Stream<String> parts) {
    return parts.filter(part -> !part.isBlank()).collect(Collectors.joining("\n\n"));
  }

  /** JSON inside JSON inside the frame's {@code text}. */
  private Json oldestShape() {
    return steps("FINAL")
        .map(step -> embedded(step.get("content").get("answer")))
        .findFirst()
        .orElse(Json.ABSENT);
  }

  private Stream<Json> steps(String type) {
    return embedded(field("text")).items().stream()
        .filter(step -> step.get("step_type").text().equals(type));
  }

  private static Json embedded(Json text) {
    return Json.parseOrAbsent(text.text().getBytes(UTF_8));
  }

  private Stream<Json> items(String type) {
    return items().filter(item -> item.get("type").text().equals(type));
  }

  private Stream<Json> items() {
    return workflow().get("steps").items().stream()
        .flatMap(step -> step.get("items").items().stream());
  }

  private Json workflow() {
    return block("workflow_root/workflow_block");
  }

  private Json block(String key) {
    return blocks.getOrDefault(key, Json.ABSENT);
  }
}
