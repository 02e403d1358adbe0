package lib.chat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import lib.agent.Agent;
import lib.agent.Mentions;
import lib.client.Client;
import lib.client.Job;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Attachment;
import lib.core.Backend;
import lib.core.Failure;
import lib.core.Names;
import lib.core.Options;
import lib.core.Question;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;
import lib.host.Invocation;
import lib.host.Shutdown;
import lib.host.Terminal;
import lib.render.AnswerView;
import lib.render.Line;
import lib.render.Messages;
import lib.render.Style;
import lib.render.ThreadReport;
import lib.verify.CitedPages;
import lib.verify.Verification;
import lib.verify.VerificationView;
import org.jspecify.annotations.Nullable;

/** The chat: reads a message, runs it or asks it, and goes on whatever fails. */
public final class Chat {
  /**
   * What the command line gives the chat.
   *
   * @param options shape every question
   * @param files go with the first question only
   * @param await waits for a job, and sees to it if the process is ended meanwhile
   * @param allowedBackend refuses the name of a backend that this command may not use
   */
  public record Start(
      Options options,
      List<Attachment> files,
      Route route,
      boolean agent,
      AnswerView.Format format,
      Function<Job, Answer> await,
      UnaryOperator<String> allowedBackend,
      Runnable logout) {}

  private final Host host;
  private final Client client;
  private final Start start;
  private final Selection selection;
  private final Transcript transcript;
  private @Nullable Agent agent;

  /** Fails, before it has printed anything, if there is no backend to chat with. */
  public Chat(Host host, Client client, Start start) {
    this.host = host;
    this.client = client;
    this.start = start;
    selection = new Selection(client, start);
    transcript =
        new Transcript(ThreadReport.upTo(start.route().thread(), client.runs()::findIntact));
    agent = start.agent() ? new Agent(host, client) : null;
  }

  /** Returns when the user leaves. If that cuts an answer short, throws the interruption. */
  public void run() {
    selection.backend().warmUp();
    showState("pplx " + Host.VERSION);
    Messages.aside(
        host,
        (selection.isInThread() ? "Following up an earlier answer. " : "Ask anything. ")
            + "/help lists the commands.");
    selection.openingNotes().forEach(note -> Messages.note(host, note));
    if (agent != null) {
      Messages.note(host, agent.warning());
    }
    try (Console console =
        host.isScreen(Terminal.Stream.OUT)
            ? ScreenConsole.open(
                host, new TypedLines(host, client), new Completions(host, selection))
            : new PlainConsole(host)) {
      Commands commands = new Commands(host, console, this, selection, transcript);
      while (!console.isLeaving() && !Shutdown.hasBegun()) {
        host.out().flush();
        host.err().print("\n");
        String message = console.read(isAgent() ? "agent> " : "> ");
        if (message == null || Commands.isLeaving(message)) {
          return;
        }
        handle(message, console, commands);
      }
    }
  }

  private void handle(String message, Console console, Commands commands) {
    try {
      if (Commands.isCommand(message)) {
        commands.run(message);
      } else if (!message.isBlank()) {
        host.err().print("\n");
        Answer answer = console.interruptibly((asker, stop) -> ask(message.strip(), asker, stop));
        Backend before = selection.backend();
        selection.answered(answer);
        transcript.add(message.strip(), answer);
        if (!selection.backend().equals(before)) {
          Messages.note(host, "Follow-ups stay on " + answer.backend() + " until /new.");
        }
      }
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError thrown) {
      Failure failure = Failure.of(thrown);
      if (console.isLeaving() || Shutdown.hasBegun()) {
        throw failure;
      }
      if (failure.kind() == Failure.Kind.INTERRUPTED) {
        Messages.aside(host, failure.getMessage() + " " + Invocation.inHint(host, failure.hint()));
      } else {
        Messages.error(host, failure);
      }
    }
  }

  private Answer ask(String text, Host asker, StopSignal stop) {
    Question question =
        Mentions.attach(host, selection.question(text), line -> Messages.aside(host, line));
    Function<Job, Answer> await =
        job -> {
          try (var _ = stop.onRequest(job::cancel)) {
            return start.await().apply(job);
          }
        };
    try (AnswerView view = AnswerView.open(asker, start.format())) {
      Answer answer =
          agent == null
              ? await.apply(client.ask(question, selection.route(), view))
              : agent.ask(question, selection.route(), view, stop, await);
      view.finish(answer);
      return answer;
    }
  }

  /** The backend, model and mode, and anything that would stop the next question. */
  void showState(String title) {
    List<String> facts = new ArrayList<>();
    facts.add("backend " + selection.backend().name());
    facts.add("model " + (selection.model().isEmpty() ? "default" : selection.model()));
    facts.add("mode " + selection.mode());
    if (!selection.sources().isEmpty()) {
      facts.add("sources " + Names.join(selection.sources()));
    }
    if (selection.options().incognito()) {
      facts.add("incognito");
    }
    if (isAgent()) {
      facts.add("agent on");
    }
    Line line =
        Line.of(title.isEmpty() ? "" : title + "  ", Style.BOLD.and(Style.ACCENT))
            .add(Text.oneLine(String.join(" · ", facts)), Style.PLAIN);
    for (Line row : line.wrap(host.terminal().size().columns())) {
      host.err().print(row.paint(host.hasColour(Terminal.Stream.ERR)) + "\n");
    }
    selection.obstacle(isAgent()).ifPresent(failure -> Messages.note(host, failure));
  }

  /** Sets the last answer beside its sources, which a later {@code /save} then includes. */
  void verify(Console console) {
    Answer answer =
        transcript
            .last()
            .orElseThrow(
                () -> Failure.usage("There is nothing to verify yet.", "Ask something first."));
    Verification found =
        console.interruptibly((_, stop) -> CitedPages.verify(host, client, answer, stop));
    VerificationView.print(host, found);
    transcript.checked(VerificationView.markdown(found));
  }

  boolean isAgent() {
    return agent != null;
  }

  void agent(boolean on) {
    if (on && agent == null) {
      agent = new Agent(host, client);
      Messages.note(host, agent.warning());
    } else if (!on) {
      agent = null;
      Messages.aside(host, "Agent mode is off.");
    }
  }

  void logOut() {
    start.logout().run();
  }
}
