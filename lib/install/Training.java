package lib.install;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Subprocess;

/**
 * Makes a launcher's AOT cache. The program is run once, in a scratch home, with a dummy key and
 * against a {@link TrainingServer}, while the JVM records the classes that it loads.
 */
public final class Training {
  /** The system property that marks the recorded run. It holds the server's TLS address. */
  public static final String PROPERTY = "pplx.training";

  /** The certificate of that address, in the run's folder. */
  public static final String CERTIFICATE = "server.pem";

  private static final Duration LIMIT = Duration.ofMinutes(3);

  private final Host host;
  private final Launcher launcher;
  private final Path scratch;

  private Training(Host host, Launcher launcher, Path scratch) {
    this.host = host;
    this.launcher = launcher;
    this.scratch = scratch;
  }

  /** Leaves the launcher with a cache that this JVM has been seen to accept, or with none. */
  public static void train(Host host, Launcher launcher) throws IOException {
    Path scratch = launcher.folder().resolve("training");
    Disk.deleteTree(scratch);
    try {
      new Training(host, launcher, Disk.makeFolder(scratch)).run();
    } finally {
      Disk.deleteTree(scratch);
    }
  }

  private void run() throws IOException {
    if (Files.exists(launcher.cache()) && tryOut(launcher.cache()).exitCode() == 0) {
      return;
    }
    Files.deleteIfExists(launcher.cache());
    String recording = "-XX:AOTConfiguration=" + scratch.resolve("recording");
    // The server runs in this process, so that its classes stay out of the cache.
    try (TrainingServer plain = TrainingServer.plain();
        TrainingServer secure = TrainingServer.secure(host, scratch.resolve(CERTIFICATE))) {
      ProcessBuilder run =
          java(
              "-XX:AOTMode=record",
              // Recorded method profiles would keep the compiler busy at every start, for no gain.
              "-XX:+UnlockDiagnosticVMOptions",
              "-XX:-AOTRecordTraining",
              recording,
              "-D" + PROPERTY + "=" + secure.address(),
              launcher.mainClass(),
              "install");
      run.environment().put("PERPLEXITY_BASE_URL", plain.address());
      run.environment().put("PPLX_WEB_URL", plain.address());
      run.environment().put(ApiKey.VARIABLE, "pplx-training-only");
      if (!Host.isWindows()) {
        // With a device as its input, the run also loads the code that detects a terminal.
        run.redirectInput(new File("/dev/zero"));
      }
      require("the training run", Subprocess.run(run, LIMIT));
    }
    Path draft = scratch.resolve("cache");
    require(
        "making the cache",
        Subprocess.run(java("-XX:AOTMode=create", recording, "-XX:AOTCache=" + draft), LIMIT));
    require("starting with the cache", tryOut(draft));
    Files.move(draft, launcher.cache(), StandardCopyOption.ATOMIC_MOVE);
  }

  private Subprocess tryOut(Path cache) {
    return Subprocess.run(
        java("-XX:AOTMode=on", "-XX:AOTCache=" + cache, launcher.mainClass(), "version"), LIMIT);
  }

  private ProcessBuilder java(String... rest) {
    ProcessBuilder builder =
        new ProcessBuilder(Jvm.command(List.of(launcher.jar()), rest)).directory(scratch.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> !name.matches("(?i)SystemRoot|TEMP|TMP|LANG|LC_.*"));
    environment.put("HOME", scratch.toString());
    environment.put("PPLX_HOME", scratch.resolve("state").toString());
    return builder;
  }

  private static void require(String step, Subprocess ended) throws IOException {
    if (ended.exitCode() != 0) {
      throw new IOException(
          step
              + " ended with exit code "
              + ended.exitCode()
              + " ("
              + Text.brief(ended.err().isBlank() ? ended.out() : ended.err(), 300)
              + ")");
    }
  }
}
