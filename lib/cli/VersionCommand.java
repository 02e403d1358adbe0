package lib.cli;

import lib.host.Host;
import lib.host.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code version}. Under {@code api} it is JSON, as perplexity-cli's is. */
@Command(description = "Show the version.", footer = "  pplx version")
public final class VersionCommand extends Action {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  /** The flat object that scripts written for perplexity-cli expect. */
  public static String asJson() {
    return Json.write(
        Json.object(
            "command",
            "version",
            "provider",
            "perplexity",
            "schema_version",
            "1",
            "version",
            Host.VERSION));
  }

  @Override
  protected void run(Context context) {
    context.print(json ? asJson() : "pplx version " + Host.VERSION);
  }
}
