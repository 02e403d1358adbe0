package lib.cli.api;

import lib.cli.Context;
import lib.cli.VersionCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code api version}. */
@Command(description = "Show the version, as JSON.")
public final class ApiVersionCommand extends EnvelopeCommand {
  @Option(names = "--json", hidden = true)
  boolean json;

  @Override
  void execute(Context context) {
    context.print(VersionCommand.asJson());
  }
}
