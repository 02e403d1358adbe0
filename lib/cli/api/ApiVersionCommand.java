package lib.cli.api;

import lib.cli.Context;
import lib.cli.VersionCommand;
import picocli.CommandLine.Command;

/** {@code api version}. */
@Command(description = "Show the version, as JSON.", footer = "  pplx api version")
public final class ApiVersionCommand extends EnvelopeCommand {

  @Override
  void execute(Context context) {
    context.print(VersionCommand.asJson());
  }
}
