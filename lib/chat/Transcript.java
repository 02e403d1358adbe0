package lib.chat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import lib.core.Answer;
import lib.core.Failure;
import lib.host.Host;
import lib.render.ReportFile;
import lib.render.ThreadReport;

/** The conversation since the last {@code /new}, for the commands that look back on it. */
final class Transcript {
  private final Map<Path, ReportFile> files = new HashMap<>();
  private ThreadReport report;

  /** Starts with the turns that the chat was opened to follow up. */
  Transcript(ThreadReport earlier) {
    report = earlier;
  }

  void add(String question, Answer answer) {
    report = report.then(new ThreadReport.Turn(question, Instant.now(), answer));
  }

  /** Takes what the sources say about the last answer, as Markdown. */
  void checked(String findings) {
    report = report.checked(findings);
  }

  void clear() {
    report = ThreadReport.EMPTY;
    files.clear();
  }

  Optional<Answer> last() {
    return report.turns().isEmpty()
        ? Optional.empty()
        : Optional.of(report.turns().getLast().answer());
  }

  /** Replaces only a file that holds an earlier state of this same conversation. */
  void save(Host host, Path file) {
    if (report.turns().isEmpty()) {
      throw Failure.usage("There is nothing to save yet.", "Ask something first.");
    }
    files.computeIfAbsent(file, _ -> new ReportFile(host, file)).write(report);
  }
}
