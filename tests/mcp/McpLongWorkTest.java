package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import lib.core.Marker;
import lib.core.Run;
import lib.host.Json;
import lib.store.Runs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.Await;

/** Work that outlasts a call, a client's patience, or the server itself. */
class McpLongWorkTest extends WithServer {
  private static Script report() {
    var text = new StringBuilder();
    for (int i = 0; text.length() < 200_000; i++) {
      text.append("Finding 😀 number ").append(i).append(".[").append(i / 50 + 1).append("]\n\n");
    }
    var urls = IntStream.rangeClosed(1, 200).mapToObj(i -> "https://example.org/" + i);
    return new Script(text.toString().strip(), urls.toArray(String[]::new))
        .with(script -> script.deltaChars = 4000);
  }

  @Test
  void researchGivesAnIdThatYieldsTheReportAfterAKill() {
    var run = api.next(Script.standard().held());
    var first = spawn("--wait", "0.3").connect(RawClient.CLASSIC);
    var result = first.call("research", "query", "deep");
    var going = data("research", result);
    var id = going.get("id").text();
    assertEquals("running", going.get("status").text());
    assertHolds(going.get("next").text(), "get_result", id);
    assertHolds(text(result), "get_result", id);
    assertEquals("running", data(first, "get_result", "id", id).get("status").text());
    awaitSaved(1);
    first.close();

    var second = spawn("--wait", "0.3").connect(RawClient.MODERN);
    assertEquals(id, data(second, "get_result", "id", id).get("id").text());
    run.release();
    var done = collected(second, id);
    assertEquals(run.text, done.get("answer").text());
    assertEquals(id + " research", done.get("id").text() + " " + done.get("mode").text());
    pplx.run("research", "get", id).ok().prints("MCP is a protocol.");
    pplx.run("history", "show", id).ok().prints("MCP is a protocol.");
    assertEquals(1, api.posts().size());
    assertEquals(List.of(), api.cancelled());
  }

  @ParameterizedTest
  @ValueSource(strings = {RawClient.CLASSIC, RawClient.MODERN})
  void cancellingEndsAQuickSearchButOnlyTheWaitForResearch(String version) {
    var server = spawn().connect(version);
    api.next(Script.standard().held());
    var search = server.begin("search", "query", "quick");
    awaitSaved(1);
    server.cancel(search);
    Await.until("the search is cancelled", () -> api.cancelled().size() == 1);

    var run = api.next(Script.standard().held());
    var research = server.begin("research", "query", "deep");
    awaitSaved(2);
    server.cancel(research);
    var id = api.runIds().stream().filter(one -> !api.cancelled().contains(one)).findAny();
    var look = server.begin("get_result", "id", id.orElseThrow());
    server.cancel(look);
    Await.until("the waits end", () -> server.err().split("\\.cancelled").length == 4);
    var again = server.begin("research", "query", " deep ");
    run.release();

    assertEquals(id.orElseThrow(), data("research", again.result()).get("id").text());
    assertFalse(search.reply().isDone() || research.reply().isDone() || look.reply().isDone());
    assertEquals(2, api.posts().size());
    assertEquals(1, api.cancelled().size());

    data(server, "research", "query", "deep");
    assertEquals(3, api.posts().size(), "once delivered, the same question is a new one");
  }

