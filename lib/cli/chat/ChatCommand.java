package lib.cli.chat;

import java.util.Objects;
import lib.agent.Agent;
import lib.agent.Mentions;
import lib.chat.Chat;
import lib.cli.AskCommand;
import lib.cli.Context;
import lib.client.Client;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Run;
import lib.core.StopSignal;
import lib.core.Text;
import lib.render.AnswerView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A question, with the chat and agent mode on offer. */
@Command(
    addMethodSubcommands = false,
    description = {
      "Ask Perplexity, and get an answer with its sources.",
      "With no question, a terminal gets the chat, and a pipe is read as the question."
    },
    footer = {"  pplx \"what is MCP?\"", "  pplx -c \"and who uses it?\""})
public class ChatCommand extends AskCommand {
  @Option(
      names = "--agent",
      description = "Let Perplexity read files in this folder first. What it reads is sent to it.")
  boolean agent;

  /** {@code chat}. */
  @Command(
      addMethodSubcommands = false,
      description = "Chat in the terminal, with follow-ups.",
      footer = {"  pplx chat", "  pplx chat -c"})
  public static final class Open extends ChatCommand {
    @Override
    protected void run(Context context) {
      if (!words.isEmpty()) {
        throw Failure.usage(
            "\"" + context.commandName() + "\" is a command, and takes no question.",
            "To ask it as a question, quote it whole: pplx \"chat "
                + Text.brief(String.join(" ", words), 80)
                + "\"");
      }
      if (json || network.dryRun) {
        throw Failure.usage("--json and --dry-run are for a single question.", "Leave it out.");
      }
      open(context);
    }
  }

  @Override
  protected void withoutQuestion(Context context) {
    // These ask for one result, which a chat does not have.
    if (json || network.dryRun || questionFlags.columns().isPresent()) {
      super.withoutQuestion(context);
    }
    open(context);
  }

  final void open(Context context) {
    if (report.isGiven()) {
      throw Failure.usage("-o is for a single question.", "In the chat, use /save FILE.");
    }
    Chat chat;
    try {
      chat = chat(context);
    } catch (Failure failure) {
      if (!offerLogin(context, failure)) {
        throw failure;
      }
      chat = chat(context);
    }
    chat.run();
  }

  private Chat chat(Context context) {
    Client client = client(context, Run.Origin.CHAT);
    return new Chat(
        context.host(),
        client,
        new Chat.Start(
            questionFlags.options(context.host(), routeFlags.model),
            questionFlags.files(context.host()),
            route(context),
            agent,
            quiet ? AnswerView.Format.QUIET : AnswerView.Format.FULL,
            job -> context.await(job, true),
            name -> Objects.requireNonNullElse(context.backend(name), name),
            () -> runCommand(context, "logout")));
  }

  @Override
  protected String describe(Context context, Client client, Question question, Route route) {
    return agent
        ? new Agent(context.host(), client)
            .describe(Mentions.attach(context.host(), question, _ -> {}), route)
        : super.describe(context, client, question, route);
  }

  @Override
  protected Answer answer(
      Context context, Client client, Question question, Route route, Events view) {
    if (!agent) {
      return super.answer(context, client, question, route, view);
    }
    Agent reader = new Agent(context.host(), client);
    view.note(reader.warning());
    return reader.ask(
        Mentions.attach(context.host(), question, view::step),
        route,
        view,
        new StopSignal(),
        job -> context.await(job, true));
  }
}
