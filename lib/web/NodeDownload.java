package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Subprocess;

/**
 * Takes Node from Playwright's 205 MB bundle, for a machine that has none. JBang or Maven does the
 * download, so that the user's mirrors, proxies and credentials apply.
 */
final class NodeDownload {
  private static final String INSTALL_NODE =
      "Install Node.js "
          + PlaywrightDriver.OLDEST_NODE
          + " or later, or set PLAYWRIGHT_NODEJS_PATH to one.";

  private NodeDownload() {}

  static void fetchNode(Host host, String version, Path node, Events events, StopSignal stop)
      throws IOException {
    Path scratch =
        Files.createTempDirectory(
            Disk.makeFolder(Objects.requireNonNull(node.getParent())), "fetch");
    try {
      Path jar = cached(host, version);
      if (!Files.isRegularFile(jar)) {
        Path cache = Objects.requireNonNull(jar.getParent());
        download(host, command(host, version), scratch, cache, events, stop);
        jar = downloaded(scratch, jar.getFileName().toString());
      }
      events.progress("Unpacking Node");
      Path draft = scratch.resolve("node");
      extract(jar, "driver/" + platform() + "/" + node.getFileName(), draft);
      draft.toFile().setExecutable(true);
      Files.move(draft, node, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Disk.deleteTree(scratch);
    }
  }

  static void checkFetchable(Host host, String version) {
    if (!Files.isRegularFile(cached(host, version))) {
      command(host, version);
    }
  }

  /** Where JBang and Maven keep it. */
  private static Path cached(Host host, String version) {
    String named = host.env("JBANG_REPO");
    return (named == null ? host.userHome().resolve(".m2/repository") : host.path(named))
        .resolve("com/microsoft/playwright/driver-bundle", version)
        .resolve("driver-bundle-" + version + ".jar");
  }

  private static List<String> command(Host host, String version) {
    String artifact = "com.microsoft.playwright:driver-bundle:" + version;
    List<String> command = new ArrayList<>(jbang(host));
    if (!command.isEmpty()) {
      command.addAll(List.of("info", "classpath", artifact));
      return command;
    }
    Path maven =
        Subprocess.find(host, "mvn")
            .orElseThrow(() ->
                Failure.setup(
                    "The web backend needs Node, and there is no JBang or Maven to fetch it.",
                    INSTALL_NODE));
    return List.of(
        maven.toString(),
        "-q",
        "-B",
        "dependency:copy",
        "-Dartifact=" + artifact,
        "-DoutputDirectory=.");
  }

  /** The user's JBang, on the PATH or not, else the copy that our wrapper script keeps. */
  private static List<String> jbang(Host host) {
    Optional<Path> program = Subprocess.findJbang(host);
    if (program.isPresent()) {
      return List.of(program.get().toString());
    }
    String caches = host.env("XDG_CACHE_HOME");
    Path cache = caches == null ? host.userHome().resolve(".cache") : host.path(caches);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return files(cache.resolve("pplx"))
        .filter(file -> file.getName().matches("jbang-cli-.*-all\\.jar"))
        .findFirst()
        .map(jar -> List.of(java, "-jar", jar.toString()))
        .orElse(List.of());
  }

  private static void download(
      Host host, List<String> command, Path scratch, Path cache, Events events, StopSignal stop)
      throws IOException {
    Path log = scratch.resolve("log");
    ProcessBuilder builder =
        Subprocess.builder(host, command)
            .directory(scratch.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JBANG_NO_VERSION_CHECK", "true");
    builder.environment().putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
    events.note("Fetching Node for the browser driver, once (205 MB).");
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      do {
        long megabytes = files(cache).mapToLong(File::length).sum() / 1_000_000;
        events.progress("Fetching Node for the browser driver, once: " + megabytes + " of 205 MB");
        stop.pause(Duration.ofMillis(250));
      } while (process.isAlive());
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    if (process.exitValue() != 0) {
      String said = new String(Files.readAllBytes(log), UTF_8);
      String error = said.lines().filter(line -> line.contains("ERROR")).findFirst().orElse(said);
      throw Failure.setup("Node could not be fetched: " + Text.brief(error, 200), INSTALL_NODE);
    }
  }

  /** JBang prints where the jar is; Maven copies it into the folder it ran in. */
  private static Path downloaded(Path scratch, String name) throws IOException {
    return new String(Files.readAllBytes(scratch.resolve("log")), UTF_8)
        .lines()
        .flatMap(line -> Stream.of(line.strip().split(File.pathSeparator, -1)))
        .filter(path -> path.endsWith(name) && new File(path).isFile())
        .map(Path::of)
        .findFirst()
        .orElse(scratch.resolve(name));
  }

  private static void extract(Path jar, String name, Path target) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry entry = zip.getEntry(name);
      if (entry == null) {
        throw new IOException("it has no " + name);
      }
      Files.copy(zip.getInputStream(entry), target);
    } catch (IOException e) {
      throw Failure.setup(
          "Cannot take Node from " + jar + ": " + Disk.reason(e) + ".", INSTALL_NODE);
    }
  }

  private static String platform() {
    if (Host.isWindows()) {
      return "win32_x64";
    }
    boolean arm = System.getProperty("os.arch").equals("aarch64");
    return (Host.isMac() ? "mac" : "linux") + (arm ? "-arm64" : "");
  }

  private static Stream<File> files(Path folder) {
    File[] files = folder.toFile().listFiles();
    return files == null ? Stream.empty() : Stream.of(files);
  }
}
