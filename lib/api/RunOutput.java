package lib.api;

import java.util.ArrayList;
import java.util.List;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Citation;
import lib.core.Failure;
import lib.core.Run;
import lib.core.Sources;
import lib.core.Text;
import lib.core.Tool;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** Makes an answer of what a run put out: its text, sources, files and calls of our own tool. */
final class RunOutput {
  static final String BETWEEN_MESSAGES = "\n\n";

  private final String key;
  private final Sources sources = new Sources();

  /** The key is blanked in what Perplexity says of a failure. */
  RunOutput(String key) {
    this.key = key;
  }

  /** Takes the results of a search, from an item of the output or from an event. */
  void results(Json holder) {
    for (Json result : holder.get("results").items()) {
      page(result);
      // A result of the finance tool names the pages that its figures come from.
      for (Json source : result.get("sources").items()) {
        if (source.isObject()) {
          page(source);
        } else {
          String title =
              result.get("category").text()
                  + " "
                  + String.join(", ", result.get("tickers").texts());
          sources.add(
              new Citation(
                  Sources.NO_ID, title.strip(), source.text(), result.get("content").text(), ""));
        }
      }
    }
  }

  /** The ended run's answer, or its failure. */
  Answer answer(String id, RunFacts facts, Json response, SharedFiles files) {
    Double cost = response.get("usage").get("cost").get("total_cost").decimalOrNull();
    String status = response.get("status").text();
    if (!List.of("completed", "incomplete", "requires_action").contains(status)) {
      String said = Refusal.message(response, key);
      String cause =
          status.equals("cancelled")
              ? Run.CANCELLED
              : "Perplexity's run ended as "
                  + Text.brief(status, 30)
                  + (said.isEmpty() ? "." : ": " + said);
      throw Failure.failed(cause, "Ask again, perhaps in other words.").spent(cost);
    }
    List<Tool.Call> calls = new ArrayList<>();
    List<Json> shared = new ArrayList<>();
    String text = read(response, facts.asked().tool(), calls, shared);
    String reason = response.get("incomplete_details").get("reason").text();
    boolean capped = reason.equals("max_output_tokens");
    if (text.isBlank() && calls.isEmpty() && shared.isEmpty()) {
      throw (capped
              ? Failure.failed(
                  "The token cap (max_output_tokens) was used up before any text was written.",
                  "Raise --max-tokens, or leave it out.")
              : Failure.failed(
                  "Perplexity's answer is empty" + (reason.isEmpty() ? "." : " (" + reason + ")."),
                  "Ask again."))
          .spent(cost);
    }
    Sources.Cited prose = sources.cite(text);
    Sources.Cited cited = facts.asked().schema() ? StructuredText.clean(text, prose) : prose;
    List<String> notes = new ArrayList<>(cited.notes());
    if (status.equals("incomplete")) {
      notes.add(
          "The answer is incomplete: "
              + (capped
                  ? "it reached the token cap (--max-tokens)."
                  : reason.isEmpty() ? "Perplexity gave no reason." : reason + "."));
    }
    if (!calls.isEmpty()) {
      notes.add("This is no answer, but a round of agent mode that asked to read files.");
    } else if (cited.citations().isEmpty()) {
      notes.add("This answer has no sources.");
    }
    String model = response.get("model").text();
    notes.addAll(substitutions(facts.asked(), model));
    notes.addAll(files.save(id, shared));
    return new Answer(
        cited.text(),
        cited.citations(),
        facts.mode(),
        model,
        Backend.API,
        id,
        cost,
        notes,
        calls,
        cited.reasoning());
  }

  /** Notes on whatever took the place of what was asked for. */
  private static List<String> substitutions(RunFacts.Asked asked, String model) {
    List<String> notes = new ArrayList<>();
    if (asked.model() != null && !asked.model().equalsIgnoreCase(model)) {
      notes.add(model + " answered instead of " + asked.model() + ".");
    }
    if (asked.sources() != null) {
      notes.add(
          "The API has no "
              + asked.sources()
              + " source, so a list of such sites was searched (see pplx sources).");
    }
    if (asked.replayed()) {
      notes.add(
          "Perplexity no longer had this thread, so its text was sent again, without any files.");
    }
    return notes;
  }

  /** Returns the text, and gathers the sources, the files and the calls of our own tool. */
  private String read(
      Json response, @Nullable String tool, List<Tool.Call> calls, List<Json> shared) {
    List<String> messages = new ArrayList<>();
    for (Json item : response.get("output").items()) {
      switch (item.get("type").text()) {
        case "search_results", "people_search_results", "finance_results" -> results(item);
        case "fetch_url_results" -> item.get("contents").items().forEach(this::page);
        case "share_file" -> shared.add(item);
        case "message" -> {
          List<String> parts = new ArrayList<>();
          for (Json part : item.get("content").items()) {
            if (part.get("type").text().equals("output_text")) {
              parts.add(part.get("text").text());
              part.get("annotations").items().forEach(this::page);
            }
          }
          String text = String.join("", parts);
          if (!text.isEmpty()) {
            messages.add(text);
          }
        }
        case "function_call" -> {
          // Perplexity's own search shows up as a function call too.
          if (item.get("name").text().equals(tool)) {
            calls.add(
                new Tool.Call(
                    item.get("call_id").text(),
                    item.get("name").text(),
                    item.get("arguments").text(),
                    item.get("thought_signature").textOrNull()));
          }
        }
        default -> {}
      }
    }
    return String.join(BETWEEN_MESSAGES, messages);
  }

  private void page(Json page) {
    String date = page.get("date").text();
    sources.add(
        new Citation(
            Math.clamp(page.get("id").number(Sources.NO_ID), Sources.NO_ID, Integer.MAX_VALUE),
            page.get("title").text(),
            page.get("url").text(),
            page.get("snippet").text(),
            date.isEmpty() ? page.get("last_updated").text() : date));
  }
}
