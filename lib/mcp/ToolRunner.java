package lib.mcp;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Failure;
import lib.core.Names;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Json;
import lib.store.Setting;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/** Runs tools: logs each call, and turns a failure into a result that a model can act on. */
final class ToolRunner {
  private static final int LOGGED_CHARACTERS = 8192;

  private final Host host;
  private final Settings settings;
  private final ServerLog log;
  private final boolean offersGetResult;

  ToolRunner(Host host, Settings settings, ServerLog log, boolean offersGetResult) {
    this.offersGetResult = offersGetResult;
    this.host = host;
    this.settings = settings;
    this.log = log;
  }

  ToolResult run(McpTool tool, @Nullable Map<String, Object> given, ToolCall call) {
    Json received = new Json(given);
    boolean mayQuote = keepsHistory();
    Map<String, Object> facts = facts(tool, received, mayQuote);
    if (tool.limit() != null) {
      call.shorten(tool.limit());
    }
    facts.put("timeout_ms", call.limit().toMillis());
    log.record(ServerLog.Severity.INFO, tool.name() + ".start", facts);
    try {
      if (call.isCancelled()) {
        throw Failure.interrupted();
      }
      ToolResult result = tool.handler().apply(new ToolArguments(tool, received), call);
      close(ServerLog.Severity.INFO, tool.name() + ".success", "ok", call, facts, result.facts());
      return result;
    } catch (RuntimeException | Error thrown) {
      Failure failure = Failure.of(thrown);
      String status = status(failure);
      // A message can quote the question.
      String cause = mayQuote ? cut(failure.getMessage()) : Names.of(failure.kind());
      close(
          level(failure),
          tool.name() + "." + status,
          status,
          call,
          facts,
          Json.object("exception", cause));
      return error(failure);
    }
  }

  ToolResult error(Failure failure) {
    return ToolResult.error(hidden(ToolAdvice.explain(host, failure, offersGetResult)));
  }

  /** The arguments as they came, before any trimming or clamping. */
  private Map<String, Object> facts(McpTool tool, Json received, boolean mayQuote) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    HexFormat hex = HexFormat.of();
    Map<String, Object> facts =
        Json.object(
            "request_id", hex.toHexDigits(random.nextLong()) + hex.toHexDigits(random.nextLong()));
    if (tool.input().names().contains("query")) {
      String query = received.get("query").text();
      facts.putAll(
          Json.object(
              "query",
              mayQuote ? cut(query) : null,
              "query_length",
              query.codePointCount(0, query.length())));
    }
    if (tool.input().names().contains("num_results")) {
      Object count =
          Objects.requireNonNullElse(
              received.get("num_results").value(), RankedSearchTools.USUAL_COUNT);
      facts.putAll(
          Json.object(
              "num_results",
              count instanceof Number ? count : mayQuote ? cut(count.toString()) : null));
    }
    return facts;
  }

  private void close(
      ServerLog.Severity level,
      String event,
      String status,
      ToolCall call,
      Map<String, Object> facts,
      Map<String, Object> more) {
    Map<String, Object> all = new LinkedHashMap<>(facts);
    all.put("duration_ms", call.elapsed().toMillis());
    all.put("provider_status", status);
    all.putAll(more);
    log.record(level, event, all);
  }

  /** Damaged settings may have had history off, so they count as off. */
  private boolean keepsHistory() {
    try {
      return settings.isOn(Setting.HISTORY, true);
    } catch (Failure damaged) {
      return false;
    }
  }

  private String cut(String text) {
    String safe = hidden(text);
    return safe.length() <= LOGGED_CHARACTERS ? safe : Text.brief(safe, LOGGED_CHARACTERS);
  }

  private String hidden(String text) {
    return ApiKey.hide(text, host);
  }

  private static String status(Failure failure) {
    return switch (failure.kind()) {
      case USAGE -> "invalid_input";
      case SETUP -> "auth_error";
      case FAILED, NETWORK -> "provider_error";
      case INTERRUPTED -> "cancelled";
    };
  }

  private static ServerLog.Severity level(Failure failure) {
    return switch (failure.kind()) {
      case USAGE -> ServerLog.Severity.WARNING;
      case SETUP, FAILED, NETWORK -> ServerLog.Severity.ERROR;
      case INTERRUPTED -> ServerLog.Severity.INFO;
    };
  }
}
