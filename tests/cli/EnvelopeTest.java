package tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import lib.cli.api.Api;
import lib.host.Json;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.WithApi;

/** perplexity-cli's commands, flags and envelope. */
class EnvelopeTest extends WithApi {
  @BeforeEach
  void asPerplexityCli() {
    pplx.program = Api.program();
  }

  private static String keys(Json json) {
    return String.join(" ", json.fields().keySet());
  }

  @Test
  void searchAnswersInOneLine() {
    var result =
        pplx.pipe(
                " a query\n",
                "--rate-limit",
                "1/s",
                "search",
                "-",
                "--max-results",
                "1",
                "--recency",
                "1W",
                "--domain",
                " wikipedia.org",
                "--domain",
                "",
                "--language",
                "EN",
                "--country",
                "US")
            .ok();
    assertEquals(
        """
        {"schema_version":"1","provider":"perplexity","command":"search","elapsed_ms":0,"result":{"results":[{"title":"Result 1",\
        "url":"https://www.example.org:8443/1","snippet":"About \\u003ca query\\u003e \\u0026 more","published_date":"2026-01-31","domain":"example.org"}]}}
        """,
        result.out().replaceFirst("_ms\":\\d+", "_ms\":0"));
    assertEquals(
        "{\"query\":\"a"
            + " query\",\"max_results\":1,\"country\":\"US\",\"search_language_filter\":[\"en\"],\"search_domain_filter\":[\"wikipedia.org\"],\"search_recency_filter\":\"week\"}",
        Json.write(api.sent()));
    pplx.run("search", "q", "--text", "--date-from", "2024-01-01", "--date-to", "2024-12-31")
        .ok()
        .prints("10. Result 10");
    assertEquals("12/31/2024", api.sent().get("search_before_date_filter").text());
  }

  @Test
  void firstRequestDoesNotWaitForTheLimiter() {
    pplx.run("search", "q", "--rate-limit", "0.0001").ok();
  }

  @Test
  void askAndReason() {
    var asked =
        pplx.run("ask", "q", "--pretty").ok().prints("{\n  \"schema_version\": \"1\",\n").result();
    assertEquals("answer model citations id cost_usd notes", keys(asked));
    assertEquals("https://example.org/b", asked.get("citations").texts().get(1));
    assertFalse(api.sent().get("reasoning").isPresent());
    api.otherwise = _ -> new Script("<think> a </think>Use `<think>`.<THINKING>b");
    var reasoned =
        pplx.run("reason", "q", "--strip-thinking", "--reasoning-effort", "high").ok().result();
    assertEquals(
        List.of("Use `<think>`.", "a\n\nb"),
        List.of(reasoned.get("answer").text(), reasoned.get("thinking").text()));
    assertEquals(
        List.of("low", "high"),
        List.of(api.sent().get("effort").text(), api.sent().get("reasoning").get("effort").text()));
    assertTrue(
        pplx.run("reason", "q", "--strip-thinking=false")
            .ok()
            .result()
            .get("answer")
            .text()
            .startsWith("<think>"));
  }

  @Test
  void researchLifeCycle() {
    var script = api.next(Script.standard().held());
    var submitted = pplx.run("research", "submit", "deep dive").ok();
    assertEquals("research submit", submitted.json().get("command").text());
    assertEquals("job_id status model created_at", keys(submitted.result()));
    var id = submitted.result().get("job_id").text();
    var going = pplx.run("research", "get", id).ok().result();
    assertEquals("IN_PROGRESS", going.get("status").text());
    assertEquals("job_id status model created_at citations", keys(going));
    pplx.run("jobs", "list").ok().prints(id, "IN_PROGRESS", "deep dive");
    script.release();
    var done = pplx.run("research", "get", id).ok().result();
    assertEquals(
        "job_id status model created_at completed_at answer citations id cost_usd notes",
        keys(done));
    api.forgetRuns();
    assertEquals(done, pplx.run("research", "get", id).ok().result());
    pplx.run("research", "list", "--text").ok().prints(id + "  COMPLETED");
    pplx.run("research", "get", "resp_unknown").expect(1).says("404");
    assertFalse(pplx.run("research", "list").ok().out().contains("resp_unknown"));
    assertEquals(1, api.posts().size());
  }

  @Test
  void runWaitsAndCancelStops() {
    assertEquals(
        Script.standard().text,
        pplx.run("research", "run", "--model", "low", "q").ok().result().get("answer").text());
    assertTrue(api.sent().get("background").isTrue());
    api.next(Script.standard().held());
    var id = pplx.run("research", "submit", "q").result().get("job_id").text();
    pplx.run("research", "cancel", id).ok();
    assertEquals(List.of(id), api.cancelled());
    var failed = pplx.run("research", "get", id).expect(1).says("cancelled").result();
    assertEquals("job_id status model created_at failed_at error_message citations", keys(failed));
    pplx.run("research", "cancel", id).expect(1).says("already ended");
  }

