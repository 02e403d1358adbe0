package lib.mcp;

import java.util.List;
import java.util.Map;
import lib.client.JobStatus;
import lib.core.Answer;
import lib.core.Run;
import lib.core.Text;
import lib.host.Json;

/** How a tool presents an answer, or a run that has none yet. */
interface AnswerShape {
  String COMPLETED = "completed";
  String RUNNING = "running";

  ToolSchema schema();

  /** {@code next} tells the model how to go on waiting. */
  ToolResult running(JobStatus.Running run, String next);

  /**
   * One page of the answer.
   *
   * @param page the answer with only that page's text, and the sources that it cites
   */
  ToolResult answered(Answer whole, Answer page, PagePosition position);

  /** A blank line and a line for each note; nothing if there are none. */
  static String noteLines(List<String> notes) {
    StringBuilder text = new StringBuilder(notes.isEmpty() ? "" : "\n");
    for (String note : notes) {
      text.append("\nNote: ").append(Text.oneLine(note));
    }
    return text.toString();
  }

  /** What the log says of a run. */
  static Map<String, Object> facts(JobStatus.Running running) {
    Run run = running.run();
    return Json.with("status", RUNNING)
        .with("id", running.id())
        .with("backend", run == null ? null : run.backend());
  }

  /** What the log says of an answer. */
  static Map<String, Object> facts(Answer page) {
    return Json.with("result_count", page.citations().size())
        .with("status", COMPLETED)
        .with("id", page.id())
        .with("backend", page.backend());
  }
}
