package tests.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import lib.cli.Program;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Question;
import lib.core.StopSignal;
import lib.host.Json;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.support.WithApi;

/** Backend choice and fallback, between the API and a subscription that fails as told. */
class FallbackTest extends WithApi {
  private boolean loggedIn = true;
  private RuntimeException failure;
  private final List<Question> asked = new ArrayList<>();

  private final class Subscription implements Backend {
    @Override
    public String name() {
      return WEB;
    }

    @Override
    public boolean isSetUp() {
      return loggedIn;
    }

    @Override
    public Set<Feature> features() {
      return Set.of(Feature.SOURCES, Feature.INCOGNITO);
    }

    @Override
    public Set<Mode> modes() {
      return Set.of(Mode.values());
    }

    @Override
    public String describe(Question question) {
      return question.text();
    }

    @Override
    public Answer ask(Question question, Events events, StopSignal stop) {
      return play(question, events, stop);
    }

    @Override
    public Answer collect(Handle handle, Events events, StopSignal stop) {
      return answer(Mode.SEARCH);
    }
  }

  private Answer play(Question question, Events events, StopSignal stop) {
    asked.add(question);
    events.started(new Handle("web" + asked.size()));
    events.preview("A draft");
    if (question.text().equals("stall")) {
      stop.pause(Duration.ofMinutes(1));
    }
    if (failure != null) {
      throw failure;
    }
    return answer(question.mode());
  }

  private Answer answer(Mode mode) {
    return new Answer(
        "From the web app.",
        List.of(),
        mode,
        "best",
        Backend.WEB,
        "web" + asked.size(),
        null,
        List.of(),
        List.of());
  }

  @BeforeEach
  void offerBoth() {
    pplx.program = new Program(pplx.program.menu(), _ -> List.of(new Subscription()));
  }

  @Test
  void subscriptionComesFirstOnceItIsSetUp() {
    pplx.run("q").ok().prints("From the web app.");
    pplx.run("ask", "q").ok().prints("MCP is");
    loggedIn = false;
    pplx.run("q").ok().prints("MCP is");
    pplx.run("--backend", "ui", "q").expect(2).says("pplx login");
    pplx.run("--backend", "ui", "--fallback", "api", "q").ok().prints("MCP is");
  }

  @Test
  void moneyMovesOnlyByChoice() {
    failure = Failure.setup("The login has expired.", "Log in.");
    pplx.run("q").expect(2).says("expired");
    pplx.run("config", "set", "fallback", "api").ok();
    pplx.run("config", "set", "backend", "api").ok();
    pplx.run("ui", "q").expect(2).says("expired");
    assertEquals(List.of(), api.requests());
  }

  @Test
  void fallbackGetsTheSameQuestionAndItsOwnModel() {
    failure = Failure.network("The site is unreachable.", "");
    var json =
        pplx.run(
                "--json",
                "--model",
                "Claude",
                "--mode",
                "reason",
                "--sources",
                "academic",
                "--fallback",
                "api",
                "--fallback-model",
                "medium",
                "q")
            .ok()
            .json();
    assertEquals(
        List.of("api", "reason"), List.of(json.get("backend").text(), json.get("mode").text()));
    assertTrue(json.get("notes").texts().getFirst().contains("unreachable"));
    assertEquals("medium", api.sent().get("effort").text());
    assertTrue(Json.write(api.sent()).contains("arxiv.org"));
  }

  @Test
  void neverAfterMisuseACancelOrARunThatCanBeCollected() {
    for (var stays :
        List.of(
            Failure.usage("No such model.", ""),
            Failure.interrupted(),
            Failure.network("Cut.", "").withFate(Failure.Fate.RUNNING))) {
      failure = stays;
      pplx.run("--fallback", "api", "q").expect(stays.kind().exitCode());
    }
    pplx.run("--fallback", "api", "--system", "s", "q")
        .expect(2)
        .says("cannot honour a system prompt", "Leave out --system");
    assertEquals(3, asked.size());
    assertEquals(List.of(), api.requests());
  }

  @Test
  void fallbackThatCannotHonourAnOptionIsNotAsked() {
    api.fail("POST", 1, exchange -> exchange.error(402, "payment", "Pay"));
    pplx.run("api", "--fallback", "web", "--system", "s", "q")
        .expect(1)
        .says("out of credit", "cannot honour a system prompt");
    assertEquals(List.of(), asked);
  }

  @Test
  void timeOutBoundsASubscriptionsSilenceToo() {
    pplx.run("--timeout", "1", "stall").expect(3).says("silent for 1 s");
  }

  @Test
  void faultOfOursLeavesTheRunCollectableAndVerboseShowsWhere() {
    failure = new IllegalStateException("a slip");
    var plain = pplx.run("--fallback", "api", "q");
    assertEquals(1, plain.exitCode());
    assertTrue(plain.err().contains("history show web1") && !plain.err().contains("\tat "));
    assertTrue(pplx.run("-v", "q").err().contains("\tat tests.client.FallbackTest"));
    pplx.run("history", "show", "web1").ok().prints("From the web app.");
    assertEquals(List.of(), api.requests());
  }

  @Test
  void incognitoHoldsForTheThreadAndIsNeverDroppedByAFallback() {
    pplx.run("--incognito", "q").ok();
    pplx.run("-c", "more").ok();
    assertTrue(asked.getLast().options().incognito());
    failure = Failure.network("The site is unreachable.", "");
    pplx.run("--incognito", "--fallback", "api", "q").expect(3).says("cannot honour incognito");
    pplx.run("api", "--incognito", "q").expect(2).says("--backend web");
    assertEquals(List.of(), api.requests());
  }

  @Test
  void threadStaysOnItsBackend() {
    pplx.run("api", "q").ok();
    pplx.run("-c", "more").ok().prints("MCP is");
    pplx.run("-c", "--backend", "web", "more").expect(2).says("on the api backend");
    assertEquals(List.of(), asked);
  }
}
