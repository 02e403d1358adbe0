package tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lib.api.ApiOptions;
import lib.client.Client;
import lib.client.Route;
import lib.core.Events;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Run;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tests.api.Script;
import tests.support.Await;
import tests.support.WithApi;

/** History, threads, settings and money. */
class StateTest extends WithApi {
  private String ask(String... arguments) {
    return pplx.run(Stream.concat(Stream.of("--json"), Stream.of(arguments)).toArray(String[]::new))
        .ok()
        .json()
        .get("id")
        .text();
  }

  private Client client(Run.Origin origin) {
    return Client.open(pplx.host(), origin, List.of(), ApiOptions.DEFAULT);
  }

  @Test
  void historyListsSearchesShowsAndClears() throws IOException {
    var first = ask("about Rome");
    api.next(new Script("It is in FRANCE."));
    var second = ask("about Paris");
    api.next(Script.standard().held());
    var going = pplx.run("research", "submit", "slow").result().get("job_id").text();
    pplx.run("history").ok().prints(first, second, going, "(running) slow");
    assertEquals(
        List.of(second),
        pplx.run("history", "search", "france", "paris", "--json").ok().json().items().stream()
            .map(run -> run.get("id").text())
            .toList());
    pplx.run("history", "show", first).ok().prints("MCP is", "https://example.org/a");
    pplx.run("history", "clear").expect(2).says("--yes");
    pplx.run("history", "clear", "--yes").ok().prints("Deleted 2; kept 1");
    assertFalse(pplx.stored().contains("Rome"));
    pplx.run("history").ok().prints(going);
    pplx.run("usage").ok().prints("$1.00202", "3 requests", "$1.00 of it estimated");
    assertEquals(
        "rwx------",
        java.nio.file.attribute.PosixFilePermissions.toString(
            Files.getPosixFilePermissions(pplx.home())));
  }

  @Test
  void onlyAskingForAThreadChangesARequest() {
    var first = ask("one");
    client(Run.Origin.MCP)
        .ask(Question.of("a model's question"), Route.DEFAULT, Events.NONE)
        .await();
    ask("-c", "two");
    assertEquals(first, api.sent().get("previous_response_id").text());
    ask("three");
    assertFalse(api.sent().get("previous_response_id").isPresent());
    ask("--thread", first, "four");
    assertEquals(first, api.sent().get("previous_response_id").text());
  }

  @Test
  void expiredThreadIsSentAgainAsText() {
    ask("one");
    ask("-c", "two");
    api.forgetRuns();
    pplx.run("-c", "three").ok().says("no longer had this thread");
    var answer = "MCP is a protocol.[1] It has tools.[2]";
    assertEquals(
        List.of("one", answer, "two", answer, "three"),
        api.sent().get("input").items().stream().map(turn -> turn.get("content").text()).toList());
  }

  @Test
  void withHistoryOffOnlyIdsAndCostsStay() throws IOException {
    pplx.run("config", "set", "history", "off").ok();
    ask("secret question");
    ask("-c", "secret follow-up");
    var id = pplx.run("research", "submit", "secret research").result().get("job_id").text();
    pplx.run("research", "get", id).ok().prints("MCP is");
    assertFalse(
        pplx.stored().contains("secret") || pplx.stored().contains("MCP is"), pplx.stored());
    pplx.run("usage").ok().prints("$0.00303");
  }

  @Test
  void answerIsPrintedWhenSavingFails() {
    pplx.write("state", "a file where the folder should be");
    pplx.run("q").ok().prints("MCP is").says("not saved");
    api.next(Script.standard().held());
    pplx.run("research", "submit", "q").ok().prints("job_id").says("not saved");
  }

  @Test
  void damagedFilesAreNamedAndKept() throws IOException {
    var id = ask("q");
    var run = pplx.write("state/runs/" + id + ".json", "{\"id\": ");
    pplx.run("history").ok().says(run.toString());
    pplx.run("-c", "q").expect(2).says(run.toString());
    pplx.run("history", "show", id).ok().prints("MCP is").says(run.toString());
    pplx.run("history", "clear", "--yes").ok();
    assertEquals("{\"id\": ", Files.readString(run));
    for (var content :
        List.of("{", "[]", "{\"daily-budget\": \"five\"}", "{\"budget\": 1}", "{\"format\": 2}")) {
      var settings = pplx.write("state/settings.json", content);
      pplx.run("q").expect(2).says(settings.toString());
      pplx.run("config", "set", "history", "on").expect(2).says(settings.toString());
      assertEquals(content, Files.readString(settings));
    }
  }

