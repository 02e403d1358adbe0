package tests.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import lib.cli.Cli;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.api.Exchange;

/** What the stand-in bills when a command is run again, or stops early. */
class BatchPaymentTest extends WithBatch {
  @BeforeEach
  void threeFirms() {
    pplx.write("in.csv", Firms.table(3));
  }

  @Test
  void rowsMayBeAddedRemovedAndSorted() {
    batch().ok();
    pplx.write("in.csv", "city,company\nBern,F2\nRome,New\nRome,F0\nOslo,New\n");
    var out = batch().ok().says("4 answered (2 of them earlier)").out();
    assertEquals(List.of("Re F2[7]", "Re New[7]", "Re F0[7]", "Re New[7]"), column(out, "answer"));
    assertEquals(List.of("F0", "F1", "F2", "New"), billedInOrder());
    assertEquals(4, api.requests().size());
    pplx.run("history", "show", column(out, "id").getFirst()).ok().prints("Re F2[7]");
  }

  @Test
  void aChangedTemplateOptionOrAttachmentIsANewQuestion() {
    pplx.write("in.csv", Firms.table(1));
    batch().ok();
    batch("--jobs", "3", "--budget", "1", "--timeout", "99").ok();
    assertEquals(1, billed.size());
    pplx.run("batch", "in.csv", "{company}?").ok();
    batch("--model", "low").ok();
    batch("--columns", "ceo").ok();
    batch("--columns", "ceo:int").ok();
    batch("-f", pplx.write("a.txt", "one").toString()).ok();
    batch("-f", pplx.write("a.txt", "two").toString()).ok();
    assertEquals(7, billed.size());
  }

  @Test
  void theIdOfAQuestionIsTheSameInEveryRelease() {
    // If these change, everyone who updates pays for their sheets again.
    assertEquals(
        List.of("batch_573a0c8cc532e8c9f7d84df522e5e596", "batch_be9e50a9b7f9bce2bb7e8b258921b8fe"),
        List.of(
            column(batch().ok().out(), "id").getFirst(),
            column(batch("--columns", "a, b:int, c:number, d:bool, e:date").ok().out(), "id")
                .getFirst()));
  }

  @Test
  void onlyFailedRowsAreAskedAgain() {
    play =
        (question, usual) ->
            switch (question) {
              case "F1" -> Firms.saying("No JSON.");
              case "F2" ->
                  usual.with(script ->
                      script.ending.putAll(
                          Map.of("status", "failed", "error", Map.of("message", "Model down"))));
              default -> usual;
            };
    var out =
        batch("--columns", "ceo").expect(1).says("Row 3", "No JSON.", "Row 4", "Model down").out();
    assertEquals(List.of("Re F0", "", ""), column(out, "ceo"));
    play = (_, usual) -> usual;
    assertEquals(
        List.of("Re F0", "Re F1", "Re F2"), column(batch("--columns", "ceo").ok().out(), "ceo"));
    assertEquals(List.of("F0", "F1", "F1", "F2", "F2"), billedInOrder());
  }

  @Test
  void aRequestWithNoReplyIsAskedAgainOnlyByTheNextCommand() {
    api.fail("POST", 1, Exchange::hangUp);
    batch().expect(1).says("Row 2");
    assertEquals(3, api.posts().size());
    batch().ok().says("1 row may be billed twice");
    assertEquals(4, api.posts().size());
    assertFalse(batch().ok().err().contains("twice"));
  }

  @Test
  void aRefusalThatWouldHitEveryRowCostsOneRequest() {
    pplx.write("in.csv", Firms.table(50));
    api.fail("POST", 1, exchange -> exchange.error(401, "insufficient_quota", "Out of credit"));
    assertTrue(batch("-o", "out.csv").says("credit").exitCode() > 0);
    pplx.env.put("PERPLEXITY_API_KEY", "pplx-wrong-key-0123456789");
    assertTrue(batch("-o", "out.csv").says("key").exitCode() > 0);
    assertEquals("", batch().says("key").out());
    assertEquals(3, api.requests().size());
    assertFalse(Files.exists(pplx.root.resolve("out.csv")));
  }

  @Test
  void creditThatRunsOutStopsTheBatchAndKeepsItsAnswers() {
    pplx.write("in.csv", Firms.table(50));
    play =
        (question, usual) -> {
          if (question.equals("F4")) {
            api.fail(
                "POST", 1, exchange -> exchange.error(402, "insufficient_quota", "Out of credit"));
          }
          return usual;
        };
    batch("-o", "out.jsonl", "--jobs", "1").says("5 answered, 1 failed, 44 still to do");
    assertEquals(6, api.requests().size());
    assertEquals("Re F4[7]", column(read("out.jsonl"), "answer").get(4));
    assertFalse(batch("-o", "out.jsonl").ok().err().contains("twice"));
    assertEquals(50, billed.size());
  }

  @Test
  void anOutageStopsTheBatchAfterTenRequests() {
    pplx.write("in.csv", Firms.table(50));
    api.fail("POST", 10, Exchange::hangUp);
    batch().expect(1).says("10 requests in a row failed");
    assertEquals(10, api.requests().size());
    // Rows that always fail do not keep the others from their turn.
    api.fail("POST", 10, Exchange::hangUp);
    batch().expect(1).says("10 rows may be billed twice", "40 answered, 10 failed");
    pplx.env.put("PERPLEXITY_BASE_URL", "http://127.0.0.1:1");
    batch("--max-retries", "0").expect(1).says("40 of them earlier), 1 failed, 9 still to do");
  }

