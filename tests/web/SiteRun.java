package tests.web;

import static lib.host.Json.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import lib.host.Json;

/** One turn on the stand-in site, and the frames that tell it. */
public final class SiteRun {
  private static final Map<String, String> MODES =
      Map.of(
          "pplx_alpha", "RESEARCH",
          "pplx_agentic_research", "AGENTIC_RESEARCH",
          "pplx_study", "STUDY",
          "pplx_beta", "STUDIO");

  static final String COVER_NOTE = "Here is [the report](artifact:report).";

  public final String entry = UUID.randomUUID().toString();
  public final String thread;
  public final String question;
  public final Json params;
  final String context;
  final Script script;
  volatile boolean terminated;
  volatile int sent;

  SiteRun(Json request, SiteRun earlier, Script script) {
    question = request.get("query_str").text();
    params = request.get("params");
    thread = earlier == null ? entry : earlier.thread;
    context = earlier == null ? UUID.randomUUID().toString() : earlier.context;
    this.script = script;
  }

  public String model() {
    return params.get("model_preference").text();
  }

  public boolean wasTerminated() {
    return terminated;
  }

  public boolean isIncognito() {
    return params.get("is_incognito").isTrue();
  }

  boolean isHeld() {
    return script.holdAt >= 0 && script.released.getCount() > 0 && !terminated;
  }

  int frameCount() {
    return opening() + script.chunks + 2;
  }

  private int opening() {
    return script.clarifies ? 3 : 1;
  }

  Map<String, Object> frame(int index) {
    if (index == frameCount() - 1) {
      return last();
    }
    if (index == 0) {
      return snapshot(1);
    }
    int chunk = index - opening();
    if (chunk < 0) {
      var status = index == 1 ? "WORKFLOW_AWAITING_USER" : "WORKFLOW_AWAITING_NEXT_STEPS";
      return pending(
          List.of(
              diff(
                  "workflow_root",
                  "workflow_block",
                  patch("replace", "/status", status),
                  patch("add", "/steps/0/items/-", clarification().get(index - 1)))));
    }
    if (chunk == script.chunks) {
      var frame = pending(List.of());
      frame.putAll(object("text_completed", true, "final", true));
      return frame;
    }
    return pending(List.of(more(chunk)));
  }

  /** The state after this many frames, with every block whole. */
  Map<String, Object> snapshot(int frames) {
    int chunks = Math.clamp(frames - opening(), 0, script.chunks);
    var urls = script.draft.equals(script.text) ? script.urls : script.urls.reversed();
    return pending(
        blocks(IntStream.range(0, chunks).mapToObj(this::chunk).toList(), "", urls, true));
  }

  Map<String, Object> last() {
    return last(script.streamsReport);
  }

  private Map<String, Object> last(boolean withReport) {
    var text = terminated ? chunk(0) : script.text;
    var frame = pending(blocks(List.of(text), text, script.urls, withReport));
    frame.putAll(object("status", "COMPLETED", "final", true, "final_sse_message", true));
    frame.putAll(object("message_mode", "FULL", "text_completed", !terminated));
    frame.put("_extras", object("subscription_tier", "pro"));
    if (script.shape == Script.Shape.OLDEST) {
      var answer = Json.write(object("answer", text, "web_results", results(script.urls)));
      var step = object("step_type", "FINAL", "content", object("answer", answer));
      frame.put("text", Json.write(List.of(object("step_type", "INITIAL_QUERY"), step)));
      frame.put("blocks", List.of());
    }
    if (script.shape == Script.Shape.STEP_REPORT && withReport) {
      var step = object("step_type", "RESEARCH_ANSWER", "assets", assets(text, !terminated));
      frame.put("text", Json.write(List.of(object("step_type", "INITIAL_QUERY"), step)));
    }
    frame.putAll(script.lastFields);
    return frame;
  }

  /** As the thread's document has it. */
  Map<String, Object> stored(boolean withAssets) {
    var stored = last(withAssets && script.storesReport);
    stored.keySet().removeAll(Set.of("final", "final_sse_message", "message_mode", "_extras"));
    stored.remove("text_completed", true);
    return stored;
  }

  private Map<String, Object> pending(List<Object> blocks) {
    var frame = object("backend_uuid", entry, "context_uuid", context, "thread_url_slug", thread);
    frame.putAll(object("frontend_uuid", params.get("frontend_uuid"), "blocks", blocks));
    frame.putAll(object("display_model", model(), "user_selected_model", model()));
    frame.putAll(object("search_mode", MODES.getOrDefault(model(), "SEARCH"), "status", "PENDING"));
    frame.putAll(object("text_completed", false, "final_sse_message", false));
    frame.putAll(object("message_mode", "STREAMING", "read_write_token", StandInSite.TOKEN));
    frame.put("privacy_state", isIncognito() ? "INCOGNITO" : "NONE");
    return frame;
  }

