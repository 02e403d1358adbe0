package lib.api;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Check;
import lib.core.Choice;
import lib.core.Conversation;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Money;
import lib.core.Names;
import lib.core.Question;
import lib.core.Source;
import lib.core.StopSignal;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Answers through {@code /v1/agent}, paid for by the API key's account. */
public final class ApiBackend implements Backend {
  /** Keys of a handle's data: what Perplexity said of the run when we last looked. */
  public static final String STATUS = "status";

  public static final String MODEL = "model";
  public static final String CREATED_AT = "created_at";

  /** The cause given for a run that someone cancelled. */
  public static final String CANCELLED = "The run was cancelled.";

  /** How runs are started and waited for. */
  public enum Style {
    /** Streamed; in the background upstream if the level is slow. */
    ANSWER,
    /** Streamed, and always in the background upstream. */
    JOB,
    /**
     * In the background, with one look only: a run still going fails as interrupted and running.
     */
    JOB_WITHOUT_WAITING
  }

  private final Host host;
  private final Http http;
  private final Style style;

  public ApiBackend(Host host, ApiOptions options) {
    this(host, options, Style.ANSWER);
  }

  public ApiBackend(Host host, ApiOptions options, Style style) {
    this.host = host;
    this.style = style;
    http = new Http(host, options, true);
  }

  /** Whether the run was started as a job that outlives its connection. */
  public static boolean isJob(Handle handle) {
    return handle.data().containsKey(RunReader.BACKGROUND);
  }

  @Override
  public String name() {
    return API;
  }

  @Override
  public boolean isSetUp() {
    return !ApiKey.cleaned(host).isEmpty();
  }

  @Override
  public Set<Feature> features() {
    return Set.of(Feature.values());
  }

  @Override
  public Set<Mode> modes() {
    return Set.of(Mode.SEARCH, Mode.REASON, Mode.RESEARCH);
  }

  @Override
  public void check(Question question) {
    if (!modes().contains(question.mode())) {
      throw Failure.usage(
          "The API has no " + question.mode() + " mode.",
          "Use search, reason or research, or --backend web.");
    }
    Level level = Level.of(question);
    if (question.uses(Feature.DOMAINS) && !Requests.sites(question).isEmpty()) {
      throw Failure.usage(
          "On the API, --sources without web is itself a list of domains.",
          "Give the sources or the domains, not both.");
    }
    if (question.holdsLocalFiles() && !level.name().equals("fast")) {
      throw Failure.usage(
          "The level "
              + level.name()
              + " can fetch URLs, which could carry this thread's local files out.",
          "Use search mode, with the level fast or a provider/name model.");
    }
  }

  @Override
  public Mode modeOf(Question question) {
    return Level.of(question).mode();
  }

  @Override
  public double estimateUsd(Question question) {
    return Level.of(question).estimateUsd();
  }

  @Override
  public String describe(Question question) {
    return http.describe(call(question, false));
  }

  /** What looking at this run, or cancelling it, would send. */
  public String describe(String id, boolean cancel) {
    return http.describe(cancel ? AgentRun.cancelling(id) : Call.get(AgentRun.path(id)));
  }

  @Override
  public Answer ask(Question question, Events events, StopSignal stop) {
    Conversation thread = question.conversation();
    for (boolean replay = false; ; replay = true) {
      Call call = call(question, replay);
      try {
        return run(null, facts(question, replay), events, stop).submit(call);
      } catch (Refusal refusal) {
        // An expired or cut-short thread gets a bare 400, which is free; its text still works.
        if (replay || refusal.status() != 400 || thread == null || thread.turns().isEmpty()) {
          throw refusal.toFailure(call.risk());
        }
      }
    }
  }

  @Override
  public Answer collect(Handle handle, Events events, StopSignal stop) {
    return run(handle.id(), handle.data(), events, stop).collect();
  }

  @Override
  public void warmUp() {
    Preload.start(host);
  }

  /** Asks Perplexity to end a run. False if it had ended already or is unknown. */
  public boolean cancel(String id) {
    return AgentRun.cancel(http, id, new StopSignal());
  }

  private AgentRun run(
      @Nullable String id, Map<String, String> facts, Events events, StopSignal stop) {
    return new AgentRun(
        http,
        new RunReader(id, facts, events, http.key()),
        stop,
        style != Style.JOB_WITHOUT_WAITING);
  }

  private boolean inBackground(Level level) {
    return style != Style.ANSWER || !level.isQuick();
  }

  private Call call(Question question, boolean replay) {
    Level level = Level.of(question);
    boolean stream = style != Style.JOB_WITHOUT_WAITING;
    return new Call(
        "/v1/agent",
        Requests.agent(question, inBackground(level), stream, replay),
        stream,
        level.isCheap() ? Call.Risk.CHEAP : Call.Risk.DEAR);
  }

  private Map<String, String> facts(Question question, boolean replay) {
    Level level = Level.of(question);
    Map<String, String> facts = new HashMap<>();
    Json.object(
            RunReader.MODE, level.mode(),
            RunReader.ASKED_MODEL, level.model(),
            RunReader.SCHEMA, question.schema() == null ? null : "",
            RunReader.TOOL, question.tool() == null ? null : question.tool().name(),
            RunReader.BACKGROUND, inBackground(level) ? "" : null,
            RunReader.SOURCES,
                Requests.sites(question).isEmpty() ? null : Names.join(question.sources()),
            RunReader.REPLAYED, replay ? "" : null)
        .forEach((name, value) -> facts.put(name, value.toString()));
    return facts;
  }

  @Override
  public Map<String, String> status() {
    Map<String, String> status = new LinkedHashMap<>();
    status.put("mode", Mode.SEARCH.toString());
    status.put("model", "fast");
    status.put("key", isSetUp() ? "set" : "not set");
    status.put("address", http.network().base());
    return status;
  }

  /** The levels and aliases, then the live list when there is a key to fetch it with. */
  @Override
  public List<Choice> models() {
    List<Choice> models = new ArrayList<>(Level.LEVELS);
    models.addAll(Level.ALIASES);
    if (isSetUp()) {
      for (Json model : liveModels()) {
        Double in = model.get("pricing").get("input").decimalOrNull();
        Double out = model.get("pricing").get("output").decimalOrNull();
        String price =
            in == null || out == null
                ? ""
                : Money.format(in) + " in, " + Money.format(out) + " out per million tokens";
        models.add(new Choice(model.get("id").text(), "model", price));
      }
    }
    return models;
  }

  private List<Json> liveModels() {
    return http.json(Call.get("/v1/models"), new StopSignal()).get("data").items();
  }

  @Override
  public List<Choice> sources() {
    List<Choice> sources = new ArrayList<>();
    for (Source source : Source.values()) {
      List<String> sites = Requests.SITES.get(source);
      sources.add(
          new Choice(
              source.toString(),
              "",
              sites == null
                  ? "the whole web; a list with it restricts nothing"
                  : String.join(", ", sites)));
    }
    return sources;
  }

  @Override
  public List<Check> diagnose() {
    return List.of(
        Check.of(
            "proxy", () -> http.network().proxy().map(proxy -> "through " + proxy).orElse("none")),
        Check.of("key", () -> "accepted; " + liveModels().size() + " models on offer"),
        Check.untested("credit", "no free call shows the balance"));
  }
}
