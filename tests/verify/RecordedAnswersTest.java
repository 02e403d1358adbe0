package tests.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import lib.core.Answer;
import lib.core.Handle;
import lib.host.AnswerJson;
import lib.host.EventStream;
import lib.host.Json;
import lib.verify.Verifier;
import lib.web.AnswerReader;
import lib.web.ThreadEntry;
import org.junit.jupiter.api.Test;
import tests.support.Needs;
import tests.support.WithApi;

/** Holds the counts in docs/verifying.md. When one changes, read the alarms again. */
class RecordedAnswersTest extends WithApi {
  private static Answer judge(ThreadEntry entry) {
    return AnswerReader.of(entry, new Handle("run"), "https://example.org", List.of());
  }

  private List<Answer> answers() throws IOException {
    var answers = new ArrayList<Answer>();
    var events = Files.readAllLines(Needs.recording("api/agent/agent-web-search.chunks.txt"));
    for (var run :
        List.of(
            Json.parse(Files.readAllBytes(Needs.recording("api/agent/agent_fast_effort.json"))),
            Json.parse(events.getLast()).get("response"))) {
      api.fail("POST", 1, exchange -> exchange.reply(run));
      answers.add(AnswerJson.read(pplx.run("q", "--json").ok().json()));
    }
    for (var name : List.of("thread-multiturn-2026-08-01", "research-thread-resume-2026-07-31")) {
      var thread = Json.parse(Files.readAllBytes(Needs.recording("web/json/" + name + ".json")));
      thread.get("entries").items().forEach(entry -> answers.add(judge(ThreadEntry.stored(entry))));
    }
    for (var day : List.of("07-31", "08-04")) {
      var bytes =
          Files.readAllBytes(Needs.recording("web/sse/search-complete-2026-" + day + ".sse"));
      var entry = new ThreadEntry();
      var stream = new EventStream(data -> entry.add(Json.parseOrAbsent(data)));
      stream.feed(bytes, bytes.length);
      stream.end();
      answers.add(judge(entry));
    }
    return answers;
  }

  @Test
  void alarmsOnTheRecordedAnswersAreThoseThatWereLabelled() throws IOException {
    var answers = answers();
    var claims =
        answers.stream()
            .flatMap(answer -> new Verifier(answer).withSnippets("").claims().stream())
            .toList();
    assertEquals(7, answers.size());
    assertEquals(75, claims.size());
    assertEquals(29, claims.stream().filter(claim -> !claim.missing().isEmpty()).count());
    assertEquals(70, claims.stream().mapToInt(claim -> claim.missing().size()).sum());
  }
}
