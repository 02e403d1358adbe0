package tests.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tests.api.Exchange;
import tests.support.Await;
import tests.support.Child;

/** Real processes, which are killed, interrupted, run side by side and given little memory. */
class BatchProcessTest extends WithBatch {
  private static final String[] TO_FILE = command("-o", "out.jsonl");

  private void assertAllAnswered(int rows) {
    assertEquals(
        IntStream.range(0, rows).mapToObj(row -> "Re F" + row + "[7]").toList(),
        column(read("out.jsonl"), "answer"));
  }

  private long runsWithAnId() {
    var files = pplx.home().resolve("runs").toFile().list((_, name) -> name.endsWith(".json"));
    return files == null
        ? 0
        : List.of(files).stream()
            .filter(name -> read("state/runs/" + name).contains("resp_"))
            .count();
  }

  @Test
  void killedAtAnyPointItPaysTwiceOnlyForWhatItAnnounces() throws Exception {
    int rows = 120;
    pplx.write("in.csv", Firms.table(rows));
    var random = new Random(17);
    play =
        (question, usual) ->
            usual.with(script -> script.delay = Duration.ofMillis(question.hashCode() % 5 * 60L));
    int announced = 0;
    for (int kill = 0; kill < 4; kill++) {
      int point = billed.size() + 1 + random.nextInt(18);
      try (var child = pplx.start(TO_FILE)) {
        Await.until(
            "the stand-in has billed " + point, () -> billed.size() >= Math.min(point, rows));
        child.process.destroyForcibly().waitFor();
      }
      var count =
          Pattern.compile("(\\d+) rows? may be billed twice")
              .matcher(batch("--dry-run", "-o", "out.jsonl").ok().err());
      announced += count.find() ? Integer.parseInt(count.group(1)) : 0;
    }
    pplx.run(TO_FILE).ok();
    assertAllAnswered(rows);
    assertTrue(
        billed.size() <= rows + announced, billed.size() + " billed, " + announced + " announced");
    assertEquals(List.of(), api.cancelled());
  }

  @Test
  void runsThatHadStartedAreCollectedAfterAKill() throws Exception {
    pplx.write("in.csv", Firms.table(30));
    var gate = new CountDownLatch(1);
    play = (_, usual) -> usual.with(script -> script.gate = gate);
    try (var child = pplx.start(command("-o", "out.jsonl", "--jobs", "20"))) {
      Await.until("twenty runs have their ids", () -> runsWithAnId() == 20);
      child.process.destroyForcibly().waitFor();
    }
    assertEquals(20, billed.size());
    assertFalse(Files.exists(pplx.root.resolve("out.jsonl")));
    try (var again = pplx.start(TO_FILE)) {
      Await.until("the rest is asked while those still run", () -> billed.size() == 30);
      gate.countDown();
      assertFalse(again.finish().ok().err().contains("twice"));
    }
    assertAllAnswered(30);
    assertEquals(30, billed.size());
  }

  @Test
  void aRequestThatHadLeftAtAKillIsAnnounced() throws Exception {
    pplx.write("in.csv", Firms.table(2));
    api.fail("POST", 1, Exchange::stall);
    try (var child = pplx.start(TO_FILE)) {
      Await.until("the request has arrived", () -> api.posts().size() == 1);
      child.process.destroyForcibly().waitFor();
    }
    pplx.run(TO_FILE).ok().says("1 row may be billed twice");
    assertAllAnswered(2);
  }

  @Test
  void ctrlCWritesEveryAnswerSoFarAndLeavesTheRunsGoing() throws Exception {
    pplx.write("in.csv", Firms.table(20));
    var gate = new CountDownLatch(1);
    play =
        (question, usual) ->
            question.length() == 2 ? usual : usual.with(script -> script.gate = gate);
    try (var child = pplx.start(command("-o", "out.jsonl", "--jobs", "5"))) {
      Await.until("ten have ended and five are held", () -> billed.size() == 15);
      child.signal("INT").finish().expect(130).says("10 answered, 10 still to do", "same command");
    }
    assertEquals("Re F9[7]", column(read("out.jsonl"), "answer").get(9));
    assertEquals(20, rows(read("out.jsonl")).size());
    gate.countDown();
    assertFalse(pplx.run(TO_FILE).ok().err().contains("twice"));
    assertAllAnswered(20);
    assertEquals(20, billed.size());
    assertEquals(List.of(), api.cancelled());
  }

  @Test
  void twoProcessesShareTheQuestions() {
    pplx.write("in.csv", Firms.table(40));
    play = (_, usual) -> usual.with(script -> script.delay = Duration.ofMillis(300));
    try (var one = pplx.start(command("--jobs", "8"));
        var other = new Child(pplx.builder(pplx.command("api", command("--jobs", "8"))))) {
      assertEquals(one.finish().ok().out(), other.finish().ok().out());
    }
    assertEquals(40, billed.size());
    assertEquals(40, Set.copyOf(billed).size());
  }

  @Test
  void answersNeedNotFitInMemory() {
    pplx.write("in.csv", Firms.table(80));
    var text = ("Lots of words. ".repeat(100) + "\n").repeat(200) + "[3]";
    play = (_, _) -> Firms.saying(text).with(script -> script.streamed = "");
    pplx.jvmOptions.add("-Xmx20m");
    pplx.start(command("-o", "out.csv", "--jobs", "2")).finish().ok().says("80 answered");
    assertTrue(pplx.root.resolve("out.csv").toFile().length() > 80L * text.length());
  }
}
