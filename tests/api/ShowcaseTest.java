package tests.api;

import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.support.WithApi;

/** The README's examples succeed on the stand-in that it offers to someone with no key. */
class ShowcaseTest extends WithApi {
  @BeforeEach
  void serveTheShowcase() {
    api.otherwise = Showcase::answering;
    Showcase.addPages(api.pages);
  }

  @Test
  void verifyCanReadEveryCitedPage() {
    pplx.run("what is MCP?").ok();
    var checked = pplx.run("verify").ok().prints("open standard for connecting");
    assertFalse(checked.out().contains("unreachable"), checked::toString);
  }

  @Test
  void batchFillsEachColumnWithItsSource() {
    pplx.write("companies.csv", "company\nAcme\n");
    pplx.run("batch", "companies.csv", "Who runs {company}?", "--columns", "ceo, since:date")
        .ok()
        .prints(
            "\"ceo\":\"sample\"",
            "\"since\":\"2026-10-01\"",
            "\"since_sources\":[\"https://example.org/mcp/introduction\"]");
  }
}
