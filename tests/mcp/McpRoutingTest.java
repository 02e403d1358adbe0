package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import lib.cli.Program;
import lib.core.Answer;
import lib.core.Backend;
import lib.core.Check;
import lib.core.Choice;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Feature;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Source;
import lib.core.StopSignal;
import lib.host.Json;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.support.Await;

/** The server's flags, with a scripted subscription backend beside the stand-in API. */
class McpRoutingTest extends WithServer {
  private final Desktop desktop = new Desktop();

  /** Like the Mac app's backend, it can collect nothing. */
  private static final class Desktop implements Backend {
    final List<Question> asked = new CopyOnWriteArrayList<>();
    volatile boolean broken;
    volatile CountDownLatch gate = new CountDownLatch(0);
    volatile String text = "From the app.";

    @Override
    public String name() {
      return DESKTOP;
    }

    @Override
    public boolean isSetUp() {
      return true;
    }

    @Override
    public Set<Feature> features() {
      return Set.of(Feature.SOURCES);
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
      asked.add(question);
      if (broken) {
        throw Failure.setup("The app is closed.", "Open it.");
      }
      while (gate.getCount() > 0) {
        stop.pause(Duration.ofMillis(10));
      }
      var id = "app" + asked.size();
      return new Answer(
          text, List.of(), question.mode(), "best", DESKTOP, id, null, List.of(), List.of());
    }

    @Override
    public Answer collect(Handle handle, Events events, StopSignal stop) {
      throw Failure.failed("The app keeps no runs.", "");
    }

    @Override
    public Map<String, String> status() {
      return Map.of();
    }

    @Override
    public List<Choice> models() {
      return List.of(
          new Choice("GPT-5", "GPT-5", ""), new Choice("Opus", "Opus", "needs Max", false));
    }

    @Override
    public List<Choice> sources() {
      return List.of();
    }

    @Override
    public List<Check> diagnose() {
      return List.of();
    }

    @Override
    public Optional<String> unattendedWarning() {
      return Optional.of("The Mac may fall asleep.");
    }
  }

  @BeforeEach
  void offerDesktop() {
    pplx.program = new Program(pplx.program.menu(), _ -> List.of(desktop));
  }

  private RawClient server(String flags) throws IOException {
    return inProcess(flags.split(" "));
  }

  @Test
  void theOfficialToolsUseASubscriptionForWhatItCanHonour() throws IOException {
    var server = server("--tools official --fallback api --primary-model GPT-5");
    var question = List.of(McpOfficialToolsTest.message("user", "q"));
    for (var tool : List.of("perplexity_ask", "perplexity_reason", "perplexity_research")) {
      assertEquals("From the app.", text(server.call(tool, "messages", question)));
    }
    assertEquals(
        List.of("search GPT-5", "reason null", "research null"),
        desktop.asked.stream().map(asked -> asked.mode() + " " + asked.model()).toList());

    var talk = List.of(McpOfficialToolsTest.message("system", "Be brief."), question.getFirst());
    assertError(server.call("perplexity_ask", "messages", talk), "one user message");
    assertError(
        server.call("perplexity_ask", "messages", question, "search_context_size", "low"),
        "context size");
    assertEquals(3, desktop.asked.size());
    assertEquals(List.of(), api.posts());

    desktop.broken = true;
    assertHolds(text(server.call("perplexity_reason", "messages", question)), "Fell back to api");
    assertEquals("medium", api.sent().get("effort").text());
  }

  @Test
  void aTaskWhoseRunHasNotStartedCanBeFollowedAndCancelled() throws IOException {
    desktop.gate = new CountDownLatch(1);
    var server = server("--wait 0.3").connect(RawClient.MODERN);
    var doomed = McpTasksTest.start(server);
    assertEquals("working", McpTasksTest.get(server, doomed).get("status").text());
    server.request("tasks/cancel", RawClient.task(doomed)).result();
    Await.until(
        "it is cancelled",
        () -> McpTasksTest.get(server, doomed).get("status").text().equals("cancelled"));

    var id = McpTasksTest.start(server);
    desktop.gate.countDown();
    var answer = data("research", server.awaitTask(id).get("result"));
    assertEquals(
        id + " From the app.", answer.get("id").text() + " " + answer.get("answer").text());
  }

