package lib.store;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import lib.core.Answer;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Names;
import lib.core.Run;
import lib.host.AnswerJson;
import lib.host.Json;

/** A run as JSON. docs/storage.md describes it; a change needs a new version and a migration. */
final class RunFormat {
  private RunFormat() {}

  static Map<String, Object> write(Run run) {
    Answer answer = run.answer();
    return Json.object(
        "format", Stored.FORMAT,
        "id", run.id(),
        "backend", run.backend(),
        "handle", Json.object("id", run.handle().id(), "data", run.handle().data()),
        "origin", run.origin(),
        "mode", run.mode(),
        "model", run.model(),
        "question", run.question(),
        "parent", run.parent(),
        "holds_local_files", run.holdsLocalFiles(),
        "charge", run.charge(),
        "notes", run.notes(),
        "created_at", run.createdAt().toEpochMilli(),
        "state", run.state(),
        "ended_at", run.endedAt() == null ? null : run.endedAt().toEpochMilli(),
        "answer", answer == null ? null : AnswerJson.of(answer),
        "error", run.error());
  }

  static Run read(Json json) {
    Map<String, String> data = new HashMap<>();
    json.get("handle").get("data").fields().forEach((name, value) -> data.put(name, value.text()));
    return new Run(
        json.get("id").text(),
        json.get("backend").text(),
        new Handle(json.get("handle").get("id").text(), data),
        Names.parse(Run.Origin.class, json.get("origin").text(), "origin"),
        Mode.parse(json.get("mode").text()),
        json.get("model").text(),
        json.get("question").text(),
        json.get("parent").textOrNull(),
        json.get("holds_local_files").isTrue(),
        json.get("charge").textOrNull(),
        json.get("notes").texts(),
        Instant.ofEpochMilli(json.get("created_at").number(0)),
        Names.parse(Run.State.class, json.get("state").text(), "state"),
        json.get("ended_at").isPresent()
            ? Instant.ofEpochMilli(json.get("ended_at").number(0))
            : null,
        json.get("answer").isObject() ? AnswerJson.read(json.get("answer")) : null,
        json.get("error").textOrNull());
  }
}
