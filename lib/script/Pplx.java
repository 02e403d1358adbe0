package lib.script;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import lib.api.ApiOptions;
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
import lib.desktop.DesktopBackend;
import lib.host.Host;
import lib.host.Shutdown;
import lib.store.Setting;
import lib.store.Settings;
import lib.web.WebBackend;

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
    Settings settings = new Settings(host.home());
    List<Backend> backends =
        List.of(
            new WebBackend(host, () -> settings.isOn(Setting.BROWSER_VISIBLE, false)),
            new DesktopBackend(host));
    client = Client.open(host, Run.Origin.SCRIPT, backends, ApiOptions.DEFAULT);
    this.route = route;
    atExit = Shutdown.onExit(() -> backends.forEach(Backend::close));
  }

  public Answer ask(String question) {
    return ask(Question.of(question));
  }

  /** For a question with a model, mode, filters or files: see {@link Question#builder}. */
  public Answer ask(Question question) {
    return start(question).await();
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
    atExit.close();
    client.backends().all().forEach(Backend::close);
  }
}
