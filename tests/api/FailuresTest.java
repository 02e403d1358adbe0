package tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lib.api.ApiOptions;
import lib.client.Client;
import lib.client.Route;
import lib.core.Events;
import lib.core.Question;
import lib.core.Run;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Await;
import tests.support.WithApi;

/** What a network and an API do wrong. */
class FailuresTest extends WithApi {
  private static final List<String[]> PAID =
      List.of(
          new String[] {"q"},
          new String[] {"search", "q"},
          new String[] {"research", "submit", "q"});

  @Test
  void requestThatGotNoReplyIsNeverSentAgain() {
    for (var command : PAID) {
      pplx.run(command).ok();
      int before = api.posts().size();
      api.fail("POST", 1, Exchange::hangUp);
      pplx.run(command).expect(3).says("may have been billed");
      assertEquals(before + 1, api.posts().size());
    }
  }

  @Test
  void silencePastTheTimeOutIsNotSentAgain() {
    api.fail("POST", 1, Exchange::stall);
    pplx.run("--timeout", "1", "q").expect(3).says("silent for 1 s", "may have been billed");
    assertEquals(1, api.posts().size());
  }

  @Test
  void timeOutBoundsSilenceAndNotTheWholeRun() {
    api.next(new Script("x".repeat(60)).with(script -> script.pace = Duration.ofMillis(300)));
    pplx.run("--timeout", "1", "q").ok().prints("x".repeat(60));
  }

  @Test
  void retryAfterIsHonoured() {
    api.fail(
        "POST", 1, exchange -> exchange.error(429, "overloaded", "Slow down", "Retry-After: 1"));
    pplx.run("--mode", "research", "q").ok();
    assertTrue(Duration.between(api.posts().get(0).at, api.posts().get(1).at).toMillis() >= 990);
  }

  @Test
  void retryAfterOfHoursIsReportedAtOnce() {
    api.fail(
        "POST", 1, exchange -> exchange.error(429, "overloaded", "Slow down", "Retry-After: 7200"));
    pplx.run("q").expect(1).says("429");
    assertEquals(1, api.posts().size());
  }

  @Test
  void refusedConnectionIsRetriedAndCostsNothing() {
    pplx.env.put("PERPLEXITY_BASE_URL", "http://127.0.0.1:1");
    var result =
        pplx.run("-v", "--max-retries", "2", "--mode", "research", "q")
            .expect(3)
            .says("Nothing was sent");
    assertEquals(
        3, result.err().lines().filter(line -> line.startsWith("perplexity: POST")).count());
    assertEquals(
        0,
        pplx.run("usage", "--json")
            .json()
            .get("days")
            .items()
            .getFirst()
            .get("requests")
            .number(-1));
  }

  @ParameterizedTest
  @CsvSource({
    "fast,500,2,0",
    "low,502,2,0",
    "high,503,2,0",
    "high,500,1,1",
    "medium,504,1,1",
    "openai/gpt-6-luna,502,1,1",
    "fast,400,1,1"
  })
  void onlyCheapRequestsAreResentAfterAny5xx(String model, int status, int posts, int exitCode) {
    api.fail("POST", 1, exchange -> exchange.error(status, "internal_error", "Oops"));
    var result = pplx.run("--model", model, "q").expect(exitCode);
    assertEquals(posts, api.posts().size());
    assertEquals(exitCode == 1 && status >= 500, result.err().contains("may have been billed"));
  }

  @Test
  void tenCallsAtOneRequestASecondAreAllAnswered() {
    api.perSecond = 1;
    var client = Client.open(pplx.host(), Run.Origin.SCRIPT, List.of(), ApiOptions.DEFAULT);
    var jobs =
        IntStream.range(0, 10)
            .mapToObj(i -> client.ask(Question.of("q" + i), Route.DEFAULT, Events.NONE))
            .toList();
    assertEquals(10, jobs.stream().map(job -> job.await().id()).distinct().count());
    assertEquals(10, api.runIds().size());
  }

  @ParameterizedTest
  @CsvSource({"fast,9,false", "high,9,false", "high,9,true", "high,3,false"})
  void cutStreamIsResumedOrFetched(String level, int cutAfter, boolean cursorExpired) {
    var whole = pplx.run("--model", level, "q").ok().out();
    api.next(
        Script.standard()
            .with(script -> {
              script.cutAfter = cutAfter;
              script.cursorExpired = cursorExpired;
            }));
    assertEquals(whole, pplx.run("--model", level, "q").ok().out());
    assertEquals(2, api.posts().size());
    assertEquals(level.equals("high"), api.requests().toString().contains("starting_after"));
  }

  @Test
  void runThatCannotBeFetchedGivesItsIdAndIsCollectedLater() {
    api.next(Script.standard().with(script -> script.cutAfter = 8));
    api.fail("GET", 1, exchange -> exchange.error(404, "not_found", "resource not found"));
    var result = pplx.run("q").expect(3);
    var id = api.runIds().iterator().next();
    result.says("research get " + id);
    assertEquals(
        Script.standard().text, pplx.run("research", "get", id).ok().result().get("answer").text());
    assertEquals(1, api.posts().size());
  }

