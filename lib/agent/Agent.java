package lib.agent;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import lib.client.Client;
import lib.client.Job;
import lib.client.Plan;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Question;
import lib.core.StopSignal;
import lib.core.Text;
import lib.core.Tool;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** Lets Perplexity read the start folder, for a few rounds, before it answers. */
public final class Agent {
  public static final int ROUNDS = 4;

  private static final int COMMANDS_A_ROUND = 8;

  /** With its wording, a round must fit the web app's 40,000 characters. */
  private static final int CHARS_A_ROUND = 30_000;

  private final Host host;
  private final Client client;

  /** The answers whose threads already know the commands and the project's files. */
  private final Set<String> briefed = new HashSet<>();

  /** Refuses a start folder that is not fit for it. */
  public Agent(Host host, Client client) {
    new Folder(host).checkFitForAgent();
    this.host = host;
    this.client = client;
  }

  /** What to tell the user who turns it on. */
  public String warning() {
    return "Agent mode is on: files that Perplexity reads in "
        + host.directory()
        + " are sent to it. Git-ignored files and files named like secrets are left out, and values"
        + " that look like credentials are blanked. Any other secret can be read.";
  }

  /**
   * Offers the commands in the first round: as a function where the backend has those, else in
   * words.
   */
  public record Opening(Host host, boolean briefed) implements Route.Adaptation {
    @Override
    public Question adapt(Backend backend, Question question) {
      if (backend.features().contains(Feature.TOOLS)) {
        return question.edit().tool(Wording.TOOL, List.of()).build();
      }
      try {
        String how = briefed ? Wording.REMINDER : Wording.briefing(new Folder(host));
        return question.edit().text(question.text() + "\n\n" + how).build();
      } catch (Refused refused) {
        throw Failure.usage("Agent mode cannot go on: " + refused.getMessage() + ".", "")
            .causedBy(refused);
      }
    }
  }

  /** What the first round would send, for a dry run. */
  public String describe(Question question, Route route) {
    return client.describe(withLocalFiles(question), opening(route));
  }

  private Route opening(Route route) {
    return route.adapted(new Opening(host, briefed.contains(route.thread())));
  }

  private static Question withLocalFiles(Question question) {
    return question.edit().holdsLocalFiles(true).build();
  }

  /**
   * The final answer, with the cost of every round. No round's text reaches the view but as a
   * preview, since only its end tells whether it was the answer.
   *
   * @param await waits for one round
   */
  public Answer ask(
      Question question, Route route, Events view, StopSignal stop, Function<Job, Answer> await) {
    Job job = client.ask(withLocalFiles(question), opening(route), new Provisional(view));
    Answer answer = await.apply(job);
    // A fallback changes the backend and the model, and the later rounds must stay with it.
    Plan plan = job.plan().orElseThrow();
    boolean callsFunctions = plan.backend().features().contains(Feature.TOOLS);
    List<String> notes = new ArrayList<>(plan.notes());
    List<Tool.Result> results = new ArrayList<>();
    Double cost = answer.costUsd();
    for (int round = 1; ; round++) {
      List<String> commands =
          !callsFunctions
              ? CommandRequests.in(answer.text())
              : answer.calls().stream()
                  .map(call -> CommandRequests.command(call.arguments()))
                  .toList();
      if (commands.isEmpty()) {
        if (round == 1
            && !question.options().holdsLocalFiles()
            && !briefed.contains(route.thread())) {
          notes.add("Perplexity answered without reading any file.");
        }
        briefed.add(answer.id());
        return costing(answer.saved(answer.id(), notes), cost);
      }
      view.preview("");
      if (round > ROUNDS) {
        throw Failure.failed(
                "Perplexity still wanted to read after " + ROUNDS + " rounds, and gave no answer.",
                "Ask something narrower, or name the files with @.")
            .spent(cost);
      }
      List<String> outputs = run(commands, round, view, stop);
      Route next = Route.to(answer.backend()).withoutCarryOver().within(route.timeout());
      Question.Builder reply = question.edit().options(plan.options());
      if (!callsFunctions) {
        reply.text(message(question, commands, outputs, round)).files(List.of());
        next = next.inThread(answer.id());
      } else {
        for (int i = 0; i < commands.size(); i++) {
          String ending = round == ROUNDS ? "\n\n[" + Wording.LAST_ROUND + "]" : "";
          String output = outputs.get(Math.min(i, COMMANDS_A_ROUND));
          results.add(new Tool.Result(answer.calls().get(i), output + ending));
        }
        reply.tool(Wording.TOOL, results);
        next = next.inThread(route.thread());
      }
      stop.check();
      view.progress("Asking Perplexity");
      answer = await.apply(client.ask(reply.build(), next, new Provisional(view)));
      Double more = answer.costUsd();
      cost = cost == null || more == null ? null : sum(cost, more);
    }
  }

