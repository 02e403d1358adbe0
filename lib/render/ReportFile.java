package lib.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import lib.core.Failure;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;

/** Where a report goes. It replaces no file but one that it wrote itself. */
public final class ReportFile {
  private final Host host;
  private final Path file;
  private boolean written;

  /** HTML if the name says so, else Markdown. */
  public ReportFile(Host host, Path file) {
    this.host = host;
    this.file = file;
  }

  /** For {@code -o}: fails now, before anything is paid for, if the file could not be written. */
  public static ReportFile checked(Host host, String name) {
    ReportFile report = new ReportFile(host, host.path(name));
    if (!report.endsIn("md|markdown|html?")) {
      throw Failure.usage(
          "A report is Markdown or HTML, and " + name + " names neither.",
          "End the name in .md or .html.");
    }
    try {
      Files.delete(Files.createFile(report.file));
    } catch (IOException e) {
      throw report.unwritable(e);
    }
    return report;
  }

  public void write(ThreadReport report) {
    String text = endsIn("html?") ? report.html() : report.markdown();
    try {
      Files.write(
          file,
          ApiKey.hide(text, host).getBytes(UTF_8),
          written ? StandardOpenOption.CREATE : StandardOpenOption.CREATE_NEW,
          StandardOpenOption.TRUNCATE_EXISTING);
      written = true;
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  public Path path() {
    return file;
  }

  private boolean endsIn(String extensions) {
    return file.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.(" + extensions + ")");
  }

  private Failure unwritable(IOException e) {
    return Failure.usage("Cannot write " + file + ": " + Disk.reason(e) + ".", "Give another name.")
        .causedBy(e);
  }
}