  @Test
  void outOfCreditIsNotCalledAWrongKey() {
    api.fail(
        "POST",
        1,
        exchange -> exchange.error(401, "insufficient_quota", "You exceeded your current quota"));
    assertFalse(pplx.run("q").expect(1).says("out of credit").err().contains("key"));
    assertEquals(1, api.posts().size());
    pplx.env.put("PERPLEXITY_API_KEY", "pplx-wrong-key");
    pplx.run("q").expect(1).says("refused the API key");
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 502, 200, 302})
  void htmlGivesAShortError(int status) {
    for (var command : PAID) {
      api.fail(
          "POST",
          1,
          exchange ->
              exchange.reply(
                  status,
                  "text/html",
                  "<p>Oops</p>".repeat(4000).getBytes(UTF_8),
                  "Location: /elsewhere"));
      var arguments =
          Stream.concat(Stream.of("--max-retries", "0"), Stream.of(command)).toArray(String[]::new);
      var result = pplx.run(arguments).expect(1).says("HTTP " + status);
      assertTrue(
          result.err().length() < 300 && !result.err().contains("<") && result.out().isEmpty(),
          result::toString);
    }
  }

  @Test
  void statusInsideA200Counts() {
    api.next(
        new Script("")
            .with(script ->
                script.ending.putAll(
                    Json.object(
                        "status",
                        "failed",
                        "error",
                        Json.object("code", "refusal", "message", "declined")))));
    pplx.run("q").expect(1).says("declined");
    var capped =
        Json.object(
            "status",
            "incomplete",
            "incomplete_details",
            Json.object("reason", "max_output_tokens"));
    api.next(Script.standard().with(script -> script.ending.putAll(capped)));
    pplx.run("-q", "q").ok().prints("MCP is").says("note: The answer is incomplete");
    api.next(new Script("").with(script -> script.ending.putAll(capped)));
    pplx.run("ask", "q").expect(1).says("token cap", "--max-tokens");
    api.next(new Script(" "));
    pplx.run("ask", "q").expect(1).says("empty");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s\n", "  %s ", "\"%s\"", "'%s'\r\n"})
  void keyIsSentClean(String pasted) {
    pplx.env.put("PERPLEXITY_API_KEY", pasted.formatted(StandInApi.KEY));
    pplx.run("q").ok();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${PERPLEXITY_API_KEY}",
        "$PERPLEXITY_API_KEY",
        "{env:X}",
        "%X%",
        "pplx-...",
        "<your key>"
      })
  void placeholderIsNotSent(String key) {
    pplx.env.put("PERPLEXITY_API_KEY", key);
    pplx.run("q").expect(2).says("placeholder");
    pplx.run("search", "q").expect(2).says("placeholder");
    assertEquals(List.of(), api.requests());
  }

  @Test
  void keyIsNeitherShownNorSaved() throws IOException {
    api.otherwise = request -> new Script("You asked: " + request.get("input").text());
    api.fail(
        "POST", 1, exchange -> exchange.error(400, "invalid_request", "bad " + StandInApi.KEY));
    var results =
        List.of(
            pplx.run("-v", "q"),
            pplx.run("-v", "is " + StandInApi.KEY + " valid?"),
            pplx.run("--dry-run", "q"),
            pplx.run("status"));
    assertFalse((results + pplx.stored()).contains(StandInApi.KEY));
  }

  @Test
  void plainHttpGoesOnlyToLoopback() {
    pplx.env.put("PERPLEXITY_BASE_URL", "http://example.invalid");
    pplx.run("--dry-run", "q").expect(2).says("https://");
    pplx.env.put("PERPLEXITY_BASE_URL", "http://127.0.0.1:99999");
    pplx.run("q").expect(2).says("not a plain address");
  }

  @Test
  void endlessFrameIsRefused() {
    api.fail(
        "POST",
        1,
        exchange -> {
          exchange.beginStream();
          while (true) {
            exchange.send(("data: " + "x".repeat(1 << 16)).getBytes(UTF_8), 1 << 20);
          }
        });
    pplx.run("q").expect(1).says("32 MiB");
  }

  @Test
  void outOfCreditIsRecognisedAfterAnUpload() {
    api.fail("POST", 1, exchange -> exchange.error(401, "insufficient_quota", "No quota"));
    pplx.pipe("x".repeat(100_000)).expect(1).says("out of credit");
    assertEquals(1, api.posts().size());
  }

  @Test
  void uploadThatIsNeverReadEndsAtTheTimeOut() throws IOException {
    try (var deaf = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      pplx.env.put("PERPLEXITY_BASE_URL", "http://127.0.0.1:" + deaf.getLocalPort());
      pplx.write("big.pdf", "%PDF-" + "x".repeat(24 << 20));
      pplx.run("--timeout", "1", "-f", "big.pdf", "q")
          .expect(3)
          .says("stalled for 1 s", "nothing was asked");
    }
  }

  @Test
  void keptConnectionThatTheServerClosedCostsNoAnswer() {
    api.fail(
        "POST",
        1,
        exchange -> {
          exchange.reply(Json.object("results", List.of()));
          exchange.hangUp();
        });
    pplx.run("search", "q").ok();
    Await.until("it is closed", () -> api.openConnections() == 0);
    pplx.run("q").ok();
    assertEquals(2, api.posts().size());
  }
}
