package tests.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import lib.api.ApiOptions;
import lib.client.Client;
import lib.client.Job;
import lib.client.JobStatus;
import lib.client.Jobs;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Failure;
import lib.core.Mode;
import lib.core.Question;
import lib.core.Run;
import lib.core.Ticker;
import lib.host.Json;
import lib.host.Threads;
import lib.store.Runs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.Await;
import tests.support.DrivenTicker;
import tests.support.Result;
import tests.support.Uplink;
import tests.support.WithApi;

/**
 * A run through outages, restarts and cancels: it is paid for once, and its answer is never lost.
 */
class RunLifeTest extends WithApi {
  private final DrivenTicker clock = new DrivenTicker();
  private Uplink network;

  @BeforeEach
  void connect() throws IOException {
    network = new Uplink(api.port());
    pplx.env.put("PERPLEXITY_BASE_URL", network.url());
    pplx.ticker = clock;
  }

  @AfterEach
  void disconnect() throws IOException {
    network.close();
  }

  private Runs runs() {
    return new Runs(pplx.home());
  }

  private String submit(String question) {
    return pplx.run("research", "submit", question).ok().result().get("job_id").text();
  }

  private Future<Result> researchInBackground() {
    var asking = Threads.start(() -> pplx.run("--mode", "research", "deep"));
    Await.until("the run is saved", () -> runs().recent(_ -> {}).count() == 1);
    return asking;
  }

  @Test
  void researchIsWaitedForThroughMinutesOffline() throws Exception {
    var run = api.next(Script.standard().held());
    var asking = researchInBackground();
    clock.onPause =
        () -> {
          if (clock.skipped().toMinutes() >= 5) {
            run.release();
            network.restore();
          }
        };
    network.cut();
    asking.get().ok().prints(run.text);
    assertEquals(1, api.posts().size());
  }