  @Test
  void progressRisesThroughSilenceAndOnlyWithAToken() {
    var run = Script.standard().held();
    api.otherwise = _ -> run;
    var server = spawn().connect(RawClient.CLASSIC);
    var silent = server.begin("research", "query", "without");
    var told =
        server.request(
            "tools/call",
            Json.object(
                "name", "research",
                "arguments", Map.of("query", "with"),
                "_meta", Map.of("progressToken", "t")));
    Await.until(
        "the same activity was reported twice",
        () ->
            server.others().stream()
                    .filter(note -> Json.write(note).contains("Searching: the query"))
                    .count()
                >= 2);
    run.release();
    data("research", told.result());
    data("research", silent.result());
    double last = 0;
    for (var note : server.others()) {
      assertEquals("notifications/progress", note.get("method").text());
      assertEquals("t", note.get("params").get("progressToken").text());
      assertTrue(note.get("params").get("progress").decimalOrNull() > last);
      last = note.get("params").get("progress").decimalOrNull();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void aLongReportComesInPagesFromOneRequest(String history) throws IOException {
    pplx.run("config", "set", "history", history).ok();
    var report = api.next(report());
    var server = spawn().connect(RawClient.CLASSIC);
    var page = data(server, "research", "query", "long");
    var id = page.get("id").text();
    long pages = page.get("pages").number(0);
    assertEquals(9, pages);
    var joined = new StringBuilder();
    for (int number = 1; number <= pages; number++) {
      var result = server.call("get_result", "id", id, "page", number);
      page = data("get_result", result);
      var part = page.get("answer").text();
      joined.append(part);
      assertTrue(part.length() <= 24_000);
      assertEquals(
          Marker.numbersIn(part).stream().sorted().map(Long::valueOf).toList(), indexes(page));
      for (var source : page.get("citations").items()) {
        assertEquals(
            "https://example.org/" + source.get("index").number(0), source.get("url").text());
        assertHolds(text(result), source.get("url").text());
      }
      assertEquals(number < pages, page.get("next").text().contains("page " + (number + 1)));
      assertHolds(text(result), "Page " + number + " of 9", page.get("next").text());
    }
    assertEquals(report.text, joined.toString());
    assertError(server.call("get_result", "id", id, "page", 10), "last page is 9");
    assertEquals(1, api.requests().size());
    assertEquals(history.equals("on"), pplx.stored().contains("Finding"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void endingCancelsQuickSearchesAndLeavesResearch(boolean byInput) {
    api.otherwise = _ -> Script.standard().held();
    var server = spawn("--model", "sonar-deep-research").connect(RawClient.CLASSIC);
    server.begin("search", "query", "quick", "model", "fast");
    awaitSaved(1);
    var quick = List.copyOf(api.runIds());
    server.begin("research", "query", "deep");
    server.begin("search", "query", "deep too");
    awaitSaved(3);
    if (!byInput) {
      server.process.toHandle().destroy();
      server.process.onExit().join();
    }
    assertEquals(byInput ? 0 : 143, server.finish());
    assertEquals(quick, api.cancelled());
    assertEquals(
        2,
        new Runs(pplx.home())
            .recent(_ -> {})
            .filter(run -> run.state() == Run.State.RUNNING)
            .count());
  }

  @Test
  void aSearchThatOutlastsTheWaitIsJoinedAndSurvivesTheServer() throws IOException {
    var run = api.next(Script.standard().held());
    var server = inProcess("--wait", "0.1");
    var id = data(server, "search", "query", "slow").get("id").text();
    assertEquals(id, data(server, "search", "query", "slow").get("id").text());
    awaitSaved(1);
    assertEquals(0, server.finish());
    run.release();
    assertEquals(run.text, collected(inProcess(), id).get("answer").text());
    assertEquals(1, api.posts().size());
    assertEquals(List.of(), api.cancelled());
  }

  @Test
  void researchThatEndedUnreadIsNotPaidForAgainButOtherSourcesAre() throws IOException {
    var run = api.next(Script.standard().held());
    var server = inProcess("--wait", "0.2");
    var id = data(server, "research", "query", "deep").get("id").text();
    var other = data(server, "research", "query", "deep", "sources", "academic").get("id").text();
    assertNotEquals(id, other);
    run.release();
    collected(server, other);
    Await.until(
        "the report is saved", () -> new Runs(pplx.home()).find(id).map(Run::answer).isPresent());
    assertEquals(id, data(server, "research", "query", "deep").get("id").text());
    assertEquals(2, api.posts().size());
  }

  @Test
  void theNextServerJoinsResearchUntilItIsDelivered() throws IOException {
    var run = api.next(Script.standard().held());
    var first = spawn().connect(RawClient.CLASSIC);
    first.begin("research", "query", "deep");
    var unread = pplx.home().resolve("unread").toFile();
    Await.until(
        "the run is listed",
        () -> api.runIds().stream().anyMatch(one -> new File(unread, one).exists()));
    var id = api.runIds().iterator().next();
    first.close();

    var second = inProcess("--wait", "0.2");
    assertEquals(id, data(second, "research", "query", "deep").get("id").text());
    assertEquals(0, second.finish());
    assertEquals(1, api.posts().size());

    pplx.env.put("PPLX_PROMPT_SUFFIX", "In French.");
    assertNotEquals(id, data(inProcess(), "research", "query", "deep").get("id").text());
    pplx.env.remove("PPLX_PROMPT_SUFFIX");

    run.release();
    collected(inProcess(), id);
    assertNotEquals(id, data(inProcess(), "research", "query", "deep").get("id").text());
    assertEquals(3, api.posts().size());
    assertEquals(List.of(), List.of(unread.list()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"old", "history off"})
  void theNextServerAsksAnew(String why) throws IOException {
    pplx.run("config", "set", "history", why.equals("old") ? "on" : "off").ok();
    api.next(Script.standard().held());
    var first = inProcess("--wait", "0.2");
    var id = data(first, "research", "query", "deep").get("id").text();
    awaitSaved(1);
    assertEquals(0, first.finish());
    var hint = pplx.home().resolve("unread").resolve(id).toFile();
    assertEquals(why.equals("old"), hint.setLastModified(System.currentTimeMillis() - 3_700_000));
    assertNotEquals(id, data(inProcess(), "research", "query", "deep").get("id").text());
    assertFalse(hint.exists());
  }

  @Test
  void aRunningResultSaysThatTheRunWasNotSaved() throws IOException {
    pplx.write("state/runs", "in the way");
    api.next(Script.standard().held());
    var server = inProcess("--wait", "0.2");
    Await.until(
        "the note is given",
        () -> text(server.call("research", "query", "deep")).contains("was not saved"));
    assertEquals(1, api.posts().size());
  }

  @Test
  void researchWhoseStreamIsLostIsFetchedWhenAskedAgain() throws IOException {
    api.next(Script.standard().with(script -> script.cutAfter = 2));
    api.fail("GET", 2, exchange -> exchange.error(403, "forbidden", "Not now."));
    var server = inProcess();
    var lost = server.call("research", "query", "deep");
    assertError(lost, "get_result", api.runIds().iterator().next());
    assertHolds(data(server, "research", "query", "deep").get("answer").text(), "MCP is");
    assertEquals(1, api.posts().size());
  }

  @Test
  void aRunThatFailsLaterSaysSoAndMayBeAskedAnew() throws IOException {
    var run = api.next(new Script("").held());
    run.ending.putAll(Json.object("status", "failed", "error", Json.object("message", "No luck")));
    var server = inProcess("--wait", "0.2");
    var id = data(server, "research", "query", "deep").get("id").text();
    run.release();
    Await.until(
        "the failure is told", () -> text(server.call("get_result", "id", id)).contains("No luck"));
    var anew = data(server, "research", "query", "deep").get("id").text();
    assertHolds(collected(server, anew).get("answer").text(), "MCP is");
    assertEquals(2, api.posts().size());
  }
}
