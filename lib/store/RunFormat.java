package lib.store;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import lib.core.Answer;
import lib.core.ContextSize;
import lib.core.Filters;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Names;
import lib.core.Options;
import lib.core.Run;
import lib.core.Source;
import lib.host.AnswerJson;
import lib.host.Json;

/**
 * A run as JSON. docs/storage.md describes it; a change of meaning needs a new format and a
 * migration.
 */
final class RunFormat {
  private RunFormat() {}

  static Map<String, Object> write(Run run) {
    Run.Request request = run.request();
    Answer answer = run.answer();
    return Json.with("format", Stored.FORMAT)
        .with("id", run.id())
        .with("backend", request.backend())
        .with("handle", Json.object("id", run.handle().id(), "data", run.handle().data()))
        .with("origin", request.origin())
        .with("mode", request.mode())
        .with("model", request.model())
        .with("question", request.question())
        .with("options", write(request.options()))
        .with("options_withheld", request.optionsWithheld() ? true : null)
        .with("parent", request.parent())
        .with("holds_local_files", request.options().holdsLocalFiles())
        .with("charge", request.charge())
        .with("notes", request.notes())
        .with("created_at", request.createdAt().toEpochMilli())
        .with("state", run.state())
        .with("ended_at", run.endedAt() == null ? null : run.endedAt().toEpochMilli())
        .with("answer", answer == null ? null : AnswerJson.of(answer))
        .with("error", run.error());
  }

  private static Map<String, Object> write(Options options) {
    Map<String, String> filters = options.filters().written();
    return Json.with("mode", options.chosenMode())
        .with("model", options.model())
        .with("sources", options.sources().isEmpty() ? null : options.sources())
        .with("filters", filters.isEmpty() ? null : filters)
        .with("context_size", options.contextSize())
        .with("system", options.system())
        .with("max_tokens", options.maxTokens())
        .with("reasoning_effort", options.reasoningEffort())
        .with("schema", options.schema())
        .with("incognito", options.incognito() ? true : null);
  }

  static Run read(Json json) {
    Run.Request request =
        new Run.Request(
            json.get("backend").text(),
            Names.parse(Run.Origin.class, json.get("origin").text(), "origin"),
            Mode.parse(json.get("mode").text()),
            json.get("model").text(),
            json.get("question").text(),
            options(json),
            json.get("options_withheld").isTrue(),
            json.get("parent").textOrNull(),
            json.get("charge").textOrNull(),
            json.get("notes").texts(),
            Instant.ofEpochMilli(json.get("created_at").number(0)));
    return new Run(
        json.get("id").text(),
        new Handle(json.get("handle").get("id").text(), texts(json.get("handle").get("data"))),
        request,
        Names.parse(Run.State.class, json.get("state").text(), "state"),
        json.get("ended_at").isPresent()
            ? Instant.ofEpochMilli(json.get("ended_at").number(0))
            : null,
        json.get("answer").isObject() ? AnswerJson.read(json.get("answer")) : null,
        json.get("error").textOrNull());
  }

  private static Options options(Json run) {
    // Release 1.0.0 saved no options, but for the run's own mode and model.
    Json json = run.get("options").isObject() ? run.get("options") : run;
    return Options.builder()
        .mode(json.get("mode").isPresent() ? Mode.parse(json.get("mode").text()) : null)
        .model(json.get("model").textOrNull())
        .sources(Source.parse(String.join(",", json.get("sources").texts())))
        .filters(
            json.get("filters").isObject()
                ? Filters.read(texts(json.get("filters")))
                : Filters.NONE)
        .contextSize(
            json.get("context_size").isPresent()
                ? Names.parse(ContextSize.class, json.get("context_size").text(), "context size")
                : null)
        .system(json.get("system").textOrNull())
        .maxTokens(
            json.get("max_tokens").isPresent() ? (int) json.get("max_tokens").number(0) : null)
        .reasoningEffort(json.get("reasoning_effort").textOrNull())
        .schema(json.get("schema").textOrNull())
        .incognito(json.get("incognito").isTrue())
        .holdsLocalFiles(run.get("holds_local_files").isTrue())
        .build();
  }

  private static Map<String, String> texts(Json object) {
    Map<String, String> texts = new HashMap<>();
    object.fields().forEach((name, value) -> texts.put(name, value.text()));
    return texts;
  }
}
