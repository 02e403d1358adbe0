package lib.cli;

import java.util.function.Supplier;
import lib.host.Host;
import lib.render.Messages;
import lib.render.ReportFile;
import lib.render.ThreadReport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code -o}. Without it, its methods do nothing. */
public final class ReportFlag {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Also write a report to this new .md or .html file.")
  @Nullable String name;

  private @Nullable ReportFile file;

  public boolean isGiven() {
    return name != null;
  }

  /** Refuses a file that could not be written. Call it before anything is paid for. */
  public void check(Host host) {
    file = name == null ? null : ReportFile.checked(host, name);
  }

  public void write(Host host, Supplier<ThreadReport> report) {
    if (file != null) {
      file.write(report.get());
      Messages.aside(host, "Saved to " + file.path());
    }
  }
}
