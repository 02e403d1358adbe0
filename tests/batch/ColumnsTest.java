package tests.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.batch.Firms.FIRST;
import static tests.batch.Firms.SECOND;

import java.util.List;
import lib.host.Json;
import org.junit.jupiter.api.Test;

/** Typed cells and their sources, on a single question and in a batch. */
class ColumnsTest extends WithBatch {
  private Json ask(String columns, String reply) {
    api.next(Firms.saying(reply));
    return pplx.run("Who runs Acme?", "--columns", columns).ok().json();
  }

  @Test
  void aQuestionPrintsItsRowAsJson() {
    var row =
        pplx.run("Acme", "--columns", "ceo, staff:INT, margin:number, listed:bool, since:date")
            .ok()
            .out();
    assertEquals(
        ("{'ceo':'Re"
             + " Acme','ceo_sources':[U],'staff':1200,'staff_sources':[U],'margin':-2.5,'margin_sources':[U],"
             + "'listed':true,'listed_sources':[U],'since':'2011-08-24','since_sources':[U],'notes':[],'error':null,'cost_usd':0.00101,")
            .replace("U", "'" + SECOND + "'")
            .replace('\'', '"'),
        row.substring(0, row.indexOf("\"id\"")));
    assertEquals(
        List.of("Acme"), billed, "the text is the search query, so nothing may be added to it");
  }

  @Test
  void onlyTheRunsOwnResultsCountAsSources() {
    var row =
        ask(
            "a, b, c",
            "{\"a\":\"x[web:3]\",\"a_sources\":[3,99,7,3],\"b\":\"y\",\"b_sources\":[1,\"https://example.org/remembered\"],"
                + "\"c\":\"z\",\"c_sources\":[\""
                + FIRST
                + "\",\"web:7\"]}");
    assertEquals("x", row.get("a").text());
    assertEquals(List.of(FIRST, SECOND), row.get("a_sources").texts());
    assertEquals(List.of(), row.get("b_sources").texts());
    assertEquals(List.of(FIRST, SECOND), row.get("c_sources").texts());
    assertEquals(List.of("b has no source among the search results."), row.get("notes").texts());
  }

  @Test
  void whatWasNotFoundIsEmpty() {
    var row =
        ask(
            "a, b, c, d, e",
            "{\"a\":null,\"a_sources\":[3],\"b\":\"Unknown\",\"c\":\""
                + " \",\"d\":\"Unknown\",\"d_sources\":[3]}");
    assertFalse(row.get("a").isPresent() || row.get("b").isPresent() || row.get("c").isPresent());
    assertEquals(List.of(), row.get("a_sources").texts());
    assertEquals("Unknown", row.get("d").text());
    assertEquals(List.of("The answer left out e."), row.get("notes").texts());
  }

  @Test
  void aValueOfAnotherTypeMovesToTheNotes() {
    String[][] cases = {
      {"int", "\"1,234\""}, {"int", "2.5"}, {"int", "\"007\""}, {"number", "\"about 5\""},
      {"bool", "1"}, {"date", "\"01/02/2024\""}, {"date", "\"2023-02-30\""}, {"text", "[\"x\"]"}
    };
    for (var wrong : cases) {
      var row = ask("v:" + wrong[0], "{\"v\":" + wrong[1] + ",\"v_sources\":[3]}");
      assertFalse(row.get("v").isPresent(), wrong[1]);
      assertTrue(
          row.get("notes").texts().getFirst().startsWith("v was given as " + wrong[1]),
          row::toString);
    }
    assertEquals(1200, ask("v:int", "{\"v\":1.2e3}").get("v").value());
    assertEquals(-5, ask("v:int", "{\"v\":\"-5\"}").get("v").value());
  }

  @Test
  void anAnswerThatIsNotTheObjectIsAnError() {
    api.next(Firms.saying("I cannot say."));
    assertEquals("", pplx.run("q", "--columns", "ceo").expect(1).says("I cannot say.").out());
  }

  @Test
  void reasoningWithoutAnAnswerIsAFailedRow() {
    pplx.write("in.csv", Firms.table(1));
    api.next(Firms.saying("<think>Hm.</think>"));
    assertTrue(batch().expect(1).json().get("error").isPresent());
    assertEquals("Re F0[7]", batch().ok().json().get("answer").text());
  }

  @Test
  void aSchemaMayBeGivenAsTextAndJsonThenHasTheParsedData() {
    var schema = " {\"type\": \"object\", \"properties\": {\"n\": {\"type\": \"integer\"}}}";
    assertEquals(
        1200, pplx.run("q", "--schema", schema, "--json").ok().json().get("data").get("n").value());
    assertEquals(
        List.of(SECOND),
        pplx.run("q", "--columns", "ceo", "--json")
            .ok()
            .json()
            .get("data")
            .get("ceo_sources")
            .texts());
    assertFalse(pplx.run("q", "--json").ok().json().fields().containsKey("data"));
    pplx.write("[old].json", schema);
    pplx.run("q", "--schema", "[old].json").ok().prints("1200");
    // As JBang hands over the words of an @file.
    pplx.run("--schema", "{type:", "object}", "q")
        .expect(2)
        .says("not valid JSON", "--schema=@file.json");
  }

  @Test
  void aBadListIsRefused() {
    pplx.run("q", "--columns", "a:float").expect(2).says("text, int, number, bool, date");
    pplx.run("q", "--columns", "a, A").expect(2).says("two columns");
    pplx.run("q", "--columns", "a_sources, a").expect(2).says("two columns");
    pplx.run("q", "--columns", "id").expect(2).says("two columns");
    pplx.run("q", "--columns", " , ").expect(2).says("1 to 50");
    pplx.run("q", "--columns", "a", "--schema", "s.json").expect(2).says("one of them");
    assertTrue(api.requests().isEmpty());
  }

  @Test
  void theMarkersOfAProseAnswerLeadToItsSources() {
    pplx.write("in.csv", Firms.table(2));
    play = (question, usual) -> question.equals("F1") ? Firms.saying("From memory.") : usual;
    var rows = rows(batch().ok().out());
    assertEquals("Re F0[7]", rows.get(0).get("answer").text());
    assertEquals(
        List.of("", "", "", "", "", "", SECOND), rows.get(0).get("answer_sources").texts());
    assertEquals(
        List.of("answer has no source among the search results."),
        rows.get(1).get("notes").texts());
    batch("-o", "out.csv").ok();
    assertTrue(read("out.csv").contains("F0,Oslo,Re F0[7],[7] " + SECOND + ",,,0.00101,batch_"));
  }

  @Test
  void aBatchTakesTheOptionsOfAQuestion() {
    pplx.write("in.csv", Firms.table(1));
    pplx.write("s.json", "{\"type\":\"object\",\"properties\":{\"n\":{\"type\":\"integer\"}}}");
    var row =
        batch("--schema", "s.json", "--model", "low", "--system", "Be brief.", "--recency", "week")
            .ok()
            .json();
    assertEquals(1200, row.get("answer").get("n").value());
    assertEquals(List.of(FIRST, SECOND), row.get("answer_sources").texts());
    var sent = Json.write(api.sent());
    assertTrue(
        sent.contains("\"effort\":\"low\"")
            && sent.contains("Be brief.")
            && sent.contains("\"week\""),
        sent);
  }
}
