package lib.script;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import lib.api.ApiOptions;
import lib.api.Preload;
import lib.backends.SubscriptionBackends;
import lib.client.Client;
import lib.client.Job;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Filters;
import lib.core.Question;
import lib.core.Remainder;
import lib.core.Run;
import lib.core.StopSignal;
import lib.core.Text;
import lib.core.WebSearch;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Invocation;
import lib.host.Shutdown;

/**
 * Perplexity for a script, with the command line's settings, history, budget and login.
 *
 * <pre>{@code
 * var pplx = new Pplx();
 * IO.println(pplx.ask("What is MCP?").text());
 * }</pre>
 *
 * <p>Safe for several threads. Methods throw {@link Failure}. Closing is optional: nothing here
 * keeps the JVM alive, and a browser is shut when the script ends.
 */
public final class Pplx implements AutoCloseable {
  /** The body of a script. */
  public interface Script<E extends Exception> {
    void run(Pplx pplx) throws E;
  }

  private static final Duration CLEAN_UP = Duration.ofSeconds(6);

  private final Host host;
  private final Client client;
  private final Route route;
  private final StopSignal.Registration atExit;

  /** With the backend that {@code pplx} would use. */
  public Pplx() {
    this(Host.system(), Route.DEFAULT);
  }

  /** With {@code api}, {@code web}, {@code desktop} or {@code ui}. */
  public Pplx(String backend) {
    this(Host.system(), Route.to(backend));
  }

  /** With another environment, or a route that names a fallback. */
  public Pplx(Host host, Route route) {
    Preload.start(host);
    List<Backend> backends = SubscriptionBackends.open(host, Events.NONE);
    client = Client.open(host, Run.Origin.SCRIPT, backends, ApiOptions.DEFAULT);
    this.host = host;
    this.route = route;
    atExit = Shutdown.onExit(this::leave);
  }

  /**
   * Runs a script's body. A {@link Failure} ends the process as it ends {@code pplx}: with its
   * cause, what to do and its exit code. Anything else is a fault of the script, and keeps its
   * stack trace.
   */
  public static <E extends Exception> void run(Script<E> script) throws E {
    run(Route.DEFAULT, script);
  }

  /** As {@link #run(Script)}, with {@code api}, {@code web}, {@code desktop} or {@code ui}. */
  public static <E extends Exception> void run(String backend, Script<E> script) throws E {
    run(Route.to(backend), script);
  }

  private static <E extends Exception> void run(Route route, Script<E> script) throws E {
    Host host = Host.system();
    try (Pplx pplx = new Pplx(host, route)) {
      script.run(pplx);
    } catch (Exception thrown) {
      // A future or a parallel stream wraps what its task threw.
      for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
        if (cause instanceof Failure failure) {
          System.out.flush();
          say(host, "error: " + failure.getMessage());
          String advice =
              failure.unsupportedFeature().isPresent()
                  ? " Or name another backend: Pplx.run(\"api\", ...)"
                  : "";
          say(host, Invocation.inHint(host, failure.hint()) + advice);
          System.exit(failure.kind().exitCode());
        }
      }
      throw thrown;
    }
  }

  private static void say(Host host, String line) {
    if (!line.isEmpty()) {
      host.err().print(ApiKey.hide(Text.oneLine(line), ApiKey.cleaned(host)) + "\n");
    }
  }

  public Answer ask(String question) {
    return ask(Question.of(question));
  }

  /** For a question with a model, mode, filters or files: see {@link Question#builder}. */
  public Answer ask(Question question) {
    return start(question).await();
  }

  public <R extends Record> R ask(String question, Class<R> type) {
    return ask(Question.of(question), type);
  }

  /**
   * Fills a record, from a schema derived from it. Needs the API. A component of the type {@link
   * Answer} gets the answer itself; without one, the answer's notes are printed on stderr.
   */
  public <R extends Record> R ask(Question question, Class<R> type) {
    if (question.options().schema() != null) {
      throw Failure.usage("The question has a schema, and so has the record.", "Leave one out.");
    }
    RecordSchema<R> schema = new RecordSchema<>(type);
    Answer answer = ask(question.edit().schema(schema.json()).build());
    if (!schema.holdsAnswer()) {
      answer.notes().forEach(note -> say(host, "note: " + note));
    }
    return schema.fill(answer);
  }

  /** Asks in the thread of an earlier answer. */
  public Answer followUp(Answer earlier, String question) {
    return client.ask(Question.of(question), route.inThread(earlier.id()), Events.NONE).await();
  }

  public Answer stream(String question, Consumer<String> onText) {
    return stream(Question.of(question), onText);
  }

  /**
   * Hands over the text as it comes, safe for a terminal; from a backend that rewrites its draft,
   * in one piece. Should the final text differ from what came, it follows whole after a rule.
   */
  public Answer stream(Question question, Consumer<String> onText) {
    // Handed over on this thread, so that a consumer which throws cannot lose the paid answer.
    var pieces = new LinkedBlockingQueue<Optional<String>>();
    Events events =
        new Events() {
          @Override
          public void text(String more) {
            pieces.add(Optional.of(more));
          }
        };
    Job job = client.ask(question, route, events);
    var _ = job.future().whenComplete((_, _) -> pieces.add(Optional.empty()));
    StringBuilder shown = new StringBuilder();
    try {
      for (Optional<String> more = pieces.take(); more.isPresent(); more = pieces.take()) {
        shown.append(more.get());
        onText.accept(Text.printable(more.get()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
    Answer answer = job.await();
    String rest = Remainder.of(shown.toString(), answer.text()).text();
    if (!rest.isEmpty()) {
      onText.accept(Text.printable(rest));
    }
    return answer;
  }

  /** Returns at once, with a job to await or cancel. */
  public Job start(Question question) {
    return client.ask(question, route, Events.NONE);
  }

  /** A saved answer, or that of a run which was left going. Never asks again. */
  public Answer collect(String id) {
    return client.collect(id, Events.NONE).await();
  }

  /** Ten ranked pages and no answer. Always the API. */
  public List<WebSearch.Hit> search(String query) {
    return search(new WebSearch.Query(query, 10, List.of(), Filters.NONE));
  }

  public List<WebSearch.Hit> search(WebSearch.Query query) {
    return client.search(query, new StopSignal());
  }

  @Override
  public void close() {
    // A job that is still going needs the exit action to save its run's id.
    if (client.isIdle()) {
      atExit.close();
    }
    client.backends().all().forEach(Backend::close);
  }

  /** A request that has left is paid for, so its run gets a moment to be named and saved. */
  private void leave() {
    client.detachAll();
    client.awaitAll(host.ticker().in(CLEAN_UP));
    close();
  }
}
