package tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Needs;
import tests.support.Result;
import tests.support.WithApi;

/** Real replies of the API, played through the whole product. */
class RecordingsTest extends WithApi {
  private static byte[] recorded(String name) throws IOException {
    return Files.readAllBytes(Needs.recording("api/" + name));
  }

  private void replay(String start, int status, String name) throws IOException {
    var body = recorded(name);
    api.fail(start, 1, exchange -> exchange.reply(status, "application/json", body));
  }

  private Result stream(String frames, int chunkBytes, String... arguments) {
    api.fail(
        "POST",
        1,
        exchange -> {
          exchange.beginStream();
          exchange.send(frames.getBytes(UTF_8), chunkBytes);
          exchange.endStream();
        });
    return pplx.run(arguments);
  }

  /** The URLs that the markers lead to in the recording itself. */
  private static List<String> meant(Json response) {
    var urls = new HashMap<String, String>();
    var text = new StringBuilder();
    for (var item : response.get("output").items()) {
      item.get("results")
          .items()
          .forEach(result -> urls.put("" + result.get("id").number(0), result.get("url").text()));
      item.get("content").items().forEach(part -> text.append(part.get("text").text()));
    }
    return Pattern.compile("\\[(?:web:)?(\\d+)]")
        .matcher(text)
        .results()
        .map(marker -> urls.get(marker.group(1)))
        .toList();
  }

  private static List<String> shown(Json result) {
    var urls = result.get("citations").texts();
    return Pattern.compile("\\[(\\d+)]")
        .matcher(result.get("answer").text())
        .results()
        .map(marker -> urls.get(Integer.parseInt(marker.group(1)) - 1))
        .toList();
  }

  @Test
  void streams() throws IOException {
    assertEquals(
        "1\n2\n3\n",
        stream(new String(recorded("agent/stream_no_tools.sse"), UTF_8), 7, "q")
            .ok()
            .says("no sources", "openai/gpt-5-mini", "$0.00022")
            .out());
    var events = new String(recorded("agent/agent-web-search.chunks.txt"), UTF_8).lines().toList();
    var frames =
        events.stream()
            .map(event ->
                "event: " + Json.parse(event).get("type").text() + "\ndata: " + event + "\n\n")
            .collect(Collectors.joining());
    var meant = meant(Json.parse(events.getLast()).get("response"));
    assertEquals(1, meant.size());
    assertEquals(meant, shown(stream(frames, 50, "ask", "q").ok().result()));
    assertFalse(stream(frames, 1000, "q").ok().prints(meant.getFirst()).err().contains("note"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"agent/agent_fast_effort.json", "agent/agent_background_completed.abridged.json"})
  void markersResolveAsInTheRecording(String name) throws IOException {
    var response = Json.parse(recorded(name));
    var result =
        stream(
                "data: "
                    + Json.write(Json.object("type", "response.completed", "response", response))
                    + "\n\n",
                100,
                "ask",
                "q")
            .ok()
            .result();
    assertFalse(meant(response).isEmpty());
    assertEquals(meant(response), shown(result));
    assertEquals(
        response.get("usage").get("cost").get("total_cost").decimalOrNull(),
        result.get("cost_usd").decimalOrNull());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"agent/agent_fast_effort.json", "agent/agent_background_completed.abridged.json"})
  void questionListsEachCitedPageUnderPerplexitysNumber(String name) throws IOException {
    replay("POST", 200, name);
    var printed = pplx.run("a question").ok().out().split("\nSources:\n");
    var urls = new HashMap<String, String>();
    printed[1]
        .lines()
        .forEach(line -> urls.put(line.split(" ")[0], line.substring(line.lastIndexOf(' ') + 1)));
    var response = Json.parse(recorded(name));
    var written = response.get("output").items().getLast().get("content").items().getFirst();
    assertEquals(written.get("text").text().replace("[web:", "[") + "\n", printed[0]);
    assertEquals(
        meant(response),
        Pattern.compile("\\[\\d+]")
            .matcher(printed[0])
            .results()
            .map(marker -> urls.get(marker.group()))
            .toList());
  }

  @Test
  void runsThatEndBadly() throws IOException {
    replay("POST", 200, "agent/agent_low_fetch_url.json");
    pplx.run("q").ok().prints("pep-0008").says("no source for [0]");
    replay("POST", 200, "agent/agent_incomplete_truncated.json");
    pplx.run("q").expect(1).says("token cap");
    replay("POST", 200, "agent/agent_document_failed_refusal.json");
    pplx.run("q").expect(1).says("content policy");
  }

  @Test
  void backgroundRun() throws IOException {
    replay("POST", 200, "agent/agent_background_submit_medium.json");
    var job = pplx.run("research", "submit", "--model", "medium", "q").ok().result();
    assertEquals("CREATED", job.get("status").text());
    assertEquals(1791572935, job.get("created_at").number(0));
    replay("GET", 200, "agent/agent_background_completed.abridged.json");
    var done = pplx.run("research", "get", job.get("job_id").text()).ok().result();
    assertEquals(job.get("created_at"), done.get("created_at"));
    assertEquals("https://www.pinecone.io/pricing/", shown(done).getFirst());
    replay("POST", 200, "agent/agent_cancel_accepted.json");
    pplx.run("research", "cancel", "resp_other").ok();
    replay("GET", 200, "agent/agent_background_cancelled.abridged.json");
    assertEquals(
        "FAILED",
        pplx.run("research", "get", "resp_other")
            .expect(1)
            .says("cancelled")
            .result()
            .get("status")
            .text());
  }

  @Test
  void searchModelsAndHeaders() throws IOException {
    var body = recorded("search/search_fast_max_tokens_per_page.json");
    var headers =
        Json.parse(recorded("agent/agent_response_headers.json"))
            .get("headers")
            .fields()
            .entrySet()
            .stream()
            .map(header -> header.getKey() + ": " + header.getValue().text())
            .toArray(String[]::new);
    api.fail("POST", 1, exchange -> exchange.reply(200, "application/json", body, headers));
    var results = pplx.run("search", "q").ok().result().get("results").items();
    assertEquals(
        List.of("2026-10-02", "", "2026-10-02"),
        results.stream().map(result -> result.get("published_date").textOrNull()).toList());
    replay("GET", 200, "models/models_2026-08-10.json");
    pplx.run("api", "models").ok().prints("perplexity/sonar", "$0.25 in, $2.50 out");
  }

  @Test
  void everyErrorIsShownInPerplexitysWords() throws IOException {
    var names = Needs.recording("api/errors").toFile().list();
    assertTrue(names.length > 0);
    for (var name : names) {
      var error = Json.parse(recorded("errors/" + name)).get("error");
      replay("POST", (int) error.get("code").number(0), "errors/" + name);
      pplx.run("q").expect(1).says(error.get("message").text());
    }
    assertEquals(names.length, api.posts().size());
  }
}
