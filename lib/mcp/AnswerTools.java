package lib.mcp;

import static lib.mcp.ToolSchema.string;

import lib.core.Mode;
import lib.core.Question;
import lib.mcp.McpTool.Effect;

/** {@code search}, {@code research} and {@code get_result}: three ways to wait for one answer. */
final class AnswerTools {
  private static final AnswerShape SHAPE = CitedAnswerShape.INSTANCE;

  private AnswerTools() {}

  static McpTool search(Routing routing, Answers answers) {
    return McpTool.named("search", Effect.PAID)
        .title("Ask Perplexity")
        .useFor("first, for any question about facts, news, documentation or comparisons")
        .description(
            "Answer a question from the live web, with numbered sources. The first choice for"
                + " facts, news, documentation and comparisons. Takes seconds. Costs under a cent"
                + " on the API; on a subscription it uses the plan's allowance. "
                + answers.whenRunning())
        .required("query", string().described("The whole question, with its context."))
        .optional("model", string().described("An id from list_models. Leave out for the default."))
        .optional("sources", ToolArguments.sourcesSchema())
        .optional("recency", ToolArguments.recencySchema())
        .optional("domains", ToolArguments.domainsSchema())
        .optional("thread_id", string().described("The id of an earlier answer, to follow it up."))
        .output(SHAPE.schema())
        .handler((arguments, call) -> {
          Question question =
              Question.builder(arguments.required("query"))
                  .model(arguments.text("model"))
                  .sources(arguments.sources())
                  .filters(arguments.filters("recency", "domains"))
                  .build();
          return answers.ask(routing.search(question, arguments.text("thread_id")), call, SHAPE);
        });
  }

  static McpTool research(Routing routing, Answers answers) {
    return McpTool.named("research", Effect.STARTS_RUN)
        .title("Deep research")
        .useFor(
            "only for a long report that a few searches cannot give. It takes minutes and costs up"
                + " to about $1")
        .description(
            "Have Perplexity read many sources and write a long cited report. Only for questions"
                + " that a few search calls cannot settle. Takes minutes. Costs up to about $1"
                + " on the API; on a subscription it uses one of a few research runs. "
                + answers.whenRunning())
        .required(
            "query",
            string().described("What to find out, its scope, and what the report should cover."))
        .optional("sources", ToolArguments.sourcesSchema())
        .output(SHAPE.schema())
        .taskResult(SHAPE)
        .handler((arguments, call) -> {
          Question question =
              Question.builder(arguments.required("query"))
                  .mode(Mode.RESEARCH)
                  .sources(arguments.sources())
                  .build();
          return answers.ask(routing.inOwnMode(question), call, SHAPE);
        });
  }

  static McpTool getResult(Answers answers) {
    return McpTool.named("get_result", Effect.FREE)
        .title("Get a result")
        .useFor("when a result is still running or has a further page. Asking anew could pay twice")
        .description(
            "Wait for a run that is still going, or read a further page of a long answer. Free."
                + " Call it again while status is running.")
        .required("id", string().described("The id in the earlier result."))
        .optional("page", ToolArguments.pageSchema())
        .output(SHAPE.schema())
        .handler(
            (arguments, call) -> answers.collect(arguments.required("id"), call, arguments.page()));
  }
}