  @Test
  void manyRunsThatFailDoNotStopTheOthers() {
    pplx.write("in.csv", Firms.table(30));
    var allStarted = new CountDownLatch(30);
    play =
        (question, usual) -> {
          allStarted.countDown();
          usual.gate = allStarted;
          return question.equals("F29")
              ? usual
              : usual.with(script -> script.ending.put("status", "failed"));
        };
    batch().expect(1).says("29 of 30 rows failed");
  }

  @Test
  void aClosedOutputStopsTheAsking() {
    pplx.write("in.csv", Firms.table(500));
    var closed =
        new OutputStream() {
          @Override
          public void write(int one) throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    var host = pplx.host(InputStream.nullInputStream(), closed, OutputStream.nullOutputStream());
    assertEquals(1, Cli.run(pplx.program, host, List.of(command("--jobs", "1"))));
    assertTrue(billed.size() < 500);
  }

  @Test
  void theBudgetIsUsedUpAndNotPassed() {
    pplx.write("in.csv", Firms.table(40));
    play =
        (_, usual) ->
            usual.with(script -> {
              script.costUsd = 0.002;
              script.delay = Duration.ofMillis(30);
            });
    // A request needs room for its estimate of a cent: 20 answers leave just that, for one more.
    batch("--budget", "0.05", "-o", "out.jsonl")
        .expect(2)
        .says("21 answered, 19 still to do", "$0.042", "budget");
    assertEquals(
        21,
        column(read("out.jsonl"), "answer").stream().filter(answer -> !answer.isEmpty()).count());
    pplx.run("config", "set", "daily-budget", "0.06").ok();
    batch("-o", "out.jsonl").expect(2).says("26 answered", "daily");
    pplx.run("config", "set", "daily-budget", "off").ok();
    batch("-o", "out.jsonl").ok();
    assertEquals(40, billed.size());
    assertEquals(40, Set.copyOf(billed).size());
  }

  @Test
  void limitAsksTheFirstRowsAndTheFileKeepsAll() {
    assertEquals(List.of("F0"), column(batch("--limit", "1").ok().out(), "company"));
    batch("--limit", "2", "-o", "out.jsonl").ok().says("1 past --limit");
    assertEquals(List.of("Re F0[7]", "Re F1[7]", ""), column(read("out.jsonl"), "answer"));
    assertEquals(List.of("F0", "F1"), billed);
  }

  @Test
  void freshAsksAgainAndIsItselfPaidForOnce() {
    var firstId = column(batch().ok().out(), "id").getFirst();
    play = (_, _) -> Firms.saying("New[3]").with(script -> script.costUsd = 0.01);
    var cut = batch("--fresh", "--budget", "0.01").expect(2).out();
    assertEquals(List.of("New[3]", "Re F1[7]", "Re F2[7]"), column(cut, "answer"));
    assertTrue(column(cut, "error").getLast().contains("earlier answer"));
    batch("--fresh").ok().says("continues a --fresh");
    assertEquals(List.of("New[3]", "New[3]", "New[3]"), column(batch().ok().out(), "answer"));
    assertEquals(6, billed.size());
    batch("--fresh").ok();
    assertEquals(9, billed.size());
    pplx.run("history", "show", firstId).ok().prints("Re F0[7]");
  }

  @Test
  void removingAnOlderRunDoesNotHideTheNewerAnswer() {
    var older = column(batch().ok().out(), "id").getFirst();
    var newer = column(batch("--fresh").ok().out(), "id");
    pplx.run("history", "rm", older).ok();
    assertEquals(newer, column(batch().ok().out(), "id"));
    assertEquals(6, billed.size());
  }

  @Test
  void anOldAnswerSaysItsAgeAndADamagedRunIsAskedAgain() throws IOException {
    var ids = column(batch().ok().out(), "id");
    var old = "state/runs/" + ids.get(0) + ".json";
    pplx.write(
        old, read(old).replaceFirst("\"created_at\":\\d{13}", "\"created_at\":1750000000000"));
    var damaged = pplx.write("state/runs/" + ids.get(1) + ".json", "");
    batch().ok().prints("Answered on 2025-06-1").says("1 row may be billed twice");
    assertEquals(List.of("F0", "F1", "F1", "F2"), billedInOrder());
    assertEquals(0, Files.size(damaged));
  }

  @Test
  void withHistoryOffNoTextIsKeptAndTheAnswersAreFetchedAgain() throws IOException {
    pplx.run("config", "set", "history", "off").ok();
    pplx.write("in.csv", "company\nSecretOne\nSecretTwo\n");
    String[] options = {"--columns", "SecretColumn", "-o", "SecretFile.csv"};
    batch(options).ok();
    var first = read("SecretFile.csv");
    assertFalse(
        pplx.stored().contains("Secret") || pplx.stored().contains("example.org"), pplx.stored());
    batch(options).ok();
    assertEquals(first, read("SecretFile.csv"));
    assertEquals(2, billed.size());

    // An output is not replaced by one that lacks the answers which could not be fetched.
    api.fail("GET", 1, exchange -> exchange.error(400, "invalid_request", "invalid request"));
    batch(options).expect(1).says("1 answer that this command would drop");
    assertEquals(first, read("SecretFile.csv"));

    api.forgetRuns();
    batch(options).ok().says("no longer has 2 earlier answers");
    assertEquals(4, billed.size());
  }
}
