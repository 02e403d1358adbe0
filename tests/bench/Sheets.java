package tests.bench;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tests.api.StandInApi;
import tests.batch.Firms;
import tests.support.Child;
import tests.support.Sandbox;

/** {@code pplx batch}: how much of an account's rate it uses, and how it grows with the rows. */
final class Sheets {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(2);

  /** Each sheet has as many rows as its account may ask in this time. */
  private static final int SECONDS_OF_WORK = 30;

  private final Bench bench;

  Sheets(Bench bench) {
    this.bench = bench;
  }

  /** The share counts the whole command: its start, finding the rate, and the last answer's 2 s. */
  void rates() throws Exception {
    for (int limit : List.of(1, 8, 33)) {
      int rows = limit * SECONDS_OF_WORK;
      var ours = share(limit, rows, bench.launcher + " batch list.txt -o out.jsonl; cat out.jsonl");
      // Its pace is steady, and all 990 rows would take it five minutes.
      var xargs =
          share(
              limit, Math.min(rows, 120), "xargs -P8 -n1 " + bench.launcher + " api -q < list.txt");
      System.out.printf(
          Locale.ROOT,
          "| `batch` of %d rows at %d a second: share of the rate | %.2f, %d rows lost | `xargs"
              + " -P8`, %.2f, %d rows lost | %.2f |%n",
          rows,
          limit,
          ours.ofRate(),
          ours.lost(),
          xargs.ofRate(),
          xargs.lost(),
          ours.ofRate() / xargs.ofRate());
    }
  }

  private record Share(double ofRate, long lost) {}

  private Share share(int limit, int rows, String command) throws Exception {
    try (var api = new StandInApi()) {
      api.perSecond = limit;
      api.otherwise = request -> Firms.answer(request).with(script -> script.delay = ANSWER_TIME);
      var home = bench.sandbox(api);
      home.write(
          "list.txt",
          IntStream.range(0, rows).mapToObj(row -> "F" + row + "\n").collect(Collectors.joining()));
      long start = System.nanoTime();
      var out = finish(home.builder(List.of("sh", "-c", command)));
      double seconds = Table.since(start) / 1000;
      long answered =
          IntStream.range(0, rows).filter(row -> out.contains("Re F" + row + "[7]")).count();
      return new Share(answered / seconds / limit, rows - answered);
    }
  }

  /** With answers that come at once, in a heap of 256 MiB. */
  void sizes() throws Exception {
    for (int rows : List.of(5_000, 50_000)) {
      try (var api = new StandInApi()) {
        api.otherwise = Firms::answer;
        var home = bench.sandbox(api);
        home.env.put("JAVA_TOOL_OPTIONS", "-Xmx256m");
        home.write("in.csv", Firms.table(rows));
        bench.table.time("ask " + rows, () -> batch(home, rows, "out.xlsx"));
        bench.table.time("again " + rows, () -> batch(home, rows, "out.csv"));
        if (api.runIds().size() != rows
            || Files.readAllLines(home.root.resolve("out.csv")).size() != rows + 1) {
          throw new AssertionError(api.runIds().size() + " runs were billed for " + rows + " rows");
        }
      }
    }
    bench.table.row(
        "`batch` of 50,000 rows to xlsx, in a heap of 256 MiB",
        "ask 50000",
        "5,000 rows",
        "ask 5000");
    bench.table.row(
        "The same again to CSV, with every answer saved",
        "again 50000",
        "5,000 rows",
        "again 5000");
  }

  private String batch(Sandbox home, int rows, String output) throws Exception {
    var command =
        bench.pplx(
            home,
            "batch",
            "in.csv",
            "Who runs {company}?",
            "--columns",
            "ceo, staff:int",
            "--budget",
            "100",
            "-o",
            output);
    var said = finish(command);
    if (!said.contains(String.format(Locale.ROOT, "%,d answered", rows))) {
      throw new AssertionError(said);
    }
    return said;
  }

  /** Gives stdout and stderr, however long the command takes and whatever its exit code. */
  private static String finish(ProcessBuilder command) throws Exception {
    var child = new Child(command).input("");
    child.process.waitFor();
    var result = child.finish();
    return result.out() + result.err();
  }
}
