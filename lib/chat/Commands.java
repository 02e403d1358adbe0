package lib.chat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Choice;
import lib.core.Citation;
import lib.core.Failure;
import lib.core.ListedSource;
import lib.core.Mode;
import lib.core.ModelNames;
import lib.core.Source;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;
import lib.host.Terminal;
import lib.host.Threads;
import lib.render.AnswerView;
import lib.render.Line;
import lib.render.Messages;
import lib.render.Style;

/** The slash commands. */
final class Commands {
  static final List<Choice> ALL =
      List.of(
          command("/agent", "Let Perplexity read the files in this folder, or stop that"),
          command("/mode", "Choose how Perplexity works on a question"),
          command("/model", "Choose the model"),
          command("/backend", "Choose the way to Perplexity"),
          command("/new", "Start a new conversation"),
          command("/sources", "Show the last answer's sources, or choose what to search"),
          command("/verify", "Check the last answer against its sources"),
          command("/save", "Write the conversation to a .md or .html file"),
          command("/logout", "Forget the web app's login"),
          command("/help", "Show this"),
          command("/quit", "Leave"));

  /** A path such as /etc/hosts starts a question, and so does an unknown word after a space. */
  private static final Pattern FORM = Pattern.compile("/[A-Za-z?]*(\\s.*)?", Pattern.DOTALL);

  private static final int HELP_MARGIN = 16;
  private static final Set<String> LEAVING = Set.of("exit", "quit", "/exit", "/quit");

  private final Host host;
  private final Console console;
  private final Chat chat;
  private final Selection selection;
  private final Transcript transcript;

  Commands(Host host, Console console, Chat chat, Selection selection, Transcript transcript) {
    this.host = host;
    this.console = console;
    this.chat = chat;
    this.selection = selection;
    this.transcript = transcript;
  }

  private static Choice command(String name, String what) {
    return new Choice(name, name, what);
  }

  static boolean isCommand(String message) {
    return FORM.matcher(message).matches()
        || isLeaving(message)
        || ALL.stream().anyMatch(command -> command.id().equals(name(message)));
  }

  static boolean isLeaving(String message) {
    return LEAVING.contains(message.strip().toLowerCase(Locale.ROOT));
  }

  private static String name(String message) {
    return message.strip().split("\\s", 2)[0].toLowerCase(Locale.ROOT);
  }

  void run(String message) {
    String name = name(message);
    String argument = message.strip().substring(name.length()).strip();
    if (!argument.isEmpty() && List.of("/new", "/verify", "/logout", "/quit").contains(name)) {
      throw Failure.usage(name + " takes nothing after it.", "Type it alone.");
    }
    switch (name) {
      case "/agent" -> agent(argument);
      case "/mode" -> mode(argument);
      case "/model" -> model(argument);
      case "/backend" -> backend(argument);
      case "/new" -> startAfresh();
      case "/sources" -> sources(argument);
      case "/verify" -> chat.verify(console);
      case "/save" -> save(argument);
      case "/logout" -> logOut();
      case "/help", "/?", "/" -> help();
      default ->
          throw Failure.usage(
              "There is no command " + Text.brief(name, 40) + ".",
              "/help lists them. To ask it as a question, put a space before it.");
    }
  }

  private void agent(String argument) {
    if (!argument.matches("(?i)|on|off")) {
      throw Failure.usage("/agent takes on or off.", "Turn it on first, and then ask.");
    }
    chat.agent(argument.isEmpty() ? !chat.isAgent() : argument.equalsIgnoreCase("on"));
    chat.showState("");
  }

  private void mode(String argument) {
    chosen(argument, "Mode", selection.modes(), selection.mode().toString())
        .ifPresent(name -> {
          selection.mode(Mode.parse(name));
          chat.showState("");
        });
  }

  private void model(String argument) {
    List<Choice> models = console.interruptibly(this::lookUpModels);
    if (models.isEmpty()) {
      throw Failure.failed("Perplexity lists no models.", "Try again later.");
    }
    chosen(argument, "Model", models, currentModel(models))
        .ifPresent(name -> {
          boolean saved = selection.model(ModelNames.match(name, models));
          chat.showState("");
          if (!saved) {
            Messages.aside(
                host, "Saved as the chat's mode only, so scripts and MCP clients still search.");
          }
        });
  }

  /** A backend's list cannot be interrupted, so Escape leaves it to finish unseen. */
  private List<Choice> lookUpModels(Host asker, StopSignal stop) {
    try (AnswerView view = AnswerView.open(asker, AnswerView.Format.PROGRESS)) {
      view.progress("Looking up the models");
      return Threads.call(stop, selection::models);
    }
  }

  private String currentModel(List<Choice> models) {
    try {
      return ModelNames.match(selection.model(), models).id();
    } catch (Failure none) {
      return "";
    }
  }

  private void backend(String argument) {
    Backend before = selection.backend();
    chosen(argument, "Backend", selection.backends(), before.name())
        .ifPresent(name -> {
          selection.backend(name);
          if (!selection.backend().equals(before)) {
            startAfresh();
          }
          chat.showState("");
        });
  }

  private Optional<String> chosen(
      String argument, String title, List<Choice> choices, String current) {
    return argument.isEmpty()
        ? console.pick(title, choices, current).map(Choice::id)
        : Optional.of(argument);
  }

  private void startAfresh() {
    selection.newThread();
    transcript.clear();
    Messages.aside(host, "A new conversation starts here.");
  }

  private void sources(String argument) {
    if (!argument.isEmpty()) {
      boolean reset = argument.equalsIgnoreCase("default");
      selection.sources(Source.parse(reset ? "" : argument.replace(' ', ',')));
      chat.showState("");
      return;
    }
    List<Citation> sources = transcript.last().map(Answer::citations).orElse(List.of());
    ListedSource.of(sources).forEach(source -> host.out().print(source.line() + "\n"));
    Messages.aside(
        host,
        (sources.isEmpty() ? "There are no sources to show. " : "")
            + "To choose what is searched: /sources web,academic,finance,social or default");
  }

  private void save(String argument) {
    if (argument.isEmpty()) {
      throw Failure.usage("/save needs a file.", "For example: /save notes.md");
    }
    Path file = host.path(argument.replaceFirst("^([\"'])(.+)\\1$", "$2")).normalize();
    transcript.save(host, file);
    Messages.aside(host, "Saved to " + file);
  }

  private void logOut() {
    console.lend(chat::logOut);
    if (!selection.backend().isSetUp()) {
      selection.newThread();
    }
  }

  private void help() {
    List<List<String>> rows = new ArrayList<>();
    ALL.forEach(command -> rows.add(List.of(command.id(), command.detail())));
    rows.add(List.of("@file", "Send that file with the question"));
    rows.add(List.of("", ""));
    rows.addAll(console.keys());
    int columns = host.terminal().size().columns();
    for (List<String> row : rows) {
      String margin = row.getFirst();
      for (Line line :
          Line.of(row.getLast(), Style.PLAIN).wrap(Math.max(8, columns - HELP_MARGIN))) {
        Line whole = Line.of(margin + " ".repeat(HELP_MARGIN - margin.length()), Style.ACCENT);
        host.out().print(whole.add(line).paint(host.hasColour(Terminal.Stream.OUT)) + "\n");
        margin = "";
      }
    }
  }
}
