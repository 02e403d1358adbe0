package lib.cli.pages;

import lib.cli.Action;
import lib.cli.Context;
import lib.cli.NetworkFlags;
import lib.cli.Online;
import lib.cli.ReportFlag;
import lib.client.Client;
import lib.core.Answer;
import lib.core.Run;
import lib.core.StopSignal;
import lib.host.Host;
import lib.host.Json;
import lib.render.AnswerView;
import lib.render.ThreadReport;
import lib.store.History;
import lib.verify.CitedPages;
import lib.verify.Verification;
import lib.verify.VerificationView;
import lib.verify.Verifier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code verify}. */
@Command(
    description = {
      "Check an answer's figures and quotations against its sources.",
      "The pages are read through the API, at $0.001 each. With no key, the excerpts that were"
          + " saved with the answer are searched. No model is asked."
    },
    footer = {"  pplx verify", "  pplx verify 5f3a -o checked.html"})
public final class VerifyCommand extends Action implements Online {
  @Parameters(
      paramLabel = "ID",
      arity = "0..1",
      description = "An id, the start of one, or last, which is the default.")
  String id = History.LAST;

  @Option(names = "--json", description = "Print the findings as JSON.")
  boolean json;

  @Option(names = "--snippets", description = "Search only the saved excerpts, which is free.")
  boolean snippets;

  @Mixin ReportFlag report = new ReportFlag();
  @Mixin NetworkFlags network = new NetworkFlags();

  @Override
  protected void run(Context context) {
    Host host = context.host();
    report.check(host);
    Client client = context.client(Run.Origin.CLI, network.options(host, 0, false));
    String runId = context.runId(id);
    Answer answer;
    try (AnswerView view = AnswerView.open(host, AnswerView.Format.PROGRESS)) {
      answer = context.await(client.collect(runId, view), false);
    }
    if (network.dryRun) {
      context.print(snippets ? "Would read no page." : CitedPages.describe(client, answer));
      return;
    }
    Verification found =
        snippets
            ? new Verifier(answer).withSnippets("You asked for no page to be read")
            : CitedPages.verify(host, client, answer, new StopSignal());
    if (json) {
      context.print(Json.pretty(found.json()));
      VerificationView.printNotes(host, found);
    } else {
      VerificationView.print(host, found);
    }
    report.write(
        host,
        () ->
            ThreadReport.endingIn(answer, client.runs()::findIntact)
                .checked(VerificationView.markdown(found)));
  }
}