  @Test
  void aSubscriptionGetsTheServersSourcesModelAndSuffix() throws IOException {
    var server = server("--primary ui --fallback api --primary-model GPT-5 --sources web,academic");
    assertEquals("desktop", data(server, "search", "query", "q").get("backend").text());
    var asked = desktop.asked.getLast();
    assertEquals("GPT-5", asked.model());
    assertEquals(Set.of(Source.WEB, Source.ACADEMIC), asked.sources());
    assertTrue(asked.text().startsWith("q\n\n") && asked.text().contains("authoritative"));

    data(server, "search", "query", "q", "model", "Grok", "sources", "social");
    assertEquals("Grok", desktop.asked.getLast().model());
    assertEquals(Set.of(Source.SOCIAL), desktop.asked.getLast().sources());
    data(server, "research", "query", "q");
    assertNull(desktop.asked.getLast().model());
    var listed = data(server, "list_models");
    assertHolds(Json.write(listed), "desktop", "GPT-5");
    assertEquals(1, listed.get("models").items().size(), "the plan does not cover the other");

    var refused = server.call("search", "query", "q", "domains", "example.org");
    assertError(refused, "cannot honour domains.", "--primary api");
    assertEquals(List.of(), api.requests());
    Await.until("the warning is logged", () -> server.err().contains("fall asleep"));
  }

  @Test
  void theFallbackUsesItsOwnModelAndKeepsItsThreads() throws IOException {
    desktop.broken = true;
    var server =
        server(
            "--primary ui --fallback api --primary-model GPT-5 --fallback-model sonar-reasoning"
                + " --sources academic");
    var answer = data(server, "search", "query", "q", "model", "Grok");
    assertEquals("{\"effort\":\"low\",\"input\":\"q\",\"stream\":true}", Json.write(api.sent()));
    assertHolds(Json.write(answer.get("notes")), "The app is closed.");
    data(server, "research", "query", "q");
    assertEquals("high", api.sent().get("effort").text());

    desktop.broken = false;
    var id = answer.get("id").text();
    data(server, "search", "query", "and?", "thread_id", id);
    assertEquals(id, api.sent().get("previous_response_id").text());
    assertEquals("low", api.sent().get("effort").text());
    assertError(
        server("--primary ui").call("search", "query", "and?", "thread_id", id), "api backend");
    assertEquals(3, api.posts().size());
  }

  @Test
  void theApiFirstGetsTheSuffixOnlyWhenSetAndAsItsOwnMessage() throws IOException {
    pplx.env.put("PPLX_PROMPT_SUFFIX", "Dig deep.");
    var server =
        server(
            "--primary api --primary-model sonar --fallback ui --fallback-model GPT-5 --sources"
                + " web,academic,social");
    data(server, "search", "query", "q");
    assertEquals(
        List.of("Dig deep.", "q"),
        api.sent().get("input").items().stream().map(turn -> turn.get("content").text()).toList());
    data(server, "research", "query", "q");
    assertEquals("high", api.sent().get("effort").text());

    api.fail("POST", 1, exchange -> exchange.error(401, "insufficient_quota", "No credit."));
    data(server, "search", "query", "q");
    assertEquals("q\n\nDig deep.", desktop.asked.getLast().text());
    assertEquals("GPT-5", desktop.asked.getLast().model());
    assertEquals(3, desktop.asked.getLast().sources().size());
    Await.until("the warning is logged", () -> server.err().contains("fall asleep"));
  }

  @Test
  void anEmptySuffixTurnsItOffAndNothingFallsBackUnasked() throws IOException {
    pplx.env.put("PPLX_PROMPT_SUFFIX", "");
    var server = inProcess();
    data(server, "search", "query", "q");
    assertEquals("q", desktop.asked.getLast().text());
    desktop.broken = true;
    assertError(server.call("search", "query", "q"), "The app is closed.", "Open it.");
    assertEquals(List.of(), api.requests());
    data(server, "perplexity_search", "query", "q");
  }

  @Test
  void longWorkAndPagesNeedNeitherHistoryNorABackendThatCollects() throws IOException {
    pplx.run("config", "set", "history", "off").ok();
    desktop.gate = new CountDownLatch(1);
    desktop.text = "word ".repeat(6000);
    var server = server("--wait 0.1");
    var id = data(server, "research", "query", "q").get("id").text();
    desktop.gate.countDown();
    assertEquals(
        desktop.text,
        collected(server, id).get("answer").text()
            + data(server, "get_result", "id", id, "page", "2").get("answer").text());
    assertEquals(1, desktop.asked.size());
  }
}
