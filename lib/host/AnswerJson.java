package lib.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Mode;

/** The one JSON shape of an answer: in {@code --json}, in MCP results and in saved runs. */
public final class AnswerJson {
  private AnswerJson() {}

  /** Mutable, so that a caller can add its own keys. The reasoning is there for saved runs. */
  public static Map<String, Object> of(Answer answer) {
    List<Object> citations = new ArrayList<>();
    for (Citation citation : answer.citations()) {
      citations.add(
          Json.with("index", citation.index())
              .with("title", citation.title())
              .with("url", citation.url())
              .with("snippet", citation.snippet().isEmpty() ? null : citation.snippet())
              .with("date", citation.date().isEmpty() ? null : citation.date()));
    }
    return Json.object(
        "answer", answer.text(),
        "citations", citations,
        "mode", answer.mode(),
        "model", answer.model(),
        "backend", answer.backend(),
        "id", answer.id(),
        "cost_usd", answer.costUsd(),
        "notes", answer.notes(),
        "reasoning", answer.reasoning().isEmpty() ? null : answer.reasoning());
  }

  public static Answer read(Json json) {
    List<Citation> citations = new ArrayList<>();
    for (Json item : json.get("citations").items()) {
      citations.add(
          new Citation(
              (int) item.get("index").number(0),
              item.get("title").text(),
              item.get("url").text(),
              item.get("snippet").text(),
              item.get("date").text()));
    }
    return new Answer(
        json.get("answer").text(),
        citations,
        Mode.parse(json.get("mode").text()),
        json.get("model").text(),
        json.get("backend").text(),
        json.get("id").text(),
        json.get("cost_usd").decimalOrNull(),
        json.get("notes").texts(),
        List.of(),
        json.get("reasoning").text());
  }
}
