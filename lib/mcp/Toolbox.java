package lib.mcp;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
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
final class Toolbox {
  private static final int LOGGED_CHARACTERS = 8192;

  private final Host host;
  private final Settings settings;
  private final List<ToolSpec> tools;
  private final Log log;

  Toolbox(Host host, Settings settings, List<ToolSpec> tools, Log log) {
    this.host = host;
    this.settings = settings;
    this.tools = tools;
    this.log = log;
  }

  List<ToolSpec> tools() {
    return tools;
  }

  Outcome run(ToolSpec tool, @Nullable Map<String, Object> given, Call call) {
    Json received = new Json(given);
    boolean mayQuote = keepsHistory();
    Map<String, Object> facts = facts(tool, received, mayQuote);
    if (tool.deadline() != null) {
      call.shorten(tool.deadline());
    }
    facts.put("timeout_ms", call.limit().toMillis());
    log.record(Log.Level.INFO, tool.name() + ".start", facts);
    try {
      if (call.isCancelled()) {
        throw Failure.interrupted();
      }
      Outcome outcome = tool.handler().apply(new Arguments(tool, received), call);
      close(Log.Level.INFO, tool.name() + ".success", "ok", call, facts, outcome.facts());
      return outcome;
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
      return new Outcome(hidden(ToolAdvice.explain(host, failure)), null, Map.of());
    }
  }

  /** The arguments as they came, before any trimming or clamping. */
  private Map<String, Object> facts(ToolSpec tool, Json received, boolean mayQuote) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    HexFormat hex = HexFormat.of();
    Map<String, Object> facts =
        Json.object(
            "request_id", hex.toHexDigits(random.nextLong()) + hex.toHexDigits(random.nextLong()));
    if (tool.parameters().containsKey("query")) {
      String query = received.get("query").text();
      facts.putAll(
          Json.object(
              "query",
              mayQuote ? cut(query) : null,
              "query_length",
              query.codePointCount(0, query.length())));
    }
    if (tool.parameters().containsKey("num_results")) {
      Object count =
          Objects.requireNonNullElse(received.get("num_results").value(), RankedSearch.USUAL_COUNT);
      facts.putAll(
          Json.object(
              "num_results",
              count instanceof Number ? count : mayQuote ? cut(count.toString()) : null));
    }
    return facts;
  }

  private void close(
      Log.Level level,
      String event,
      String status,
      Call call,
      Map<String, Object> facts,
      Map<String, Object> more) {
    Map<String, Object> all = new LinkedHashMap<>(facts);
    all.put("duration_ms", call.elapsedMillis());
    all.put("provider_status", status);
    all.putAll(more);
    log.record(level, event, all);
  }

  /** Settings that cannot be read might say no. */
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

  private static Log.Level level(Failure failure) {
    return switch (failure.kind()) {
      case USAGE -> Log.Level.WARNING;
      case SETUP, FAILED, NETWORK -> Log.Level.ERROR;
      case INTERRUPTED -> Log.Level.INFO;
    };
  }
}
