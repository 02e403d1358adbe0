package tests.bench;

import java.io.File;
import java.util.Random;
import java.util.stream.IntStream;
import tests.api.Script;
import tests.api.StandInApi;
import tests.support.Child;

/** {@code verify} on a long report. The time includes the stand-in's, so ours is less. */
final class Verifying {
  private static final int ROUNDS = 3;
  private static final int SOURCES = 300;

  private final Bench bench;
  private final Random random = new Random(1);

  Verifying(Bench bench) {
    this.bench = bench;
  }

  void run() throws Exception {
    for (int scale : new int[] {1, 10}) {
      try (var api = new StandInApi()) {
        var urls =
            IntStream.rangeClosed(1, SOURCES)
                .mapToObj(n -> "https://example.org/" + n)
                .toArray(String[]::new);
        for (var url : urls) {
          var page = new StringBuilder();
          while (page.length() < 50_000 * scale) {
            page.append(sentence()).append(random.nextInt(5) == 0 ? "\n\n" : " ");
          }
          api.pages.add(url, "A page", "2026-10-01", page.toString());
        }
        var report = new StringBuilder();
        for (int i = 0; i < SOURCES * scale; i++) {
          report
              .append(sentence())
              .append("[%d][%d] ".formatted(1 + i % SOURCES, 1 + random.nextInt(SOURCES)));
        }
        api.next(new Script(report.toString(), urls));
        var home = bench.sandbox(api);
        new Child(bench.pplx(home, "-q", "q").redirectInput(new File("/dev/null"))).finish().ok();
        for (int round = 0; round < ROUNDS; round++) {
          bench.time(
              "verify " + scale, bench.pplx(home, "verify"), SOURCES * scale + " cited sentences");
        }
      }
    }
    bench.table.row("`pplx verify`: 300 sentences, 300 pages of 50 KB", "verify 1");
    bench.table.row(
        "The same with ten times the sentences and text", "verify 10", "the above", "verify 1");
  }

  /** Words as unevenly spread as in prose, with a figure, and now and then a quotation or link. */
  private String sentence() {
    var text = new StringBuilder("The");
    for (int i = 0; i < 18; i++) {
      text.append(' ');
      for (int word = (int) Math.pow(20_000, random.nextDouble()) * 31; word > 0; word /= 13) {
        text.append((char) ('a' + word % 13));
      }
    }
    return text
        + switch (random.nextInt(6)) {
          case 0 -> " rose " + random.nextInt(100) + "%.";
          case 1 -> " cost $" + random.nextInt(100) + "." + random.nextInt(10) + " million.";
          case 2 -> " had " + (1 + random.nextInt(999)) + ",500 in 2026.";
          case 3 -> " said “it is so " + random.nextInt(10) + " times”.";
          case 4 -> " is [**here**](https://example.org/2026/7).";
          default -> " for " + random.nextInt(40) + " days.";
        };
  }
}
