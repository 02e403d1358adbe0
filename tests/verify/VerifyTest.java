package tests.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import lib.host.Json;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.support.WithApi;

class VerifyTest extends WithApi {
  private static final String A = "https://example.org/a";
  private static final String B = "https://example.org/b";
  private static final String C = "https://example.org/c";

  private String id;

  private static Object source(int id, String url, String snippet) {
    return Json.with("id", id)
        .with("url", url)
        .with("title", "T")
        .with("snippet", snippet)
        .with("date", "2026-01-31");
  }

  @BeforeEach
  void ask() {
    api.next(
            new Script(
                "Revenue was $1.2 million, up 12%.[1] It has 410 staff.[2] It is 9 years old.[3] It"
                    + " opened in 1999.[4] It has 7 shops."))
        .searches
        .add(
            List.of(
                source(1, A, "Revenue was $1.2M."),
                source(2, A, ""),
                source(3, B, ""),
                source(4, C, "It opened."),
                source(5, A + "/uncited", "")));
    api.pages.add(
        A,
        "Report",
        "2026-03-01T08:00:00Z",
        "Revenue rose 12 percent to 1,200,000 dollars.\n\nIt has 14100 staff.\033[2J");
    api.pages.fail(C, "blocked");
    id = pplx.run("q", "--json").ok().json().get("id").text();
  }

  @Test
  void showsEachCitedSentenceBesideItsPassage() {
    var result = pplx.run("verify").ok();
    assertEquals(
        """
        Revenue was $1.2 million, up 12%.[1]
          [1] https://example.org/a · 2026-03-01
              Revenue rose 12 percent to 1,200,000 dollars.

        It has 410 staff.[2]
          Not in its sources: 410
          [2] https://example.org/a · 2026-03-01
              It has 14100 staff.[2J

        It is 9 years old.[3]
          [3] https://example.org/b · 2026-01-31 · unreachable: Not found (HTTP 404)

        It opened in 1999.[4]
          [4] https://example.org/c · 2026-01-31 · unreachable: blocked · saved excerpt only
              It opened.

        4 cited sentences, 1 with a figure or quotation that was not found, 2 with no source that could be read.
        """,
        result.out());
    assertTrue(
        result.err().startsWith("Reading 3 pages through the API, for at most $0.003."),
        result::err);
    result.says(B + ": Not found", "1 sentence with figures", "api · $0.001");
    assertEquals(List.of(A, B, C), api.sent().get("urls").texts());
    assertEquals(2, api.posts().size());
    pplx.run("usage").ok().prints("$0.00201");
  }

  @Test
  void jsonGivesEachSourcesStatus() {
    var json = pplx.run("verify", id, "--json").ok().json();
    assertEquals(List.of("id", "claims", "notes"), List.copyOf(json.fields().keySet()));
    var claims = json.get("claims").items();
    assertEquals(
        "{\"text\":\"It is 9 years old.[3]\",\"sources\":[{\"index\":3,\"url\":\""
            + B
            + "\",\"status\":\"unreachable\",\"passage\":\"\"}],\"missing\":[]}",
        Json.write(claims.get(2)));
    assertEquals(
        List.of("read", "read", "unreachable", "snippet"),
        claims.stream()
            .map(claim -> claim.get("sources").items().getFirst().get("status").text())
            .toList());
    assertEquals(List.of("410"), claims.get(1).get("missing").texts());
  }

  @Test
  void withNoKeyTheSavedExcerptsAreSearched() {
    var asked = pplx.run("verify", "--snippets").ok();
    pplx.env.remove("PERPLEXITY_API_KEY");
    var result =
        pplx.run("verify", "last")
            .ok()
            .says("only the excerpts")
            .prints("Not in what could be read of its sources: 12%\n", "no excerpt was saved");
    assertEquals(asked.out(), result.out());
    assertEquals(1, api.requests().size());
  }

  @Test
  void figureThatOnlyTheExcerptHoldsPointsToAChangedPage() {
    api.pages.add(A, null, null, "Revenue rose 12% to $2 million.");
    pplx.run("verify").ok().prints("Not in its sources: $1.2 million").says("may have changed");
  }

  @Test
  void nothingIsSentPastTheBudgetOrInADryRunOrForAReportThatCannotBeWritten() {
    pplx.run("verify", "--dry-run").ok().prints("at most $0.003", "/v1/context", B);
    pplx.run("verify", "-o", "no/such.html").expect(2).says("no such file");
    pplx.run("config", "set", "daily-budget", "0.003").ok();
    pplx.run("verify").expect(2).says("$0.003", "budget");
    assertEquals(1, api.requests().size());
  }

  @Test
  void answerThatCitesNothingCostsNothing() {
    api.next(new Script("It is 4.", A));
    pplx.run("q").ok();
    pplx.run("verify").ok().says("nothing to compare");
    assertEquals(2, api.requests().size());
  }

  @Test
  void reportHasTheAnswerAndTheFindings() throws IOException {
    pplx.run("verify", "-o", "r.html").ok();
    var page = Files.readString(pplx.root.resolve("r.html"));
    assertTrue(
        page.contains("It has 7 shops.")
            && page.contains("<strong>Not in its sources: 410</strong>"),
        page);
    assertFalse(page.contains("\033"));
  }
}
