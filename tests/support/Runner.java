package tests.support;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit, two classes at a time, and prints each failure, each skip and the totals. */
public final class Runner implements TestExecutionListener {
  private final Map<TestIdentifier, Long> startedAt = new HashMap<>();
  private int passed;
  private int failed;
  private int skipped;

  public static int run(String[] words) throws Exception {
    var jar = Path.of(Runner.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    var parallel = "junit.jupiter.execution.parallel.";
    var request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClasspathRoots(Set.of(jar)))
            .filters(
                ClassNameFilter.includeClassNamePatterns(
                    "(?=tests\\..*Test$).*(" + String.join("|", words) + ").*"))
            .configurationParameter(parallel + "enabled", "true")
            .configurationParameter(parallel + "mode.classes.default", "concurrent")
            .configurationParameter(parallel + "config.strategy", "fixed")
            .configurationParameter(parallel + "config.fixed.parallelism", "2")
            .configurationParameter(parallel + "config.fixed.max-pool-size", "2")
            .configurationParameter("junit.jupiter.execution.timeout.default", "180 s")
            .build();
    var runner = new Runner();
    LauncherFactory.create().execute(request, runner);
    System.out.println(
        runner.passed
            + " passed, "
            + runner.failed
            + " failed"
            + (runner.skipped > 0 ? ", " + runner.skipped + " skipped" : ""));
    return runner.failed > 0 || runner.passed == 0 ? 1 : 0;
  }

  @Override
  public synchronized void executionStarted(TestIdentifier test) {
    startedAt.put(test, System.nanoTime());
  }

  @Override
  public synchronized void executionSkipped(TestIdentifier test, String reason) {
    skipped++;
    System.out.println("SKIPPED " + name(test) + ": " + reason);
  }

  @Override
  public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
    switch (result.getStatus()) {
      case SUCCESSFUL -> passed += test.isTest() ? 1 : 0;
      case ABORTED -> executionSkipped(test, result.getThrowable().orElseThrow().getMessage());
      case FAILED -> {
        failed++;
        System.out.println("FAILED " + name(test));
        for (var thrown = result.getThrowable().orElseThrow();
            thrown != null;
            thrown = thrown.getCause()) {
          var message = thrown.toString();
          System.out.println("  " + message.substring(0, Math.min(message.length(), 3000)));
          Arrays.stream(thrown.getStackTrace())
              .filter(frame -> frame.getClassName().matches("(lib|tests)\\..*"))
              .limit(6)
              .forEach(frame -> System.out.println("    at " + frame));
        }
      }
    }
    if (test.getUniqueIdObject().getLastSegment().getType().equals("class")) {
      System.out.printf(
          Locale.ROOT,
          "%5.1f s  %s%n",
          (System.nanoTime() - startedAt.get(test)) / 1e9,
          test.getLegacyReportingName());
    }
  }

  private static String name(TestIdentifier test) {
    return test.getUniqueId().replaceAll("\\[engine:[^]]*]/|\\[[a-z-]+:|]", "")
        + " "
        + test.getDisplayName();
  }
}
