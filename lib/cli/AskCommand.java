package lib.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lib.client.Client;
import lib.client.Route;
import lib.columns.AskedColumns;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Reason;
import lib.core.Run;
import lib.host.Host;
import lib.host.Json;
import lib.host.Terminal;
import lib.render.AnswerView;
import lib.render.Messages;
import lib.render.ThreadReport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A question, which is what a script runs when its first word is no command. */
@Command(
    addMethodSubcommands = false,
    description = {
      "Ask Perplexity, and get an answer with its sources.",
      "With no question, a pipe is read as the question."
    },
    footer = {"  pplx \"what is MCP?\"", "  pplx -c \"and who uses it?\""})
public class AskCommand extends Action implements Online {
  @Parameters(
      paramLabel = "QUESTION",
      description =
          "The question. Piped text follows it, or takes the place of a - among its words.")
  protected List<String> words = new ArrayList<>();

  @Mixin protected RouteFlags routeFlags = new RouteFlags();
  @Mixin protected NetworkFlags network = new NetworkFlags();
  @Mixin protected QuestionFlags questionFlags = new QuestionFlags();
  @Mixin protected ReportFlag report = new ReportFlag();

  @Option(
      names = {"-c", "--continue"},
      description = "Follow up on the last answer, with its filters and model.")
  boolean continues;

  @Option(
      names = "--thread",
      paramLabel = "ID",
      description = "Follow up on the answer with this id, or the start of it.")
  @Nullable String thread;

  @Option(names = "--json", description = "Print the answer and every source as JSON.")
  protected boolean json;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print the answer alone. Notes still go to stderr.")
  protected boolean quiet;

  @Option(names = "--version", description = "Show the version.")
  boolean version;

  @Override
  protected void run(Context context) {
    Host host = context.host();
    if (version) {
      new VersionCommand().run(context);
      return;
    }
    if (words.isEmpty() && host.terminal().isAttached(Terminal.Stream.IN)) {
      withoutQuestion(context);
      return;
    }
    report.check(host);
    Question question = questionFlags.question(host, text(host), routeFlags.model);
    Client client = client(context, Run.Origin.CLI);
    Route route = route(context);
    if (network.dryRun) {
      context.print(describe(context, client, question, route).stripTrailing());
      return;
    }
    try {
      show(context, client, question, route);
    } catch (Failure failure) {
      if (!offerLogin(context, failure)) {
        throw failure;
      }
      show(context, client, question, route);
    }
  }

  /** What to do at a terminal when there is no question. */
  protected void withoutQuestion(Context context) {
    throw Failure.usage(
        "There is no question.", "Ask one: " + context.commandName() + " \"what is MCP?\"");
  }

  /** What a dry run prints. */
  protected String describe(Context context, Client client, Question question, Route route) {
    return client.describe(question, route);
  }

  /** Gets the answer that is to be shown. */
  protected Answer answer(
      Context context, Client client, Question question, Route route, Events view) {
    return context.await(client.ask(question, route, view), true);
  }

  /** If nothing is set up and the user agrees, runs {@code login} and returns true. */
  protected static boolean offerLogin(Context context, Failure failure) {
    if (failure.reason() != Reason.NO_BACKEND
        || context.program().menu().find("login").isEmpty()
        || !context
            .host()
            .confirm(failure.getMessage() + " Log in to your Perplexity subscription now?")) {
      return false;
    }
    runCommand(context, "login");
    return true;
  }

  /** Runs another of the program's commands, with no arguments. */
  protected static void runCommand(Context context, String name) {
    Action command = context.program().menu().find(name).orElseThrow().build().getCommand();
    command.run(context);
  }

  protected Client client(Context context, Run.Origin origin) {
    return context.client(origin, network.options(context.host(), 0, quiet));
  }

  protected Route route(Context context) {
    // A subscription can rightly be quiet for minutes, so the default limit is not for it.
    Duration silence = Duration.ofSeconds(wasGiven("--timeout") ? network.timeout : 0);
    Route route = routeFlags.route(context).within(silence);
    if (continues && thread != null) {
      throw Failure.usage("-c and --thread name two threads.", "Give one of them.");
    }
    if (!continues) {
      return route.inThread(thread == null ? null : context.runId(thread));
    }
    return route.inThread(
        context
            .history()
            .lastAnswer()
            .orElseThrow(() ->
                Failure.usage("There is no earlier answer to follow up.", "Ask without -c.")));
  }

  private void show(Context context, Client client, Question question, Route route) {
    String schema = question.options().schema();
    AnswerView.Format format =
        json
            ? AnswerView.Format.JSON
            : schema != null
                ? AnswerView.Format.PROGRESS
                : quiet ? AnswerView.Format.QUIET : AnswerView.Format.FULL;
    try (AnswerView view = AnswerView.open(context.host(), format)) {
      Answer answer = answer(context, client, question, route, view);
      Optional<AskedColumns> columns = questionFlags.columns();
      answer = columns.isPresent() ? columns.get().asRow(answer) : answer;
      Json data = schema == null ? Json.ABSENT : Json.parseOrAbsent(answer.text().getBytes(UTF_8));
      if (data.isObject()) {
        view.addToJson("data", data);
      }
      view.finish(answer);
      if (schema != null) {
        // Nothing but the JSON goes to stdout, and a script learns from the exit code if it is not.
        if (!json) {
          context.print(answer.text());
        }
        if (!data.isObject()) {
          throw Failure.failed(
              "The answer is not the JSON that --schema asks for.",
              "Ask again, with a higher --max-tokens if you set one.");
        }
      }
      ThreadReport.Turn turn = new ThreadReport.Turn(question.text(), Instant.now(), answer);
      report.write(
          context.host(),
          () -> ThreadReport.upTo(route.thread(), client.runs()::findIntact).then(turn));
    }
  }

  private String text(Host host) {
    int dash = words.indexOf("-");
    if (words.isEmpty()) {
      return Input.stdin(host);
    }
    if (dash < 0) {
      String piped = questionFlags.readsStandardInput() ? "" : PipedInput.read(host);
      return (String.join(" ", words).strip() + "\n\n" + piped).strip();
    }
    String before = String.join(" ", words.subList(0, dash));
    String after = String.join(" ", words.subList(dash + 1, words.size()));
    if (!before.isEmpty() && host.terminal().isAttached(Terminal.Stream.IN)) {
      Messages.aside(
          host,
          "Reading the rest of the question from the keyboard, because of the -. End with Ctrl-D.");
    }
    return (before + "\n\n" + Input.stdin(host) + "\n\n" + after).strip();
  }
}
