package lib.mcp;

import static lib.mcp.ToolSchema.arrayOf;
import static lib.mcp.ToolSchema.object;
import static lib.mcp.ToolSchema.oneOf;
import static lib.mcp.ToolSchema.string;

import java.util.List;
import lib.client.Route;
import lib.core.Backend;
import lib.core.ContextSize;
import lib.core.Message;
import lib.core.Mode;
import lib.core.Question;
import lib.mcp.McpTool.Effect;

/** The answering tools of Perplexity's own MCP server, with its names, arguments and levels. */
public final class OfficialTools {
  static final String RECENCY = "search_recency_filter";
  static final String DOMAINS = "search_domain_filter";
  private static final String CONTEXT_SIZE = "search_context_size";
  private static final AnswerShape SHAPE = OfficialAnswerShape.INSTANCE;

  /** That server reasons at the API's level medium, where our reason mode means low. */
  public record MediumLevel() implements Route.Adaptation {
    @Override
    public Question adapt(Backend backend, Question question) {
      return backend.isPaid() ? question.edit().model("medium").build() : question;
    }
  }

  private OfficialTools() {}

  static McpTool ask(Routing routing, Answers answers) {
    return withFilters(answering("perplexity_ask", Effect.PAID))
        .title("Ask Perplexity")
        .useFor("first, for any question about facts, news or documentation")
        .description(
            "Answer a question from the live web, with numbered sources. The first choice for"
                + " facts, news and documentation. Takes seconds, and costs under a cent on the"
                + " API. "
                + answers.whenRunning())
        .handler((arguments, call) ->
            answers.ask(routing.search(question(arguments).build(), null), call, SHAPE));
  }

  static McpTool reason(Routing routing, Answers answers) {
    return withFilters(answering("perplexity_reason", Effect.PAID))
        .title("Reason with Perplexity")
        .useFor("for a question that takes several steps, such as a comparison or a calculation")
        .description(
            "Work through a question of several steps, such as a comparison or a calculation,"
                + " with web searches along the way and numbered sources. Takes about a minute,"
                + " and costs some cents on the API. "
                + answers.whenRunning())
        .handler((arguments, call) -> {
          Routing.Routed routed = routing.inOwnMode(question(arguments).mode(Mode.REASON).build());
          Route route = routed.route().adapted(new MediumLevel());
          return answers.ask(new Routing.Routed(routed.question(), route), call, SHAPE);
        });
  }

  static McpTool research(Routing routing, Answers answers) {
    return answering("perplexity_research", Effect.STARTS_RUN)
        .title("Deep research")
        .useFor(
            "only for a long report that a few questions cannot give. It takes minutes and costs up"
                + " to about $1")
        .description(
            "Have Perplexity read many sources and write a long cited report. Only for what a few"
                + " questions cannot settle. Takes minutes, and costs up to about $1 on the API. "
                + answers.whenRunning())
        .taskResult(SHAPE)
        .handler((arguments, call) ->
            answers.ask(
                routing.inOwnMode(question(arguments).mode(Mode.RESEARCH).build()), call, SHAPE));
  }

  private static McpTool.Builder answering(String name, Effect effect) {
    ToolSchema message =
        object().required("role", oneOf(ToolArguments.ROLES)).required("content", string());
    return McpTool.named(name, effect)
        .required(
            "messages",
            arrayOf(message)
                .described(
                    "The conversation, ending with the question. On a subscription, one user"
                        + " message."))
        .output(SHAPE.schema());
  }

  private static McpTool.Builder withFilters(McpTool.Builder tool) {
    return tool.optional(RECENCY, ToolArguments.recencySchema())
        .optional(DOMAINS, ToolArguments.domainsSchema())
        .optional(
            CONTEXT_SIZE,
            oneOf(List.of(ContextSize.values()))
                .described("How much of the pages found is read. API only."));
  }

  /** The last message is the question if it is the user's, so that one alone suits any backend. */
  private static Question.Builder question(ToolArguments arguments) {
    List<Message> messages = arguments.messages("messages");
    Message last = messages.getLast();
    boolean asks = last.role().equals("user");
    return Question.builder(asks ? last.content() : "")
        .messages(asks ? messages.subList(0, messages.size() - 1) : messages)
        .filters(arguments.filters(RECENCY, DOMAINS))
        .contextSize(arguments.choice(CONTEXT_SIZE, ContextSize.class));
  }
}