  @Test
  void settingsAreCheckedAndFlagsBeatThem() {
    pplx.write("state/settings.json", "\uFEFF{\r\n\"History\": false, \"daily-budget\": 2.5}\r\n");
    pplx.run("config", "set", "model.api", "low").ok();
    assertEquals(
        Json.parse("{\"model.api\": \"low\", \"history\": \"off\", \"daily-budget\": \"2.5\"}"),
        pplx.run("config", "list", "--json").json());
    ask("q");
    assertEquals("low", api.sent().get("effort").text());
    ask("--model", "fast", "q");
    assertEquals("fast", api.sent().get("effort").text());
    ask("--mode", "research", "q");
    assertEquals("high", api.sent().get("effort").text());
    pplx.run("config", "unset", "model.api").ok();
    assertEquals("", pplx.run("config", "get", "model.api").ok().out());
    pplx.run("config", "set", "backend", "cloud").expect(2).says("api, web, desktop, ui");
    pplx.run("config", "set", "daily-budget", "NaN").expect(2);
  }

  @ParameterizedTest
  @CsvSource({
    "search q,0.005",
    "q,0.01",
    "reason q,0.01",
    "--model=medium q,0.05",
    "--model=perplexity/sonar q,0.05",
    "research submit q,1",
    "--model=xhigh q,5"
  })
  void requestMustFitTheBudget(String line, BigDecimal estimate) {
    pplx.run(
            "config", "set", "daily-budget", estimate.subtract(new BigDecimal("0.0001")).toString())
        .ok();
    pplx.run(line.split(" ")).expect(2).says("daily-budget");
    assertEquals(List.of(), api.requests());
    pplx.run("config", "set", "daily-budget", estimate.toString()).ok();
    pplx.run(line.split(" ")).ok();
  }

  @Test
  void serverHasABudgetByDefaultThatHoldsForCallsAtOnce() {
    var script = Script.standard().held();
    api.otherwise = _ -> script;
    var research = Question.builder("q").mode(Mode.RESEARCH).build();
    var jobs =
        IntStream.range(0, 8)
            .mapToObj(
                _ -> client(Run.Origin.MCP).ask(research, Route.DEFAULT, Events.NONE).future())
            .toList();
    Await.until(
        "three are refused",
        () -> jobs.stream().filter(CompletableFuture::isCompletedExceptionally).count() == 3);
    script.release();
    Await.until("all end", () -> jobs.stream().allMatch(CompletableFuture::isDone));
    assertEquals(5, api.posts().size());
    client(Run.Origin.MCP).ask(research, Route.DEFAULT, Events.NONE).await();
  }

  @Test
  void firstStoredFormatOpens() {
    pplx.write(
        "state/runs/resp_1.json",
        """
        {"format":1,"id":"resp_1","backend":"api","handle":{"id":"resp_1","data":{"mode":"search"}},"origin":"cli","mode":"search","model":"",
         "question":"Which JDK?","holds_local_files":false,"charge":"2027-01-02/a1","notes":[],"created_at":1798886776000,"state":"completed",
         "ended_at":1798886778000,"answer":{"answer":"JDK 25.[1]","citations":[{"index":1,"title":"JDK","url":"https://example.org/jdk"}],
         "mode":"search","model":"openai/gpt-6-luna","backend":"api","id":"resp_1","cost_usd":0.00101,"notes":["A note."]}}\
        """);
    pplx.write("state/last.json", "{\"format\":1,\"id\":\"resp_1\"}");
    pplx.write(
        "state/spend/2027-01-02.jsonl",
        """
        {"format":1,"charge":"2027-01-02/a1","usd":0.01,"settled":false}
        {"format":1,"charge":"2027-01-02/b
        {"format":1,"charge":"2027-01-02/a1","usd":0.00101,"settled":true}
        """);
    pplx.run("history", "show", "resp_1")
        .ok()
        .prints("JDK 25.[1]", "[1] JDK https://example.org/jdk")
        .says("A note.");
    pplx.run("usage").ok().prints("2027-01-02  $0.00101  1 request");
    pplx.run("-c", "--dry-run", "q").ok().prints("\"previous_response_id\": \"resp_1\"");
  }

  @Test
  void answerThatCouldNotBeSavedIsStillFollowedUpInItsProcess() {
    pplx.write("state/runs", "a file in the way");
    var client = Client.open(pplx.host(), Run.Origin.CHAT, List.of(), ApiOptions.DEFAULT);
    var first = client.ask(Question.of("one"), Route.DEFAULT, Events.NONE).await();
    client.ask(Question.of("two"), Route.DEFAULT.inThread(first.id()), Events.NONE).await();
    assertEquals(first.id(), api.sent().get("previous_response_id").text());
    pplx.run("-c", "three").expect(2).says("no earlier answer");
  }
}
