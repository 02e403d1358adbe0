package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cheap-looking call stays cheap, and a refusal gives advice that a model can follow. */
class McpSpendingTest extends WithServer {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "high",
        "XHIGH",
        "ultra",
        "high@latest",
        "wide-research",
        "sonar-deep-research",
        "newer"
      })
  void searchRefusesAModelThatWouldStartResearch(String model) throws IOException {
    assertError(inProcess().call("search", "query", "q", "model", model), "research tool");
    assertEquals(List.of(), api.requests());
  }

  @Test
  void modelThatTheUserSetForTheServerStillApplies() throws IOException {
    data(inProcess("--model", "high"), "search", "query", "q");
    assertEquals("high", api.sent().get("effort").text());
  }

  @Test
  void followUpKeepsItsThreadsFiltersAndLevelOverTheServersModel() throws IOException {
    var server = inProcess("--model", "fast");
    var id =
        data(server, "search", "query", "q", "model", "low", "domains", "sec.gov").get("id").text();
    var first = api.sent();
    data(server, "search", "query", "more", "thread_id", id);
    assertEquals(first.get("tools"), api.sent().get("tools"));
    assertEquals("low", api.sent().get("effort").text());
  }

  @ParameterizedTest
  @CsvSource({"429,one call at a time", "400,change its arguments"})
  void refusalNamesNoFlag(int status, String advice) throws IOException {
    api.fail("POST", 1, exchange -> exchange.error(status, "refused", "No.", "Retry-After: 9000"));
    var result = inProcess().call("search", "query", "q");
    assertError(result, advice);
    assertFalse(text(result).contains("--"), () -> text(result));
  }
}
