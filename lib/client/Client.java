package lib.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import lib.api.ApiBackend;
import lib.api.ApiOptions;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Options;
import lib.core.PageReader;
import lib.core.Price;
import lib.core.Question;
import lib.core.Run;
import lib.core.StopSignal;
import lib.core.WebSearch;
import lib.host.Host;
import lib.host.Threads;
import lib.store.Ledger;
import lib.store.Runs;
import lib.store.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Owns a run from its plan to its delivery, for the command line, the chat, MCP, batches and
 * scripts alike. Thread-safe. Its jobs start at once, and every failure, usage too, comes out of
 * them.
 */
public final class Client {
  private final @Nullable ApiBackend api;
  private final Attempt.Shared shared;
  private final Planner planner;
  private final Set<Job> going = ConcurrentHashMap.newKeySet();
  private volatile boolean leaving;

  private Client(
      Host host, Run.Origin origin, List<Backend> subscriptions, @Nullable ApiBackend api) {
    this.api = api;
    Runs runs = new Runs(host.home());
    Settings settings = new Settings(host.home());
    List<Backend> all = new ArrayList<>(subscriptions);
    if (api != null) {
      all.add(api);
    }
    Backends backends = new Backends(all, settings);
    Budget budget = new Budget(new Ledger(host.home()), settings, origin);
    shared = new Attempt.Shared(backends, runs, budget, origin, settings, host);
    planner = new Planner(backends, runs, settings);
  }

  /**
   * The one way to make a client.
   *
   * @param subscriptions in order of preference; the caller closes them
   * @param api null for a client that must never reach the paid API
   */
  public static Client open(
      Host host, Run.Origin origin, List<Backend> subscriptions, @Nullable ApiOptions api) {
    return new Client(host, origin, subscriptions, api == null ? null : new ApiBackend(host, api));
  }

  public Backends backends() {
    return shared.backends();
  }

  public Runs runs() {
    return shared.runs();
  }

  public Settings settings() {
    return shared.settings();
  }

  /** The API, for what only it can do. */
  public ApiBackend api() {
    if (api == null) {
      throw Failure.usage("This command cannot use the api backend.", "");
    }
    return api;
  }

  /** Gets ready for a first paid request, in the background. Writes nothing. */
  public void warmUp() {
    shared.budget().warmUp();
  }

  /** Gives this client a budget of its own, besides the daily one. */
  public void limitSpendingTo(double usd) {
    shared.budget().limitTo(usd);
  }

  /** Where a question with these options would go first, and as what. Sends nothing. */
  public Plan plan(Options options, Route route) {
    return planner.plan(options, route);
  }

  /** The options with the saved model, where that applies. Unlike a plan, this refuses nothing. */
  public Options withDefaults(Backend backend, Options options) {
    return planner.withDefaults(backend, options, null);
  }

  /** What asking would send, for a dry run. */
  public String describe(Question question, Route route) {
    Plan plan = plan(question.options(), route);
    return plan.backend().describe(planner.question(plan, question, route));
  }

  public Job ask(Question question, Route route, Events events) {
    return start(null, asker(question, route, events)::ask);
  }

  /**
   * Asks under this id, unless its saved run has an answer or may yet give one: that is collected.
   * A request that gets no reply is saved too, as a run that {@link Run#gotNoReply}. No fallback.
   */
  public Job askOnce(String id, Question question, Route route, Events events) {
    return start(
        id,
        job ->
            runs().findIntact(id).filter(Run::mayYieldAnswer).isPresent()
                ? new Collector(shared, id, events).collect(job, true)
                : asker(question, route, events).askOnRecord(job));
  }

  /** Starts a run and leaves it going. Wait with {@link Job#awaitEnd}. */
  public Job submit(Question question, Route route, Events events) {
    return start(null, asker(question, route, events)::submit);
  }

  /** Yields a saved answer, or waits for an unfinished run through its own backend. */
  public Job collect(String id, Events events) {
    return start(id, job -> new Collector(shared, id, events).collect(job, true));
  }

  /** As {@link #collect}, with one look only. Wait with {@link Job#awaitEnd}. */
  public Job look(String id, Events events) {
    return start(id, job -> new Collector(shared, id, events).collect(job, false));
  }

  /** Ends a run that any process started. False if it had ended already, or is unknown. */
  public boolean cancel(String id) {
    Optional<Run> run = runs().find(id);
    Backend backend =
        run.isPresent()
            ? backends().named(run.get().backend())
            : backends().thatMayHold(id).orElseThrow(() -> Runs.unknown(id));
    Handle handle = run.map(Run::handle).orElse(new Handle(id));
    if (!Backends.withBackgroundRuns(backend).cancel(handle, new StopSignal())) {
      return false;
    }
    // Read again, since another process may have saved its end meanwhile. It may still finish
    // first, so a later look asks Perplexity again.
    runs()
        .find(id)
        .filter(now -> now.state() == Run.State.RUNNING)
        .ifPresent(now -> runs().save(now.ended(Run.State.CANCELLED, null, Run.CANCELLED)));
    return true;
  }

  /**
   * Stops waiting for every job, and lets no new one send anything. Their runs stay collectable.
   */
  public void detachAll() {
    leaving = true;
    going.forEach(Job::detach);
  }

  /** Whether every job has ended. */
  public boolean isIdle() {
    return going.stream().allMatch(Job::hasEnded);
  }

  /** Gives every job until the deadline to save its id, or to finish cancelling. */
  public void awaitAll(Deadline deadline) {
    going.forEach(job -> job.endsBy(deadline));
  }

  /** A ranked search, within the budget. */
  public List<WebSearch.Hit> search(WebSearch.Query query, StopSignal stop) {
    WebSearch search = api().search(shared.origin() == Run.Origin.MCP);
    Price price = new Price("search", WebSearch.PRICE_USD, true);
    return paid(price, stop, () -> search.search(query, stop), _ -> price.usd());
  }

  /** The text of web pages, within the budget. */
  public PageReader.Reading read(PageReader.PageRequest request, StopSignal stop) {
    // The price grows with the number of pages, so each number is a kind of its own.
    Price price = new Price("pages " + request.urls().size(), request.estimateUsd(), true);
    return paid(price, stop, () -> api().pages().read(request, stop), PageReader.Reading::costUsd);
  }

  /** Makes a request that starts no run, within the budget. */
  private <T> T paid(Price price, StopSignal stop, Supplier<T> request, ToDoubleFunction<T> cost) {
    String charge = shared.budget().reserve(price, stop, () -> {});
    try {
      T result = request.get();
      shared.budget().settle(charge, cost.applyAsDouble(result));
      return result;
    } catch (RuntimeException thrown) {
      shared.budget().settle(charge, Failure.of(thrown));
      throw thrown;
    }
  }

  private Asker asker(Question question, Route route, Events events) {
    return new Asker(shared, planner, question, route, events);
  }

  private Job start(@Nullable String id, Function<Job, Optional<Answer>> work) {
    Job job = new Job(id);
    going.add(job);
    if (leaving) {
      job.detach();
    }
    Threads.inBackground(() -> {
      job.perform(work);
      going.remove(job);
    });
    return job;
  }
}
