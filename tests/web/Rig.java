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
import lib.web.Patience;
import lib.web.WebBackend;
import tests.support.Await;

/** A stand-in site, a home, and backends that use them through a real browser. */
public final class Rig implements AutoCloseable {
  static final Patience BRISK =
      new Patience(
          Duration.ofSeconds(40),
          Duration.ofSeconds(30),
          Duration.ofSeconds(35),
          Duration.ofMillis(20),
          Duration.ofMinutes(5));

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

  WebBackend backend(Patience patience, boolean visible) {
    var backend = new WebBackend(host(environment, folder), () -> visible, patience, lookUps);
    backends.add(backend);
    return backend;
  }

  /** Every live process that names this home: the driver, the browser and its children. */
  static List<ProcessHandle> processesOf(Path home) {
    return ProcessHandle.allProcesses()
        .filter(process -> commandLine(process).contains(home.resolve("web").toString()))
        .toList();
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
