package tests.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lib.api.ApiOptions;
import lib.client.Client;
import lib.client.Route;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Reason;
import lib.core.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tests.api.Script;
import tests.support.Await;
import tests.support.WithApi;

/** Money moves only by choice, and a budget holds whatever a request turns out to cost. */
class SpendingTest extends WithApi {
  private static final Question NAMED =
      Question.builder("q").model("anthropic/claude-opus-5-5").build();

  private Client client(Run.Origin origin) {
    return Client.open(pplx.host(), origin, List.of(), ApiOptions.DEFAULT);
  }

  private void eachCosts(double usd) {
    api.otherwise =
        _ ->
            Script.standard()
                .with(script -> {
                  script.costUsd = usd;
                  script.delay = Duration.ofMillis(50);
                });
  }

  /** Asks 120 times at once, and returns how many were answered. */
  private long flood(List<Client> clients) {
    return flood(clients, List.of(NAMED));
  }

  private long flood(List<Client> clients, List<Question> questions) {
    int before = api.posts().size();
    var jobs =
        IntStream.range(0, 120)
            .mapToObj(i ->
                clients
                    .get(i % clients.size())
                    .ask(questions.get(i % questions.size()), Route.DEFAULT, Events.NONE))
            .toList();
    long answered = 0;
    for (var job : jobs) {
      try {
        job.await();
        answered++;
      } catch (Failure failure) {
        assertEquals(Reason.OVER_BUDGET, failure.reason(), failure::getMessage);
      }
    }
    assertEquals(answered, api.posts().size() - before);
    return answered;
  }

  @ParameterizedTest
  @CsvSource({"0.30,17", "3.00,2", "0.001,120"})
  void modelOfUnknownPriceStaysWithinOneRequestOfTheDailyBudget(double usd, int answered) {
    eachCosts(usd);
    // Clients share nothing but the ledger's file, as processes do.
    assertEquals(answered, flood(List.of(client(Run.Origin.MCP), client(Run.Origin.MCP))));
  }

  @Test
  void severalModelsOfUnknownPriceStayWithinOneRequestTogether() {
    eachCosts(3);
    var questions =
        Stream.of("openai/gpt-6-luna", "openai/gpt-6.1-terra", "perplexity/sonar", NAMED.model())
            .map(model -> Question.builder("q").model(model).build())
            .toList();
    assertEquals(2, flood(List.of(client(Run.Origin.MCP)), questions));
  }

  @Test
  void oneCheapAnswerDoesNotLetAFloodOfExpensiveOnesThrough() {
    var client = client(Run.Origin.MCP);
    client.ask(NAMED, Route.DEFAULT, Events.NONE).await();
    eachCosts(0.30);
    assertEquals(17, flood(List.of(client)));
  }

  @Test
  void requestThatWaitsForAnEarlierCostSaysSo() {
    var run = api.next(Script.standard().held());
    var client = client(Run.Origin.MCP);
    var first = client.ask(NAMED, Route.DEFAULT, Events.NONE);
    Await.until("it has begun", () -> first.run().isPresent());
    var second = client.ask(NAMED, Route.DEFAULT, Events.NONE);
    Await.until("it says why it waits", () -> second.activity().contains("budget"));
    assertEquals(1, api.posts().size());
    run.release();
    second.await();
  }

  @Test
  void commandsOwnBudgetHoldsForAModelOfUnknownPrice() {
    eachCosts(0.30);
    var client = client(Run.Origin.BATCH);
    client.limitSpendingTo(1);
    assertEquals(4, flood(List.of(client)));
  }

  @Test
  void nobodyWaitsForTheCostOfAKilledOrCancelledRequest() {
    pplx.run("config", "set", "daily-budget", "5").ok();
    api.next(Script.standard().held());
    try (var killed = pplx.start("--model", NAMED.model(), "q")) {
      Await.until("it is sent", () -> api.posts().size() == 1);
      killed.process.destroyForcibly().onExit().join();
    }
    api.next(Script.standard().held());
    var client = client(Run.Origin.MCP);
    var cancelled = client.ask(NAMED, Route.DEFAULT, Events.NONE);
    Await.until("it has begun", () -> cancelled.run().isPresent());
    cancelled.cancel();
    assertEquals(
        Script.standard().text, client.ask(NAMED, Route.DEFAULT, Events.NONE).await().text());
  }

  @Test
  void namedModelRunsOnTheDefaultTier() {
    pplx.run("--model", "openai/gpt-6.1-terra", "q").ok();
    assertEquals("default", api.sent().get("service_tier").text());
    pplx.run("q").ok();
    assertFalse(api.sent().get("service_tier").isPresent());
  }

  @Test
  void agentModeBringsItsOwnInstructionsAndStepsButNoWayToFetch() {
    pplx.env.put("HOME", "/nonexistent");
    pplx.run("--agent", "what is here?").ok();
    var sent = api.sent();
    assertEquals("fast", sent.get("effort").text());
    assertTrue(sent.get("instructions").text().contains("Call the function"));
    assertTrue(sent.get("max_steps").number(1) > 1);
    assertEquals(
        List.of("web_search", "function"),
        sent.get("tools").items().stream().map(tool -> tool.get("type").text()).toList());
  }
}