  @Test
  void endlessOutageEndsWithTheId() throws Exception {
    var run = api.next(Script.standard().held());
    var asking = researchInBackground();
    network.cut();
    var id = api.runIds().iterator().next();
    asking.get().expect(3).says("research get " + id);
    var offline = pplx.run("history", "show", id).expect(3).says("research get " + id);
    assertFalse(offline.err().contains("Nothing was sent"));
    network.restore();
    run.release();
    pplx.run("history", "show").ok().prints(run.text);
    assertEquals(1, api.posts().size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--mode research deep", "research run deep", "-q --mode research deep"})
  void longRunTellsItsIdBeforeItWaits(String line) {
    api.next(Script.standard().held());
    try (var child = pplx.start(line.split(" "))) {
      Await.until("the id is told", () -> api.runIds().stream().anyMatch(child.err()::contains));
      assertEquals("", child.out());
    }
  }

  @Test
  void runThatPerplexityDoesNotKnowFailsButAnAnswerRestoresIt() {
    var run = api.next(Script.standard().held());
    var id = submit("deep");
    api.fail("GET", 1, exchange -> exchange.error(404, "not_found", "resource not found"));
    pplx.run("history", "show", id).expect(1).says("does not know");
    pplx.run("history").ok().prints("(failed) deep");
    run.release();
    pplx.run("history", "show", id).ok().prints(run.text);
    assertEquals(Run.State.COMPLETED, runs().find(id).orElseThrow().state());

    api.next(Script.standard().held());
    var lost = submit("lost");
    api.forgetRuns();
    assertEquals(
        "FAILED", pplx.run("research", "get", lost).expect(1).result().get("status").text());
    pplx.run("history", "rm", lost).ok();
  }

  @Test
  void cancellingNeverOverwritesAnAnswerSavedMeanwhile() {
    var run = api.next(Script.standard().held());
    var id = submit("deep");
    api.fail(
        "POST /v1/agent/" + id + "/cancel",
        1,
        exchange -> {
          run.release();
          pplx.run("research", "get", id).ok();
          exchange.reply(Json.object("response_id", id, "status", "cancelling"));
        });
    pplx.run("research", "cancel", id).ok();
    assertEquals(run.text, runs().find(id).orElseThrow().answer().text());
  }

  @Test
  void serverNamesTheIdWhileOfflineAndPaysOnceEvenAfterARestart() throws IOException {
    var run = api.next(Script.standard().held());
    var server = new Server();
    var id = server.started(server.ask("deep"));
    network.cut();
    for (int look = 0; look < 2; look++) {
      assertEquals(Optional.of(id), server.failure(server.jobs.collect(id)).runId());
    }
    server.stop();
    server = new Server();
    assertEquals(Optional.of(id), server.failure(server.ask("deep")).runId());
    network.restore();
    run.release();
    assertEquals(id, server.ask("deep").await().id());
    assertEquals(1, api.posts().size());
  }

  @Test
  void runThatWasUnknownIsRunningAgainOnceItIsSeen() {
    api.next(Script.standard().held());
    var id = submit("deep");
    api.fail("GET", 1, exchange -> exchange.error(404, "not_found", "resource not found"));
    pplx.run("research", "get", id).expect(1);
    pplx.run("research", "get", id).ok();
    pplx.run("history", "clear", "--yes").ok().prints("kept 1");
  }

  @ParameterizedTest
  @CsvSource({"SEARCH,59,1", "SEARCH,61,2", "RESEARCH,600,1"})
  void lostSearchIsJoinedForAnHourAndLostResearchForGood(Mode mode, int minutes, int paid)
      throws IOException {
    var run = api.next(Script.standard().held());
    var server = new Server();
    var question = Question.builder("the weather now").mode(mode).build();
    var lost = server.jobs.ask(question, Route.DEFAULT);
    server.started(lost);
    network.cut();
    server.failure(lost);
    network.restore();
    run.release();
    server.later = Duration.ofMinutes(minutes);
    server.jobs.ask(question, Route.DEFAULT).await();
    assertEquals(paid, api.posts().size());
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void anySequenceOfTroublePaysOnceAndLosesNoAnswer(long seed) throws IOException {
    var random = new Random(seed);
    pplx.run("config", "set", "daily-budget", "off").ok();
    // Without a real pause, a held run would be polled as fast as the machine can.
    clock.onPause = () -> LockSupport.parkNanos(200_000);
    var scripts = new ConcurrentHashMap<String, Script>();
    api.otherwise = body -> scripts.get(body.get("input").text());
    var ids = new LinkedHashMap<String, String>();
    var undelivered = new ArrayList<String>();
    var server = new Server();
    boolean online = true;
    for (int step = 0; step < 60; step++) {
      var known =
          undelivered.isEmpty() ? null : undelivered.get(random.nextInt(undelivered.size()));
      int event = random.nextInt(8);
      if (event == 0) {
        online = !online;
        if (online) {
          network.restore();
        } else {
          network.cut();
        }
      } else if (event == 1) {
        server.stop();
        server = new Server();
      } else if ((event == 2 || known == null) && online) {
        var question = "question " + step;
        scripts.put(question, new Script("Answer to " + question).held());
        ids.put(question, server.started(server.ask(question)));
        undelivered.add(question);
      } else if (known != null && event == 3) {
        scripts.get(known).release();
      } else if (known != null) {
        var job = event == 4 ? server.jobs.collect(ids.get(known)) : server.ask(known);
        if (event == 5) {
          server.jobs.abandon(job);
        } else if (server.call(job) instanceof JobStatus.Answered(Answer answer)) {
          assertEquals("Answer to " + known, answer.text());
          undelivered.remove(known);
        }
      }
    }
    network.restore();
    scripts.values().forEach(Script::release);
    server.stop();
    server = new Server();
    for (var question : undelivered) {
      assertEquals(ids.get(question), server.ask(question).await().id());
    }
    ids.forEach((question, id) ->
        pplx.run("history", "show", "-q", id).ok().prints("Answer to " + question));
    assertFalse(ids.isEmpty());
    assertEquals(
        List.copyOf(ids.keySet()),
        api.posts().stream().map(post -> post.json().get("input").text()).toList());
  }

  /** What an MCP server does with its jobs, without the protocol. */
  private final class Server {
    final Client client = Client.open(pplx.host(), Run.Origin.MCP, List.of(), ApiOptions.DEFAULT);
    Duration later = Duration.ZERO;
    final Jobs jobs = new Jobs(client, () -> Instant.now().plus(later));

    Job ask(String text) {
      return jobs.ask(Question.builder(text).mode(Mode.RESEARCH).build(), Route.DEFAULT);
    }

    String started(Job job) {
      Await.until(
          "the run has begun",
          () -> job.run().map(Run::id).filter(runs()::has).isPresent() || job.future().isDone());
      return job.run().orElseThrow(() -> new AssertionError(failure(job))).id();
    }

    Failure failure(Job job) {
      var failure = assertThrows(Failure.class, job::await);
      jobs.delivered(job);
      return failure;
    }

    /** Null for a call that failed, which must then have told how to get the answer. */
    JobStatus call(Job job) {
      try {
        var status = job.await(Duration.ofMillis(40));
        if (status instanceof JobStatus.Running) {
          jobs.keep(job);
        } else {
          jobs.delivered(job);
        }
        return status;
      } catch (Failure failure) {
        assertTrue(failure.runId().isPresent(), failure::getMessage);
        jobs.delivered(job);
        return null;
      }
    }

    void stop() {
      client.detachAll();
      client.awaitAll(Ticker.SYSTEM.in(Duration.ofSeconds(60)));
    }
  }
}