  private List<Object> blocks(
      List<String> chunks, String whole, List<String> urls, boolean withReport) {
    var search = new ArrayList<Object>(List.of(textItem("commentary", List.of(), "Let me look.")));
    if (script.clarifies && !whole.isEmpty()) {
      search.addAll(clarification());
    }
    var steps = new ArrayList<Object>();
    steps.add(object("title", "Searching the web", "items", search));
    var blocks = new ArrayList<Object>();
    switch (script.shape) {
      case WORKFLOW ->
          steps.add(object("title", "", "items", List.of(textItem("answer", chunks, whole))));
      case MARKDOWN, OLDEST -> {
        blocks.add(markdown("ask_text_0_markdown", chunks, whole, 0));
        blocks.add(markdown("ask_text", chunks, whole, 0));
      }
      case REPORT, WORKFLOW_REPORT, STEP_REPORT -> {
        blocks.add(markdown("ask_text", List.of(), whole.isEmpty() ? "" : COVER_NOTE, 0));
        blocks.add(block("plan", "plan_block", object("goals", List.of(), "pct_complete", 40)));
        var assets = assets(String.join("", chunks), !whole.isEmpty() && !terminated);
        if (withReport && script.shape == Script.Shape.REPORT) {
          blocks.add(report(assets));
        } else if (withReport && script.shape == Script.Shape.WORKFLOW_REPORT) {
          var sources = item("SOURCES", object("sources_payload", object("assets", assets)));
          steps.add(object("title", "", "items", List.of(sources)));
        }
      }
    }
    blocks.add(
        block(
            "workflow_root",
            "workflow_block",
            object("status", "WORKFLOW_PENDING", "steps", steps)));
    if (!urls.isEmpty()) {
      blocks.add(block("web_results", "web_result_block", object("web_results", results(urls))));
    }
    return blocks;
  }

  private Object more(int index) {
    var path = "/steps/1/items/0/payload/text_payload/chunks/";
    return switch (script.shape) {
      case WORKFLOW ->
          diff("workflow_root", "workflow_block", patch("add", path + index, chunk(index)));
      case MARKDOWN ->
          diff("ask_text", "markdown_block", patch("add", "/chunks/" + index, chunk(index)));
      case OLDEST -> markdown("ask_text", List.of(chunk(index)), "", index);
      case REPORT -> report(assets(script.draft.substring(0, boundary(index + 1)), false));
      case WORKFLOW_REPORT -> {
        var assets = assets(script.draft.substring(0, boundary(index + 1)), false);
        var place = "/steps/1/items/0/payload/sources_payload/assets";
        yield diff("workflow_root", "workflow_block", patch("replace", place, assets));
      }
      case STEP_REPORT -> markdown("ask_text", List.of(), "", 0);
    };
  }

  private String chunk(int index) {
    return script.draft.substring(boundary(index), boundary(index + 1));
  }

  private int boundary(int index) {
    int at = (int) ((long) script.draft.length() * index / script.chunks);
    return at > 0 && Character.isHighSurrogate(script.draft.charAt(at - 1)) ? at + 1 : at;
  }

  private static List<Object> clarification() {
    var fields = List.of(object("field_name", "Which years?", "options", List.of()));
    return List.of(
        item("USER_QUESTIONS", object("user_questions_payload", object("fields", fields))),
        item("USER_RESPONSE", object("user_response_payload", object("responses", List.of()))));
  }

  private static Object textItem(String variant, List<String> chunks, String whole) {
    var payload = object("text", whole, "chunks", chunks, "variant", variant);
    return item("TEXT", object("text_payload", payload));
  }

  private static Object item(String type, Object payload) {
    return object("type", "WORKFLOW_ITEM_" + type, "payload", payload);
  }

  private static Object markdown(String usage, List<String> chunks, String whole, int offset) {
    var answer = whole.isEmpty() ? null : whole;
    return block(
        usage,
        "markdown_block",
        object("chunks", chunks, "chunk_starting_offset", offset, "answer", answer));
  }

  private static List<Object> assets(String report, boolean finished) {
    return List.of(object("research_report", object("source_content", report, "final", finished)));
  }

  private static Object report(List<Object> assets) {
    return block("unified_assets", "unified_assets_block", object("assets", assets));
  }

  private static List<?> results(List<String> urls) {
    return urls.stream()
        .map(url -> object("name", "Title of " + url.replaceAll(".*/", ""), "url", url))
        .toList();
  }

  private static Object block(String usage, String field, Object value) {
    return object("intended_usage", usage, field, value);
  }

  private static Object diff(String usage, String field, Object... patches) {
    return block(usage, "diff_block", object("field", field, "patches", List.of(patches)));
  }

  private static Object patch(String op, String path, Object value) {
    return object("op", op, "path", path, "value", value);
  }
}
