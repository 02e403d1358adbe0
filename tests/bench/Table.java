package tests.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** Gathers samples by name, and prints their medians as the rows of a Markdown table. */
final class Table {
  private final Map<String, List<Double>> samples = new HashMap<>();

  Table() {
    System.out.println("| What | pplx | Against | Ratio |\n|---|--:|---|--:|");
  }

  void add(String name, double value) {
    samples.computeIfAbsent(name, _ -> new ArrayList<>()).add(value);
  }

  /** Adds how long the work takes, in milliseconds. */
  void time(String name, Callable<?> work) throws Exception {
    long start = System.nanoTime();
    work.call();
    add(name, since(start));
  }

  static double since(long start) {
    return (System.nanoTime() - start) / 1e6;
  }

  void row(String what, String ours) {
    System.out.println("| " + what + " | " + amount(ours) + " | | |");
  }

  void row(String what, String ours, String against, String theirs) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s, %s | %.2f |%n",
        what,
        amount(ours),
        against,
        amount(theirs),
        median(ours) / median(theirs));
  }

  private String amount(String name) {
    return String.format(Locale.ROOT, median(name) < 10 ? "%.1f" : "%,.0f", median(name))
        + (name.endsWith("memory") ? " MiB" : " ms");
  }

  private double median(String name) {
    var sorted = samples.get(name).stream().sorted().toList();
    return sorted.get(sorted.size() / 2);
  }
}
