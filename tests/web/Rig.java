package tests.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import lib.core.Failure;
import lib.host.Host;
import lib.host.Terminal;
import lib.web.BrowserSettings;
import lib.web.WebBackend;
import lib.web.WebTimeouts;
import tests.support.Await;

/** A stand-in site, a home, and backends that use them through a real browser. */
public final class Rig implements AutoCloseable {
  private static final Duration LONG = Duration.ofSeconds(40);
  static final WebTimeouts BRISK = waiting(LONG, Duration.ofSeconds(15));

  final StandInSite site = new StandInSite();
  final Map<String, String> environment = new HashMap<>();
  final Watcher lookUps = new Watcher();
  final Path home;
  private final List<WebBackend> backends = new ArrayList<>();
  private final Path folder;

  Rig(Path folder) {
    this.folder = folder;
    home = folder.resolve("pplx home");
    environment.putAll(site.environment());
    environment.put("PATH", System.getenv("PATH"));
    environment.put("HOME", folder.toString());
    environment.put("PPLX_HOME", home.toString());
  }

  /** Looks again at once for a run, and waits so long for a page and for a bot check. */
  static WebTimeouts waiting(Duration page, Duration botCheck) {
    var minutes = Duration.ofMinutes(5);
    return new WebTimeouts(page, botCheck, minutes, LONG, LONG, Duration.ofMillis(20), minutes);
  }

  static Host host(Map<String, String> environment, Path folder) {
    var nowhere = new PrintStream(OutputStream.nullOutputStream());
    return new Host(
        Map.copyOf(environment),
        InputStream.nullInputStream(),
        nowhere,
        nowhere,
        Terminal.NONE,
        folder);
  }

  WebBackend backend() {
    return backend(BRISK, false);
  }

  WebBackend backend(WebTimeouts timeouts, boolean visible) {
    var settings = new BrowserSettings(visible, true);
    var backend = new WebBackend(host(environment, folder), () -> settings, timeouts, lookUps);
    backends.add(backend);
    return backend;
  }

  /** Every live process that names this home: the driver, the browser and its children. */
  static List<ProcessHandle> processesOf(Path home) {
    return ProcessHandle.allProcesses()
        .filter(process -> commandLine(process).contains(home.resolve("web").toString()))
        .toList();
  }

  /** The main process of each browser on this home. */
  static List<ProcessHandle> browsersOf(Path home) {
    var main =
        processesOf(home).stream()
            .filter(process -> commandLine(process).matches("(?s)(?!.*--type=).*--user-data-dir.*"))
            .toList();
    // A child that is about to become a helper still has its parent's command line.
    return main.stream().filter(one -> one.parent().filter(main::contains).isEmpty()).toList();
  }

  /** Read whole, since Chrome rewrites its command line in a way that Java cuts short. */
  static String commandLine(ProcessHandle process) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/" + process.pid(), "cmdline")), UTF_8);
    } catch (IOException e) {
      return process.info().commandLine().orElse("");
    }
  }

  public static void awaitNoProcesses(Path home) {
    Await.until("the driver and the browser are gone", () -> processesOf(home).isEmpty());
  }

  static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> Thread.ofPlatform().daemon().start(task));
  }

  static Failure failureOf(CompletableFuture<?> work) {
    return (Failure) assertThrows(ExecutionException.class, work::get).getCause();
  }

  static void assertFailure(Failure failure, Failure.Kind kind, Failure.Fate fate, String part) {
    var said = failure.getMessage() + " " + failure.hint();
    assertTrue(said.contains(part), said);
    assertEquals(kind + " " + fate, failure.kind() + " " + failure.fate(), said);
  }

  @Override
  public void close() {
    backends.forEach(WebBackend::close);
    awaitNoProcesses(home);
    site.close();
  }
}
