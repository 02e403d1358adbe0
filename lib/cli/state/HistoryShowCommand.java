package lib.cli.state;

import lib.api.ApiOptions;
import lib.cli.Action;
import lib.cli.Context;
import lib.client.Client;
import lib.core.Run;
import lib.render.AnswerView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code history show}. */
@Command(
    description = "Show a saved answer. An unfinished run is collected through its own backend.")
public final class HistoryShowCommand extends Action {
  @Parameters(paramLabel = "ID", description = "As pplx history lists it.")
  String id = "";

  @Option(names = "--json", description = "Print the answer and every source as JSON.")
  boolean json;

  @Option(
      names = {"-q", "--quiet"},
      description = "Print the answer alone.")
  boolean quiet;

  @Override
  protected void run(Context context) {
    Client client = context.client(Run.Origin.CLI, ApiOptions.DEFAULT);
    try (AnswerView view =
        AnswerView.open(
            context.host(),
            json
                ? AnswerView.Format.JSON
                : quiet ? AnswerView.Format.QUIET : AnswerView.Format.FULL)) {
      view.finish(context.await(client.collect(id.strip(), view), false));
    }
  }
}
