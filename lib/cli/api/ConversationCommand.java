package lib.cli.api;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import lib.cli.Context;
import lib.cli.Input;
import lib.client.Client;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Failure;
import lib.core.Message;
import lib.core.Mode;
import lib.core.Question;
import lib.host.Host;
import lib.host.Json;
import lib.render.AnswerView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that send a query, perhaps after earlier messages. */
public abstract class ConversationCommand extends EnvelopeCommand {
  public static final List<String> REASONING_EFFORTS =
      List.of("none", "minimal", "low", "medium", "high", "xhigh", "max");

  private static final List<String> ROLES = List.of("system", "developer", "user", "assistant");

  @Parameters(
      paramLabel = "QUERY",
      arity = "0..1",
      description = "The question, or - for standard input.")
  String query = "";

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "A level, a sonar alias or provider/name. Default: ${DEFAULT-VALUE}.")
  String model;

  @Option(
      names = "--system",
      paramLabel = "TEXT",
      description = "Guidance, sent as a message of its own.")
  @Nullable String system;

  @Option(
      names = "--messages",
      paramLabel = "@FILE",
      description =
          "Earlier turns: a JSON array of {role, content}. Under JBang, write --messages=@FILE.")
  @Nullable String messages;

  @Option(
      names = "--max-tokens",
      paramLabel = "N",
      description = "A cap on the answer, reasoning included.")
  int maxTokens;

  @Option(
      names = "--reasoning-effort",
      paramLabel = "LEVEL",
      description = "minimal, low, medium, high, xhigh or max. Sent only when given.")
  @Nullable String reasoningEffort;

  private final Mode mode;

  ConversationCommand(String model, Mode mode) {
    this.model = model;
    this.mode = mode;
  }

  /** Whether its run outlives the connection even at a quick level. */
  boolean runsInBackground() {
    return false;
  }

  /** What a dry run prints. */
  String describe(Client client, Question question) {
    return client.api().describe(question);
  }

  abstract void ask(Context context, Client client, Question question);

  @Override
  protected void inspect(List<String> arguments) {
    Input.refuseExpanded(arguments, "--messages");
  }

  @Override
  final void execute(Context context) {
    Host host = context.host();
    if (reasoningEffort != null && !REASONING_EFFORTS.contains(reasoningEffort)) {
      throw Failure.usage(
          "Unknown --reasoning-effort \"" + reasoningEffort + "\".",
          "Use minimal, low, medium, high, xhigh or max.");
    }
    if (query.equals("-") && messages != null && messages.matches("@?-")) {
      throw Failure.usage(
          "The query and --messages cannot both come from standard input.",
          "Put one of them in a file.");
    }
    Question question =
        Question.builder((query.equals("-") ? Input.stdin(host) : query).strip())
            .messages(
                messages == null ? List.of() : turns(Input.json(host, "--messages", messages)))
            .system(system)
            .model(model)
            // A level says how hard to work by itself; a provider's model needs the command's.
            .mode(model.contains("/") || model.isBlank() ? mode : null)
            .maxTokens(maxTokens == 0 ? null : maxTokens)
            .reasoningEffort(reasoningEffort)
            .background(runsInBackground())
            .build();
    Client client = client(context);
    if (network.dryRun) {
      host.out().print(describe(client, question));
    } else {
      ask(context, client, question);
    }
  }

  /** Asks, and prints the answer for people or as the result of {@code command}. */
  void answer(
      Context context, Client client, Question question, String command, boolean splitThinking) {
    Answer answer;
    try (AnswerView view = view(context)) {
      answer = context.await(client.ask(question, Route.DEFAULT, view), true);
      if (text) {
        view.finish(answer);
        return;
      }
    }
    Thinking parts =
        mode == Mode.SEARCH
            ? new Thinking(answer.text(), null)
            : Thinking.of(answer, splitThinking);
    Map<String, Object> result =
        Json.object(
            "answer", parts.answer(), "thinking", parts.thinking(), "model", answer.model());
    result.putAll(evidence(answer, parts));
    emit(context, command, result);
  }

  /** The keys that end every answer's result. {@code [n]} is the n-th citation; a gap is empty. */
  static Map<String, Object> evidence(Answer answer, Thinking parts) {
    Set<String> notes = new LinkedHashSet<>(answer.notes());
    if (parts.answer().isBlank()) {
      notes.add(Answer.ONLY_THOUGHT);
    }
    List<String> urls =
        Citation.urlsByIndex(
            answer.citations(),
            citation -> notes.add("The list of citations has no place for " + citation.line()));
    return Json.with("citations", urls)
        .with("id", answer.id())
        .with("cost_usd", answer.costUsd())
        .with("notes", List.copyOf(notes));
  }

  private static List<Message> turns(Json file) {
    List<Message> turns = new ArrayList<>();
    for (Json turn : (file.isArray() ? file : file.get("messages")).items()) {
      String role = turn.get("role").text().strip().toLowerCase(Locale.ROOT);
      String content = turn.get("content").textOrNull();
      if (!ROLES.contains(role) || content == null) {
        throw Failure.usage(
            "Message "
                + (turns.size() + 1)
                + " of --messages has no "
                + (content == null ? "\"content\" string." : "known \"role\"."),
            "Each needs a role (" + String.join(", ", ROLES) + ") and text as its content.");
      }
      turns.add(new Message(role, content));
    }
    if (turns.isEmpty()) {
      throw Failure.usage(
          "--messages holds no messages.",
          "Give an array of {role, content}, or {\"messages\": [...]}.");
    }
    return turns;
  }

  /** {@code ask}. */
  @Command(
      description = "An answer from the API, as JSON.",
      footer = "  pplx ask \"what is MCP?\" | jq -r .result.answer")
  public static final class Ask extends ConversationCommand {
    public Ask() {
      super("sonar-pro", Mode.SEARCH);
    }

    @Override
    void ask(Context context, Client client, Question question) {
      answer(context, client, question, "ask", false);
    }
  }

  /** {@code reason}. */
  @Command(
      description = "A reasoned answer from the API, as JSON.",
      footer = "  pplx reason --text \"is 1001 a prime?\"")
  public static final class ReasonCommand extends ConversationCommand {
    @Mixin Thinking.Flag thinking = new Thinking.Flag();

    public ReasonCommand() {
      super("sonar-reasoning-pro", Mode.REASON);
    }

    @Override
    void ask(Context context, Client client, Question question) {
      answer(context, client, question, "reason", thinking.strip);
    }
  }
}
