package lib.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import lib.client.Backends;
import lib.client.Client;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Run;
import lib.core.Source;
import lib.host.Attachments;
import lib.host.Host;
import lib.host.Json;
import lib.host.Terminal;
import lib.render.AnswerView;
import lib.render.Messages;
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
    })
public class AskCommand extends Action implements Online {
  @Parameters(
      paramLabel = "QUESTION",
      description = "The question. A - among its words stands for standard input.")
  protected List<String> words = new ArrayList<>();

  @Mixin protected RouteFlags routeFlags = new RouteFlags();
  @Mixin protected NetworkFlags network = new NetworkFlags();
  @Mixin FilterFlags filterFlags = new FilterFlags();

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "search (the default), reason, research, council, learn or create.")
  protected @Nullable String mode;

  @Option(
      names = "--sources",
      paramLabel = "LIST",
      description = "Exactly these, of web,academic,finance,social.")
  String sources = "";

  @Option(
      names = "--system",
      paramLabel = "TEXT",
      description = "Guidance for the answer, sent as a message of its own.")
  @Nullable String system;

  @Option(
      names = "--max-tokens",
      paramLabel = "N",
      description = "A cap on the answer, reasoning included.")
  int maxTokens;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "Answer in JSON that follows this JSON Schema.")
  @Nullable String schema;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "PATH",
      description = "Attach text, an image or a document. Repeatable.")
  List<String> files = new ArrayList<>();

  @Option(
      names = {"-c", "--continue"},
      description = "Follow up on the last answer.")
  boolean continues;

  @Option(names = "--thread", paramLabel = "ID", description = "Follow up on this answer.")
  @Nullable String thread;

  @Option(names = "--json", description = "Print the answer and every source as JSON.")
  protected boolean json;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print the answer alone. Notes still go to stderr.")
  protected boolean quiet;

  @Option(names = "--version", description = "Show the version.")
  boolean version;

  /** Only then does it bound a subscription backend, which can rightly be quiet for minutes. */
  private boolean timeoutGiven;

  @Override
  protected void inspect(List<String> arguments) {
    Input.refuseExpanded(arguments, "--schema");
    for (String argument :
        arguments.subList(
            0, arguments.contains("--") ? arguments.indexOf("--") : arguments.size())) {
      timeoutGiven |= argument.equals("--timeout") || argument.startsWith("--timeout=");
    }
  }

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
    Question question = question(host, text(host));
    Client client = client(context, Run.Origin.CLI);
    Route route = route(context, client);
    if (network.dryRun) {
      Client.Plan plan = client.plan(question, route);
      context.print(plan.backend().describe(plan.question()).stripTrailing());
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

  /** Gets the answer that is to be shown. */
  protected Answer answer(
      Context context, Client client, Question question, Route route, Events view) {
    return context.await(client.ask(question, route, view), true);
  }

  /** If nothing is set up and the user agrees, runs {@code login} and returns true. */
  protected static boolean offerLogin(Context context, Failure failure) {
    if (!failure.getMessage().equals(Backends.NONE_READY)
        || context.program().menu().find("login").isEmpty()
        || !context
            .host()
            .confirm(Backends.NONE_READY + " Log in to your Perplexity subscription now?")) {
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

  /** The text with every option that shapes it. */
  protected Question question(Host host, String text) {
    return Question.builder(text)
        .model(routeFlags.model)
        .mode(mode == null ? Mode.SEARCH : Mode.parse(mode))
        .sources(Source.parse(sources))
        .filters(filterFlags.filters())
        .system(system)
        .maxTokens(maxTokens == 0 ? null : maxTokens)
        .schema(schema == null ? null : schema(host, schema))
        .files(
            files.isEmpty() ? List.of() : Attachments.read(files.stream().map(host::path).toList()))
        .build();
  }

  protected Route route(Context context, Client client) {
    Route route =
        routeFlags.route(context).within(Duration.ofSeconds(timeoutGiven ? network.timeout : 0));
    if (continues && thread != null) {
      throw Failure.usage("-c and --thread name two threads.", "Give one of them.");
    }
    if (!continues) {
      return route.inThread(thread);
    }
    return route.inThread(
        client
            .runs()
            .last()
            .orElseThrow(
                () -> Failure.usage("There is no earlier answer to follow up.", "Ask without -c."))
            .id());
  }

  private void show(Context context, Client client, Question question, Route route) {
    AnswerView.Format format =
        json
            ? AnswerView.Format.JSON
            : schema != null
                ? AnswerView.Format.PROGRESS
                : quiet ? AnswerView.Format.QUIET : AnswerView.Format.FULL;
    try (AnswerView view = AnswerView.open(context.host(), format)) {
      Answer answer = answer(context, client, question, route, view);
      view.finish(answer);
      if (schema != null) {
        // Nothing but the JSON goes to stdout, and a script learns from the exit code if it is not.
        if (!json) {
          context.print(answer.text());
        }
        if (!Json.parseOrAbsent(answer.text().getBytes(UTF_8)).isObject()) {
          throw Failure.failed(
              "The answer is not the JSON that --schema asks for.",
              "Ask again, with a higher --max-tokens if you set one.");
        }
      }
    }
  }

  private String text(Host host) {
    int dash = words.indexOf("-");
    if (words.isEmpty() || dash < 0) {
      return words.isEmpty() ? Input.stdin(host) : String.join(" ", words).strip();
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

  private static String schema(Host host, String file) {
    Json schema = Input.json(host, "--schema", file);
    if (!schema.get("type").text().equals("object")
        && (schema.get("type").isPresent() || !schema.get("properties").isObject())) {
      throw Failure.usage(
          "The schema in " + file + " does not describe an object, as Perplexity requires.",
          "Give its root \"type\": \"object\" and \"properties\".");
    }
    return Json.write(schema);
  }
}
