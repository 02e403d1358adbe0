package lib.api;

import java.util.HashMap;
import java.util.Map;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Names;
import lib.core.Options;
import lib.core.Question;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a run's answer depends on besides Perplexity's reply. It is saved in the run's handle, so
 * that another process can collect the run.
 *
 * @param asked the question's part
 * @param background whether the run outlives its connection
 * @param status what Perplexity said of the run when we last looked, as is {@code model}
 * @param createdAt in Unix seconds; 0 if unknown
 */
public record RunFacts(
    Asked asked, boolean background, String status, String model, long createdAt) {
  /**
   * @param mode null for a run that was started elsewhere
   * @param model a provider's model, if one was named
   * @param tool the name of our own tool, if the model may call one
   * @param sources those that a list of sites stood in for
   * @param replayed whether the thread was sent again as text
   */
  record Asked(
      @Nullable Mode mode,
      @Nullable String model,
      boolean schema,
      @Nullable String tool,
      @Nullable String sources,
      boolean replayed) {}

  static RunFacts of(Question question, boolean background, boolean replayed) {
    Options options = question.options();
    Level level = Level.of(options);
    Asked asked =
        new Asked(
            level.mode(),
            level.model(),
            options.schema() != null,
            question.tool() == null ? null : question.tool().name(),
            Requests.sites(options).isEmpty() ? null : Names.join(options.sources()),
            replayed);
    return new RunFacts(asked, background, "", "", 0);
  }

  /** Reads what {@link #handle} wrote, in this or an earlier release. */
  public static RunFacts of(Handle handle) {
    Map<String, String> data = handle.data();
    String mode = data.get("mode");
    String created = data.getOrDefault("created_at", "");
    return new RunFacts(
        new Asked(
            mode == null ? null : Mode.parse(mode),
            data.get("asked_model"),
            data.containsKey("schema"),
            data.get("tool"),
            data.get("sources"),
            data.containsKey("replayed")),
        data.containsKey("background"),
        data.getOrDefault("status", ""),
        data.getOrDefault("model", ""),
        created.matches("\\d{1,18}") ? Long.parseLong(created) : 0);
  }

  /** A handle holds only text, so a flag is set by being there. */
  Handle handle(String id) {
    Map<String, String> data = new HashMap<>();
    Json.with("mode", asked.mode())
        .with("asked_model", asked.model())
        .with("schema", asked.schema() ? "" : null)
        .with("tool", asked.tool())
        .with("sources", asked.sources())
        .with("replayed", asked.replayed() ? "" : null)
        .with("background", background ? "" : null)
        .with("status", status)
        .with("model", model)
        .with("created_at", createdAt)
        .forEach((name, value) -> data.put(name, value.toString()));
    return new Handle(id, data);
  }

  /** The time of creation differs on each fetch of one run, so the first is kept. */
  RunFacts seeing(Json response) {
    return new RunFacts(
        asked,
        background || response.get("background").isTrue(),
        response.get("status").text(),
        response.get("model").text(),
        createdAt > 0 ? createdAt : response.get("created_at").number(0));
  }

  Mode mode() {
    return asked.mode() != null ? asked.mode() : background ? Mode.RESEARCH : Mode.SEARCH;
  }
}
