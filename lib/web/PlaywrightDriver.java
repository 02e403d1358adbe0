package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lib.core.Check;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Subprocess;

/**
 * Playwright's driver: its scripts, unpacked once, and a Node to run them.
 *
 * @param folder holds {@code package/cli.js}
 */
record PlaywrightDriver(Path folder, Path node) {
  static final int OLDEST_NODE = 20;
  private static final String SCRIPTS = "driver/package/";

  /** The driver shares our stderr, where Node would print a stack if we ended before it. */
  private static final String QUIET =
      "process.stderr.write = () => true;\n"
          + "process.on('uncaughtException', () => process.exit(1));\n";

  /** The driver's environment, in which it runs the clean-up script before its own code. */
  Map<String, String> environment(Path scratch, Path sockets, Path cleanUp) {
    Map<String, String> environment = new HashMap<>();
    environment.put("PLAYWRIGHT_NODEJS_PATH", node.toString());
    environment.put("NODE_COMPILE_CACHE", folder.resolve("compiled").toString());
    environment.put(
        "NODE_OPTIONS", require(folder.resolve("package/quiet.js")) + " " + require(cleanUp));
    // The socket has no password, so it must be where only its owner can reach it.
    environment.put("PWTEST_SOCKETS_DIR", sockets.toString());
    environment.put("PWTEST_SERVER_REGISTRY", scratch.toString());
    environment.put("TMPDIR", scratch.toString());
    environment.put(ApiKey.VARIABLE, "");
    // With these, Playwright would log the page's traffic or stop in its inspector.
    environment.put("DEBUG", "");
    environment.put("PWDEBUG", "");
    return environment;
  }

  private static String require(Path script) {
    return "--require \"" + script.toString().replaceAll("[\\\\\"]", "\\\\$0") + "\"";
  }

  /** Unpacks and fetches whatever is missing. */
  static PlaywrightDriver install(Host host, Events events, StopSignal stop) {
    Profile profile = Profile.of(host);
    Path folder = profile.driver().resolve(version());
    try {
      if (!Files.isDirectory(folder.resolve("package"))) {
        unpackScripts(folder);
      }
      Optional<Path> found = findNode(host);
      if (found.isEmpty()) {
        NodeDownload.fetchNode(host, version(), ownNode(host), events, stop);
      }
      Path node = found.orElse(ownNode(host));
      if (!remembered(host).equals(Optional.of(node))) {
        Disk.write(memo(host), node.toString().getBytes(UTF_8));
      }
      return new PlaywrightDriver(folder, node);
    } catch (IOException e) {
      throw profile.unwritable(e);
    }
  }

  /** Fetches nothing. */
  static Check diagnose(Host host) {
    String name = "browser driver";
    try {
      Optional<Path> node = findNode(host);
      if (node.isPresent()) {
        return Check.ok(name, "Playwright " + version() + " on " + node.get());
      }
      NodeDownload.checkFetchable(host, version());
      return Check.untested(name, "There is no Node, so the first use fetches one (205 MB).");
    } catch (Failure e) {
      return new Check(name, Check.Standing.FAILED, e.getMessage(), e.hint());
    }
  }

  /** The Node of the last run comes first, because an MCP client's PATH rarely has one. */
  private static Optional<Path> findNode(Host host) {
    String named = host.env("PLAYWRIGHT_NODEJS_PATH");
    if (named != null) {
      if (!isRecent(host, host.path(named))) {
        throw Failure.setup(
            "PLAYWRIGHT_NODEJS_PATH is not Node " + OLDEST_NODE + " or later.",
            "Correct it, or unset it.");
      }
      return Optional.of(host.path(named));
    }
    return Stream.of(remembered(host), Subprocess.find(host, "node"), Optional.of(ownNode(host)))
        .flatMap(Optional::stream)
        .filter(node -> isRecent(host, node))
        .findFirst();
  }

  private static boolean isRecent(Host host, Path node) {
    if (!Files.isExecutable(node)) {
      return false;
    }
    try {
      String version =
          Subprocess.run(host, Duration.ofSeconds(10), List.of(node.toString(), "--version")).out();
      Matcher major = Pattern.compile("v(\\d{1,4})\\.").matcher(version);
      return major.lookingAt() && Integer.parseInt(major.group(1)) >= OLDEST_NODE;
    } catch (Failure e) {
      return false;
    }
  }

  private static Path ownNode(Host host) {
    return Profile.of(host).driver().resolve(Host.isWindows() ? "node.exe" : "node");
  }

  private static Path memo(Host host) {
    return Profile.of(host).driver().resolve("node-path");
  }

  private static Optional<Path> remembered(Host host) {
    try {
      return Optional.of(Path.of(Files.readString(memo(host))));
    } catch (IOException | InvalidPathException e) {
      return Optional.empty();
    }
  }

  static String version() {
    Properties build = new Properties();
    try (InputStream in =
        resource("META-INF/maven/com.microsoft.playwright/driver/pom.properties").openStream()) {
      build.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Objects.requireNonNull(build.getProperty("version"));
  }

  private static URL resource(String name) {
    URL found = PlaywrightDriver.class.getResource("/" + name);
    if (found == null) {
      throw Failure.setup("Playwright's driver is not on the class path.", "Install pplx again.");
    }
    return found;
  }

  /** Into a draft that is then renamed, so that no process finds half a driver. */
  private static void unpackScripts(Path folder) throws IOException {
    Path draft = Files.createTempDirectory(Disk.makeFolder(folder), "draft");
    JarURLConnection source = (JarURLConnection) resource(SCRIPTS + "cli.js").openConnection();
    source.setUseCaches(false);
    try (JarFile jar = source.getJarFile()) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        if (name.startsWith(SCRIPTS) && !entry.isDirectory() && !name.endsWith(".d.ts")) {
          Path file = draft.resolve(name.substring(SCRIPTS.length()));
          Files.createDirectories(Objects.requireNonNull(file.getParent()));
          try (InputStream in = jar.getInputStream(entry)) {
            Files.copy(in, file);
          }
        }
      }
      Files.writeString(draft.resolve("quiet.js"), QUIET);
      Files.move(draft, folder.resolve("package"), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Another process may have been quicker.
      if (!Files.isDirectory(folder.resolve("package"))) {
        throw e;
      }
    } finally {
      Disk.deleteTree(draft);
    }
  }
}
