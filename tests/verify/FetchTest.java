package tests.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.support.WithApi;

class FetchTest extends WithApi {
  private static final String A = "https://example.org/a";
  private static final String DEAD = "https://example.org/dead";

  @BeforeEach
  void addPage() {
    api.pages.add(A, "Style", "2026-03-01", "Indent by four.\033[2J\n\nLimit lines to 79.");
  }

  @Test
  void printsThePagesAndNamesThoseThatFailed() {
    var result = pplx.run("fetch", DEAD, A).ok().says(DEAD + ": Not found (HTTP 404)", "$0.001");
    assertEquals(
        "# Style\n\nSource: " + A + " (2026-03-01)\n\nIndent by four.[2J\n\nLimit lines to 79.\n",
        result.out());
    pplx.run("usage").ok().prints("$0.001");
  }

  @Test
  void queryGivesOnlyThePassagesAboutIt() {
    var json = pplx.run("fetch", A, DEAD, "--query", "lines", "--json").ok().json();
    assertEquals("Limit lines to 79.", json.get("pages").items().getFirst().get("text").text());
    assertEquals("crawl_failed", json.get("pages").items().getLast().get("status").text());
    assertEquals(0.001, json.get("cost_usd").decimalOrNull());
    pplx.run("fetch", A, "--query", "zebras").ok().prints("Nothing was found");
  }

  @Test
  void failsWhenNoPageCouldBeRead() {
    assertEquals("", pplx.run("fetch", DEAD).expect(1).says("404", "No page").out());
  }

  @Test
  void misuseSendsNothing() {
    pplx.run("fetch").expect(2).says("URL");
    pplx.run("fetch", "me", A).expect(2).says("\"me\" is not an http", "quote it");
    pplx.run("fetch", A, "--query", " ").expect(2).says("query is empty");
    pplx.run("fetch", A, "--dry-run").ok().prints("/v1/context", A);
    pplx.run("config", "set", "daily-budget", "0.001").ok();
    pplx.run("fetch", A, DEAD).expect(2).says("budget");
    pplx.env.remove("PERPLEXITY_API_KEY");
    pplx.run("fetch", A).expect(2).says("PERPLEXITY_API_KEY");
    assertEquals(List.of(), api.requests());
  }
}
