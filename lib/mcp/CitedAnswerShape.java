package lib.mcp;

import static lib.mcp.ToolSchema.arrayOf;
import static lib.mcp.ToolSchema.integer;
import static lib.mcp.ToolSchema.number;
import static lib.mcp.ToolSchema.object;
import static lib.mcp.ToolSchema.oneOf;
import static lib.mcp.ToolSchema.string;

import java.util.List;
import java.util.Map;
import lib.client.JobStatus;
import lib.core.Answer;
import lib.core.Run;
import lib.host.AnswerJson;
import lib.host.Json;

/** Our own result: the answer, its citations and where it came from, each in a field. */
final class CitedAnswerShape implements AnswerShape {
  static final AnswerShape INSTANCE = new CitedAnswerShape();

  private CitedAnswerShape() {}

  @Override
  public ToolSchema schema() {
    ToolSchema citation =
        object()
            .required("index", integer())
            .required("title", string())
            .required("url", string())
            .optional("date", string());
    return PagePosition.describe(
        object()
            .required("status", oneOf(List.of(COMPLETED, RUNNING)))
            .required("id", string())
            .required("citations", arrayOf(citation))
            .required("notes", arrayOf(string()))
            .optional("answer", string().described("Markdown. [n] is the citation with index n."))
            .optional("mode", string())
            .optional("model", string())
            .optional("backend", string())
            .optional("cost_usd", number()));
  }

  @Override
  public ToolResult running(JobStatus.Running running, String next) {
    Run run = running.run();
    return new ToolResult(
        next + AnswerShape.noteLines(running.notes()),
        Json.with("status", RUNNING)
            .with("id", running.id())
            .with("citations", List.of())
            .with("notes", running.notes())
            .with("mode", run == null ? null : run.mode())
            .with("backend", run == null ? null : run.backend())
            .with("next", next),
        AnswerShape.facts(running),
        null);
  }

  @Override
  public ToolResult answered(Answer whole, Answer page, PagePosition position) {
    Map<String, Object> data = Json.with("status", COMPLETED);
    data.putAll(AnswerJson.of(page));
    data.putAll(position.fields());
    return new ToolResult(
        page.markdownInFull() + position.line(), data, AnswerShape.facts(page), null);
  }
}
