package lib.mcp;

import static lib.mcp.ToolSchema.object;
import static lib.mcp.ToolSchema.oneOf;
import static lib.mcp.ToolSchema.string;

import java.util.List;
import java.util.Map;
import lib.client.JobStatus;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Text;
import lib.host.Json;

/**
 * The result of Perplexity's own server: one string, which ends with the list of URLs. It has
 * further fields only while there is more to collect.
 */
final class OfficialAnswerShape implements AnswerShape {
  static final AnswerShape INSTANCE = new OfficialAnswerShape();

  private OfficialAnswerShape() {}

  @Override
  public ToolSchema schema() {
    return PagePosition.describe(
        object()
            .required("response", string().described("Markdown. [n] is the URL listed as [n]."))
            .optional("status", oneOf(List.of(RUNNING)))
            .optional("id", string()));
  }

  @Override
  public ToolResult running(JobStatus.Running running, String next) {
    String text = next + AnswerShape.noteLines(running.notes());
    return new ToolResult(
        text,
        Json.with("response", text).with("status", RUNNING).with("id", running.id()),
        AnswerShape.facts(running),
        null);
  }

  @Override
  public ToolResult answered(Answer whole, Answer page, PagePosition position) {
    String body = page.text() + AnswerShape.noteLines(page.notes());
    // That server lists every source, cited or not. So do we, where they fit the page.
    String text = body + list(whole.citations());
    if (position.count() > 1 || text.length() > AnswerPages.CHARACTERS) {
      text = body + list(page.citations()) + position.line();
    }
    Map<String, Object> data =
        Json.with("response", text).with("id", position.count() > 1 ? page.id() : null);
    data.putAll(position.fields());
    Map<String, Object> run =
        Json.with("id", page.id())
            .with("backend", page.backend())
            .with("model", page.model())
            .with("cost_usd", page.costUsd());
    return new ToolResult(text, data, AnswerShape.facts(page), Json.with("pplx/run", run));
  }

  private static String list(List<Citation> sources) {
    StringBuilder list = new StringBuilder(sources.isEmpty() ? "" : "\n\nCitations:\n");
    for (Citation source : sources) {
      list.append('[')
          .append(source.index())
          .append("] ")
          .append(Text.oneLine(source.url()))
          .append('\n');
    }
    return list.toString();
  }
}