  @Test
  void dryRunShowsTheRequestWithoutTheKey() {
    assertEquals(
        "POST "
            + api.url()
            + "/search\n"
            + "Authorization: Bearer ***REDACTED***\n"
            + "Content-Type: application/json\n"
            + "Accept: application/json\n"
            + "User-Agent: me\n\n"
            + "{\n"
            + "  \"query\": \"example\",\n"
            + "  \"max_results\": 10\n"
            + "}\n",
        pplx.run("--user-agent", "me", "search", "example", "--dry-run", "--out", "/nowhere/x")
            .ok()
            .out());
    pplx.run("research", "--dry-run", "get", "resp_1")
        .ok()
        .prints("GET " + api.url() + "/v1/agent/resp_1\n");
    pplx.env.remove("PERPLEXITY_API_KEY");
    pplx.run("ask", "q", "--dry-run").expect(2).says("PERPLEXITY_API_KEY");
    assertEquals(List.of(), api.requests());
  }

  @Test
  void messagesInAnyFormGiveTheSameRequest() {
    var turns =
        "[{\"role\": \"user\", \"content\": \"naïve\"},\n"
            + "{\"role\": \"Assistant\", \"content\": \"b\"}]\n";
    var expected =
        "[{\"role\":\"system\",\"content\":\"s\"},{\"role\":\"user\",\"content\":\"naïve\"},{\"role\":\"assistant\",\"content\":\"b\"},{\"role\":\"user\",\"content\":\"q\"}]";
    for (var content :
        List.of(
            turns, "\uFEFF" + turns.replace("\n", "\r\n\r\n"), "{\"messages\": " + turns + "}")) {
      pplx.write("h.json", content);
      for (var form :
          List.of(
              "--messages @h.json", "--messages=@h.json", "--messages h.json", "--messages -")) {
        pplx.pipe(content, ("ask q --system s " + form).split(" ")).ok();
        assertEquals(expected, Json.write(api.sent().get("input")));
      }
    }
    pplx.run("ask", "q", "--messages", "[{role:", "user,", "content:", "a}]")
        .expect(2)
        .says("--messages=@file.json");
    for (var content :
        List.of("", "[]", "[{", "[{\"role\": \"user\", \"content\": 1}]", "[".repeat(100_000))) {
      pplx.pipe(content, "ask", "--messages", "-").expect(2).says("--messages");
    }
  }

  @Test
  void outIsCheckedBeforeTheRequest() throws IOException {
    pplx.run("ask", "q", "--out", "missing/x.json").expect(2).says("Nothing was sent");
    pplx.run("search", "q", "--out", ".").expect(2).says("folder");
    assertEquals(List.of(), api.requests());
    var file = pplx.write("x.json", "old");
    api.fail("POST", 1, exchange -> exchange.error(400, "invalid_request", "no"));
    pplx.run("ask", "q", "--out", "x.json").expect(1);
    assertEquals("old", Files.readString(file));
    assertEquals("", pplx.run("ask", "q", "--out", "x.json").ok().out());
    assertEquals("ask", Json.parse(Files.readString(file)).get("command").text());
  }

  @Test
  void answerIsPrintedWhenOutFailsLate() {
    var folder = pplx.write("gone/keep", "").getParent();
    api.otherwise =
        _ -> {
          assertTrue(folder.toFile().renameTo(pplx.root.resolve("moved").toFile()));
          return Script.standard();
        };
    pplx.run("ask", "q", "--out", "gone/x.json").expect(2).prints("MCP is");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "search",
        "search a b",
        "search q --max-results 21",
        "search q --max-results x",
        "search q --language english",
        "search q --nope",
        "search q --rate-limit -1",
        "ask",
        "ask q --reasoning-effort HIGH",
        "research",
        "research get",
        "research get ../x",
        "research get a/b?c"
      })
  void misuseIsExitTwoInJson(String line) {
    var error =
        Json.parse(pplx.run((line + " --json-errors").split(" ")).expect(2).err()).get("error");
    assertEquals(2, error.get("code").number(0));
    assertEquals(List.of(), api.requests());
  }

  @Test
  void schemaAndVersionNeedNoKey() {
    pplx.env.remove("PERPLEXITY_API_KEY");
    var schema = pplx.run("schema").ok();
    assertEquals("schema_version provider command result", keys(schema.json()));
    var search =
        schema.result().get("subcommands").items().stream()
            .filter(node -> node.get("name").text().equals("search"))
            .findFirst()
            .orElseThrow();
    var flags =
        search.get("flags").items().stream()
            .map(flag ->
                flag.get("name").text()
                    + ":"
                    + flag.get("type").text()
                    + ":"
                    + flag.get("default").text())
            .toList();
    assertTrue(
        flags.containsAll(
            List.of(
                "domain:stringArray:[]",
                "max-results:int:10",
                "pretty:bool:false",
                "rate-limit:float64:1",
                "timeout:int:60")),
        flags::toString);
    assertTrue(flags.indexOf("recency:string:") < flags.indexOf("dry-run:bool:false"));
    assertEquals(
        "command provider schema_version version",
        keys(pplx.run("version", "--pretty").ok().json()));
  }
}
