package tests.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import lib.core.Events;
import lib.core.Question;
import lib.core.StopSignal;
import tests.desktop.StandInApp;

/**
 * How long after its last word a Mac app's answer is returned, against the time that pplx-cli
 * spends asleep. It runs in this JVM, where the stand-in can tell when it wrote that word.
 */
final class MacApps {
  private final Bench bench;

  MacApps(Bench bench) {
    this.bench = bench;
  }

  void run() throws Exception {
    bench.table.add("pplx-cli", 3100);
    row("The current Mac app, with a busy control", StandInApp.current(bench.sandbox()), "square");
    row("The current Mac app, without one", StandInApp.current(bench.sandbox()), "");
    row(
        "The legacy Mac app, with its busy control",
        StandInApp.legacy(bench.sandbox()),
        "checkbox");
  }

  private void row(String name, StandInApp app, String busyLabel) throws Exception {
    try (app;
        var backend = app.backend()) {
      app.elements = 500;
      app.callDelay = Duration.ofMillis(1);
      app.wordDelay = Duration.ofMillis(150);
      app.busyLabel = busyLabel;
      for (int round = 0; round <= 3; round++) {
        var text = "Answer " + round + " is written word by word, and ends with a source.[1]";
        app.willAnswer(text, List.of("https://example.org/a"));
        var answer = backend.ask(Question.of("question " + round), Events.NONE, new StopSignal());
        assertEquals(text, answer.text());
        bench.table.add(
            round == 0 ? "unused" : name, Table.since(app.turns.getLast().lastWordAt()));
      }
    }
    bench.table.row(name + ", from the last word", name, "pplx-cli's sleeps", "pplx-cli");
  }
}
