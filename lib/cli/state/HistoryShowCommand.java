package lib.cli.state;

import lib.api.ApiOptions;
import lib.cli.Action;
import lib.cli.Context;
import lib.cli.ReportFlag;
import lib.client.Client;
import lib.core.Answer;
import lib.core.Run;
import lib.core.Text;
import lib.render.AnswerView;
import lib.render.ThreadReport;
import lib.store.History;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code history show}. */
@Command(
    description = "Show a saved answer. An unfinished run is collected through its own backend.",
    footer = {"  pplx history show", "  pplx history show 5f3a --json"})
public final class HistoryShowCommand extends Action {
  private static final int QUESTION_CHARACTERS = 600;

  @Parameters(
      paramLabel = "ID",
      arity = "0..1",
      description = "An id, the start of one, or last, which is the default.")
  String id = History.LAST;

  @Option(names = "--json", description = "Print the answer and every source as JSON.")
  boolean json;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print the answer alone.")
  boolean quiet;

  @Mixin ReportFlag report = new ReportFlag();

  @Override
  protected void run(Context context) {
    report.check(context.host());
    Client client = context.client(Run.Origin.CLI, ApiOptions.DEFAULT);
    String runId = context.runId(id);
    String question = client.runs().findIntact(runId).map(Run::question).orElse("");
    if (!json && !quiet && !question.isBlank()) {
      context.print("> " + Text.brief(question, QUESTION_CHARACTERS) + "\n");
    }
    AnswerView.Format format =
        json ? AnswerView.Format.JSON : quiet ? AnswerView.Format.QUIET : AnswerView.Format.FULL;
    try (AnswerView view = AnswerView.open(context.host(), format)) {
      view.addToJson("question", question);
      Answer answer = context.await(client.collect(runId, view), false);
      view.finish(answer);
      report.write(context.host(), () -> ThreadReport.endingIn(answer, client.runs()::findIntact));
    }
  }
}
