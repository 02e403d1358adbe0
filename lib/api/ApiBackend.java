package lib.api;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lib.core.Answer;
import lib.core.BackgroundRuns;
import lib.core.Check;
import lib.core.Choice;
import lib.core.Conversation;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Money;
import lib.core.Options;
import lib.core.Price;
import lib.core.Question;
import lib.core.Source;
import lib.core.StopSignal;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Answers through {@code /v1/agent}, paid for by the API key's account. */
public final class ApiBackend implements BackgroundRuns {
  private static final String ID_PREFIX = "resp_";
  private static final int MAX_DOMAINS = 20;

  private final Host host;
  private final ApiOptions options;
  private final ApiCaller caller;
  private @Nullable ApiSearch search;
  private @Nullable ApiPages pages;

  public ApiBackend(Host host, ApiOptions options) {
    this.host = host;
    this.options = options;
    caller = new ApiCaller(host, options, true);
  }

  /** Ranked search. A client asks for it always with the same {@code impatient}. */
  public synchronized ApiSearch search(boolean impatient) {
    if (search == null) {
      search = impatient ? ApiSearch.impatient(host, options) : new ApiSearch(host, options);
    }
    return search;
  }

  public synchronized ApiPages pages() {
    if (pages == null) {
      pages = new ApiPages(host, options);
    }
    return pages;
  }

  /** The levels that a model can name, from the quickest. */
  public static List<String> levels() {
    return Level.LEVELS.stream().map(Choice::id).toList();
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
    return EnumSet.complementOf(EnumSet.of(Feature.INCOGNITO));
  }

  @Override
  public Set<Mode> modes() {
    return Set.of(Mode.SEARCH, Mode.REASON, Mode.RESEARCH);
  }

  @Override
  public boolean isPaid() {
    return true;
  }

  @Override
  public boolean boundsSilence() {
    return true;
  }

  @Override
  public boolean recognises(String id) {
    return id.startsWith(ID_PREFIX);
  }

  @Override
  public void check(Options asked) {
    if (!modes().contains(asked.mode())) {
      throw Failure.usage(
          "The API has no " + asked.mode() + " mode.",
          "Use search, reason or research, or the web backend.");
    }
    BackgroundRuns.super.check(asked);
    Level level = Level.of(asked);
    if (asked.filters().hasDomains() && !Requests.sites(asked).isEmpty()) {
      throw Failure.usage(
          "On the API, sources without web are themselves a list of domains.",
          "Give the sources or the domains, not both.");
    }
    if (asked.filters().domainCount() > MAX_DOMAINS) {
      throw Failure.usage(
          "More than " + MAX_DOMAINS + " domains.",
          "Leave some out. Only a ranked search takes more.");
    }
    if (asked.holdsLocalFiles() && !level.name().equals("fast")) {
      throw Failure.usage(
          "The level "
              + level.name()
              + " can fetch URLs, which could carry this thread's local files out.",
          "Use search mode, with the level fast or a provider/name model.");
    }
  }

  @Override
  public Mode modeOf(Options asked) {
    return Level.of(asked).mode();
  }

  @Override
  public Optional<Price> priceOf(Options asked) {
    return Optional.of(Level.of(asked).price());
  }

  @Override
  public String typedAs(Choice model) {
    return model.id();
  }

  @Override
  public String describe(Question question) {
    return caller.describe(call(question, true, false));
  }

  /** What {@link #submit} would send. */
  public String describeSubmit(Question question) {
    return caller.describe(call(question, false, false));
  }

  /** What looking at this run, or cancelling it, would send. */
  public String describe(String id, boolean cancel) {
    return caller.describe(cancel ? AgentRun.cancelling(id) : ApiCall.get(AgentRun.path(id)));
  }

  @Override
  public Answer ask(Question question, Events events, StopSignal stop) {
    return send(question, true, events, stop).await();
  }

  @Override
  public Optional<Answer> submit(Question question, Events events, StopSignal stop) {
    return send(question, false, events, stop).answerSoFar();
  }

  @Override
  public Answer collect(Handle handle, Events events, StopSignal stop) {
    return run(handle.id(), RunFacts.of(handle), events, stop).look().await();
  }

  @Override
  public Optional<Answer> look(Handle handle, Events events, StopSignal stop) {
    return run(handle.id(), RunFacts.of(handle), events, stop).look().answerSoFar();
  }

  @Override
  public boolean owesFiles(Handle handle) {
    return SharedFiles.areOwed(host.home(), handle.id());
  }

  @Override
  public boolean cancel(Handle handle, StopSignal stop) {
    return AgentRun.cancel(caller, handle.id(), stop);
  }

  @Override
  public void warmUp() {
    Preload.connect(host);
  }

  private AgentRun send(Question question, boolean stream, Events events, StopSignal stop) {
    Conversation thread = question.conversation();
    for (boolean replay = false; ; replay = true) {
      ApiCall call = call(question, stream, replay);
      try {
        return run(
                null, RunFacts.of(question, inBackground(question, stream), replay), events, stop)
            .submit(call);
      } catch (Refusal refusal) {
        // An expired or cut-short thread gets a bare 400, which is free; its text still works.
        if (replay || refusal.status() != 400 || thread == null || thread.turns().isEmpty()) {
          throw refusal.toFailure();
        }
      }
    }
  }

  private AgentRun run(@Nullable String id, RunFacts facts, Events events, StopSignal stop) {
    return new AgentRun(caller, new RunReader(id, facts, events, caller.key()), events, host, stop);
  }

  /** A request that is not streamed gets its reply at once only if it runs in the background. */
  private static boolean inBackground(Question question, boolean stream) {
    return !stream || question.background() || !Level.of(question.options()).isQuick();
  }

  private ApiCall call(Question question, boolean stream, boolean replay) {
    return new ApiCall(
        "/v1/agent",
        Requests.agent(question, inBackground(question, stream), stream, replay),
        stream,
        Level.of(question.options()).isCheap() ? ApiCall.Risk.CHEAP : ApiCall.Risk.EXPENSIVE);
  }

  @Override
  public Map<String, String> status() {
    Map<String, String> status = new LinkedHashMap<>();
    status.put("mode", Mode.SEARCH.toString());
    status.put("model", "fast");
    status.put("key", isSetUp() ? "set" : "not set");
    status.put("address", caller.network().base());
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
    return caller.json(ApiCall.get("/v1/models"), new StopSignal()).get("data").items();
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
            "proxy",
            () -> caller.network().proxy().map(proxy -> "through " + proxy).orElse("none")),
        Check.of("key", () -> "accepted; " + liveModels().size() + " models on offer"),
        Check.untested("credit", "no free call shows the balance"));
  }
}