  /** One output a command, and a single one for all that are past the limit. */
  private List<String> run(List<String> commands, int round, Events view, StopSignal stop) {
    List<String> outputs = new ArrayList<>();
    int count = Math.min(commands.size(), COMMANDS_A_ROUND);
    int room = CHARS_A_ROUND;
    for (String command : commands.subList(0, count)) {
      String label = "Round " + round + "/" + ROUNDS + ": " + Text.brief(command, 200);
      view.progress(label);
      int share = Math.min(LocalCommand.MAX_CHARS, room / (count - outputs.size()));
      String output =
          command.isBlank()
              ? LocalCommand.REFUSED + "the request is not valid JSON with a \"command\" string"
              : LocalCommand.run(host, command, share, LocalCommand.MAX_TIME, stop);
      boolean refused = output.lines().allMatch(line -> line.startsWith(LocalCommand.REFUSED));
      view.step(label + (refused ? " (refused)" : ""));
      room -= output.length();
      outputs.add(output);
    }
    if (commands.size() > count) {
      outputs.add(LocalCommand.REFUSED + "a round runs only its first " + count + " commands");
    }
    return outputs;
  }

  private static String message(
      Question question, List<String> commands, List<String> outputs, int round) {
    StringBuilder text = new StringBuilder("For my question \"");
    text.append(Text.brief(question.text().strip().lines().findFirst().orElse(""), 200));
    text.append("\", here is what my program read.\n\n");
    for (int i = 0; i < outputs.size(); i++) {
      text.append(Wording.fenced("$ " + Text.brief(commands.get(i), 200) + "\n" + outputs.get(i)));
      text.append("\n\n");
    }
    return text.append(round == ROUNDS ? Wording.LAST_ROUND : Wording.REMINDER).toString();
  }

  private static Double sum(double first, double second) {
    return BigDecimal.valueOf(first).add(BigDecimal.valueOf(second)).doubleValue();
  }

  private static Answer costing(Answer answer, @Nullable Double cost) {
    return new Answer(
        answer.text(),
        answer.citations(),
        answer.mode(),
        answer.model(),
        answer.backend(),
        answer.id(),
        cost,
        answer.notes(),
        List.of());
  }

  /** Passes a round on, with its text as a preview. */
  private static final class Provisional implements Events {
    private final Events view;
    private final StringBuilder streamed = new StringBuilder();
    private int previewed;

    Provisional(Events view) {
      this.view = view;
    }

    @Override
    public void progress(String activity) {
      view.progress(activity);
    }

    @Override
    public void text(String more) {
      view.progress("Writing");
      // Each preview is a copy, so a long text gets one only when it has grown by a thousandth.
      if ((streamed.append(more).length() - previewed) * 1000L >= previewed) {
        previewed = streamed.length();
        view.preview(streamed.toString());
      }
    }

    @Override
    public void preview(String textSoFar) {
      view.preview(CommandRequests.before(textSoFar));
    }

    @Override
    public void note(String note) {
      view.note(note);
    }

    @Override
    public void restarted() {
      streamed.setLength(0);
      previewed = 0;
      view.restarted();
    }

    @Override
    public boolean confirm(String question) {
      return view.confirm(question);
    }
  }
}
