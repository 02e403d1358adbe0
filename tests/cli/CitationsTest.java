package tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import lib.host.AnswerJson;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.Needs;
import tests.support.WithApi;

/** Perplexity's words and numbers, from the API to every output. */
class CitationsTest extends WithApi {
  private static final String A = "https://example.org/a";
  private static final String C = "https://example.org/c";
  private static final String D = "https://example.org/d";

  /** Results 1 and 2 have the same URL, as happens on the real API. */
  private void willAnswer(String text) {
    api.otherwise = _ -> new Script(text, A, A, C, D).with(script -> script.deltaChars = 3);
  }

  private String schema() {
    return pplx.write("s.json", "{\"type\":\"object\",\"properties\":{}}").toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"A calix[4]arene.", "Read sys.argv[2] first.", "It is $2\\sqrt[3]{V}$."})
  void bracketsThatAreNoMarkersStay(String text) {
    willAnswer(text);
    assertEquals(text + "\n", pplx.run("-q", "q").ok().out());
    assertEquals(text, pplx.run("--json", "q").ok().json().get("answer").text());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "It costs 5$[3] or 9$[4].",
        "It has caffeine.[^3] And more.[^4]",
        "1. Run:\n   ```\n   make\n2. It works.[3][4]"
      })
  void markerLeadsToItsOwnPage(String text) {
    willAnswer(text);
    assertEquals(
        text + "\n\nSources:\n[3] Title c " + C + "\n[4] Title d " + D + "\n",
        pplx.run("q").ok().out());
  }

  @Test
  void urlUnderTwoIdsIsListedOnceForPeopleAndTwiceForPrograms() {
    willAnswer("One.[web:1] Two.[web:2]");
    assertEquals(
        "One.[1] Two.[2]\n\nSources:\n[1][2] Title a " + A + "\n", pplx.run("q").ok().out());
    var answer = pplx.run("--json", "q").ok().json();
    assertEquals(
        "{\"index\":2,\"title\":\"Title a\",\"url\":\""
            + A
            + "\",\"snippet\":\"A snippet.\",\"date\":\"2026-10-01\"}",
        Json.write(answer.get("citations").items().get(1)));
    var saved = pplx.run("history", "show", "--json").ok().json();
    assertEquals(answer.get("citations"), saved.get("citations"));
    assertEquals(pplx.run("q").ok().out(), AnswerJson.read(saved).markdown());
  }

  @Test
  void bareListHasAnEmptyStringForEachGap() {
    api.next(new Script("So.[web:4]"))
        .searches
        .add(List.of(Script.result(4, D), Script.result(2, A), Script.result(2, C)));
    var result = pplx.run("ask", "q").ok().result();
    assertEquals(List.of("", A, "", D), result.get("citations").texts());
    assertTrue(result.get("notes").texts().getLast().contains(C), result::toString);
  }

  @Test
  void markerOfAnotherTypeGetsANote() {
    willAnswer("Your notes agree.[file:1] So.[3]");
    var result = pplx.run("q").ok().prints("agree.[file:1]").says("no source for [file:1]");
    assertFalse(result.out().contains(A));
  }

  @Test
  void schemaValuesLoseOnlyLabelledMarkers() {
    var kept = "\"code\":\"print(sys.argv[1], rows[2][3])\",\"one\":\"[1]\",\"pad\":\"  x\\n\"";
    willAnswer("{" + kept + ",\"city\":[\"Paris [web:1][web:2].\",\"[web:3] Rome[web:4]\"]}");
    assertEquals(
        "{" + kept + ",\"city\":[\"Paris.\",\"Rome\"]}\n",
        pplx.run("--schema", schema(), "q").ok().says("[1], [2], [3]").out());
    var guidance = api.sent().get("input").items().getFirst();
    assertTrue(guidance.get("content").text().contains("Keep citation markers"));
    willAnswer("{\"code\":\"a[9]\"}");
    assertEquals("", pplx.run("--schema", schema(), "q").ok().err());
  }

  @Test
  void leadingReasoningIsLeftOutOfEveryAnswer() {
    willAnswer("<think>Hmm {so} [web:1] > 2.</think>\n\n{\"a\":\"b[web:3]\"}");
    assertEquals("{\"a\":\"b\"}\n", pplx.run("--schema", schema(), "q").ok().out());
    willAnswer("<think>Hmm.</think>\n\nSo.[3]");
    assertEquals("So.[3]\n", pplx.run("-q", "q").ok().out());
    assertFalse(pplx.run("--json", "q").ok().out().contains("Hmm"));
    assertEquals("So.[3]", pplx.run("ask", "q").ok().result().get("answer").text());
    var reasoned = pplx.run("reason", "q").ok().result();
    assertEquals("Hmm.", reasoned.get("thinking").text());
    var saved = pplx.run("research", "get", reasoned.get("id").text(), "--strip-thinking=false");
    assertEquals("<think>Hmm.</think>\n\nSo.[3]", saved.ok().result().get("answer").text());
  }

  @Test
  void replayedThreadIsSentAsItWasWritten() {
    willAnswer("Read argv[1] first.[3]");
    pplx.run("q").ok();
    api.forgetRuns();
    pplx.run("-c", "more").ok();
    assertEquals(
        "Read argv[1] first.[3]", api.sent().get("input").items().get(1).get("content").text());
  }

  @Test
  void financeResultsAreListedAsSources() {
    var quote =
        Map.of(
            "category",
            "quote",
            "tickers",
            List.of("ACME"),
            "content",
            "| 12.5 |",
            "sources",
            List.of(C));
    var text = Map.of("type", "output_text", "text", "It is at 12.5.");
    api.next(new Script(""))
        .ending
        .put(
            "output",
            List.of(
                Map.of("type", "finance_results", "results", List.of(quote)),
                Map.of("type", "message", "content", List.of(text))));
    pplx.run("q").ok().prints("[1] quote ACME " + C);
  }

  /** Beside each run is what the release that saved it printed for it. */
  @ParameterizedTest
  @ValueSource(strings = {"resp_shifted", "resp_unresolved", "resp_thinking"})
  void runsOfTheFirstReleaseShowAsTheyWereSaved(String id) throws IOException {
    var fixtures = Needs.checkout().resolve("tests/fixtures/runs-e4bd719");
    var saved = Files.readAllBytes(fixtures.resolve(id + ".json"));
    Files.write(Files.createDirectories(pplx.home().resolve("runs")).resolve(id + ".json"), saved);
    assertEquals(
        "> "
            + Json.parse(saved).get("question").text()
            + "\n\n"
            + Files.readString(fixtures.resolve(id + ".txt")),
        pplx.run("history", "show", id).ok().out());
    var shown = pplx.run("history", "show", id, "--json").ok().json();
    Json.parse(saved)
        .get("answer")
        .fields()
        .forEach((name, value) -> assertEquals(value, shown.get(name)));
    assertEquals(List.of(), api.requests());
  }
}
