package tests.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import lib.core.Check;
import lib.core.Failure;
import lib.core.Question;
import lib.core.StopSignal;
import lib.host.Disk;
import lib.web.BrowserSettings;
import lib.web.WebBackend;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Needs;
import tests.support.Sandbox;

/** Getting a Node on a machine that has none. Small programs play JBang, Maven and the bundle. */
class WebDriverTest {
  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private final Watcher watcher = new Watcher();
  private StandInSite site;

  @BeforeEach
  void start() throws IOException {
    site = new StandInSite();
    environment.put("PPLX_WEB_URL", site.url());
    environment.put("HOME", folder.toString());
    environment.put("PATH", folder.resolve("bin").toString());
    // The driver is all that is under test, so the browser ends as soon as the driver starts it.
    program("bin/chromium", "echo \"$@\" $PERPLEXITY_API_KEY > \"$HOME/browser-started\"; exit 1");
    program("bin/node", "echo v18.20.0");
  }

  @AfterEach
  void stop() {
    site.close();
  }

  private void program(String path, String script) throws IOException {
    var file = folder.resolve(path);
    Disk.write(file, ("#!/bin/sh\n" + script + "\n").getBytes(UTF_8));
    assertTrue(file.toFile().setExecutable(true));
  }

  private void bundle() throws IOException {
    try (var zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("bundle.zip")))) {
      for (var platform : List.of("linux", "linux-arm64", "mac", "mac-arm64")) {
        zip.putNextEntry(new ZipEntry("driver/" + platform + "/node"));
        zip.write(("#!/bin/sh\nexec '" + Needs.program("node") + "' \"$@\"\n").getBytes(UTF_8));
      }
    }
  }

  private WebBackend backend() {
    return new WebBackend(Rig.host(environment, folder), () -> BrowserSettings.DEFAULT);
  }

  private String failure() {
    try (var web = backend()) {
      var failure =
          assertThrows(Failure.class, () -> web.ask(Question.of("q"), watcher, new StopSignal()));
      assertEquals(Failure.Kind.SETUP, failure.kind());
      return failure.getMessage() + " " + failure.hint();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".jbang/bin/jbang", "bin/mvn"})
  void nodeIsFetchedOnceByWhicheverToolIsThere(String tool) throws IOException {
    bundle();
    program(
        tool,
        """
        for word; do case $word in *com.microsoft.playwright:driver-bundle:*) v=${word##*:};; esac; done
        echo fetched >> "$HOME/fetches"
        case $1 in info) to=$HOME; echo "$to/driver-bundle-$v.jar";; *) to=.;; esac
        /bin/cp "$HOME/bundle.zip" "$to/driver-bundle-$v.jar"
        """);
    assertEquals(Check.Standing.UNTESTED, backend().diagnose().get(1).state());
    failure();
    assertTrue(Files.exists(folder.resolve("browser-started")), "the fetched Node ran the driver");
    watcher.awaitActivity("of 205 MB");
    watcher.awaitNote("Fetching Node");
    assertEquals(Check.Standing.OK, backend().diagnose().get(1).state());
    assertEquals(List.of("fetched"), Files.readAllLines(folder.resolve("fetches")));
  }

  @Test
  void withNoWayToFetchItSaysToInstallNode() throws IOException {
    assertTrue(failure().matches(".*no JBang or Maven.*Install Node.js 20.*"));
    assertEquals(Check.Standing.FAILED, backend().diagnose().get(1).state());
    program("bin/jbang", "echo '[jbang] [ERROR] Could not resolve' >&2; exit 1");
    assertTrue(failure().matches(".*Could not resolve.*Install Node.js 20.*"));
  }

  @Test
  void browserIsToldTheProxyButNoSecret() throws IOException {
    environment.put("PLAYWRIGHT_NODEJS_PATH", Needs.program("node").toString());
    environment.put("https_proxy", "http://me:secret@127.0.0.1:3128/");
    environment.put("NO_PROXY", ".example.org");
    environment.put("PERPLEXITY_API_KEY", "pplx-secret");
    failure();
    var arguments = Files.readString(folder.resolve("browser-started"));
    assertTrue(arguments.contains(" --proxy-server=http://127.0.0.1:3128 "), arguments);
    assertTrue(arguments.contains(" --proxy-bypass-list=example.org;*.example.org "), arguments);
    assertFalse(arguments.contains("secret"), arguments);
  }

  @Test
  void onAMacOnlyALoginOfTheFirstReleaseUsesTheKeychain() throws IOException {
    var pplx = new Sandbox(folder);
    pplx.env.putAll(environment);
    pplx.env.put("PLAYWRIGHT_NODEJS_PATH", Needs.program("node").toString());
    pplx.env.put("PPLX_BROWSER", folder.resolve("bin/chromium").toString());
    pplx.jvmOptions.add("-Dos.name=Mac OS X");
    var started = folder.resolve("browser-started");
    Disk.write(pplx.home().resolve("web/login.json"), "{\"version\":1}".getBytes(UTF_8));
    pplx.start("--backend", "web", "q?").finish().expect(2).says("did not start");
    assertFalse(Files.readString(started).contains("keychain"));

    pplx.start("login").finish().expect(2).says("could not show its window");
    assertTrue(Files.readString(started).matches("(?s)(?!.*headless).*--use-mock-keychain.*"));
    pplx.start("--backend", "web", "q?").finish().expect(2).says("did not start");
    assertTrue(Files.readString(started).matches("(?s).*--use-mock-keychain.*headless.*"));
  }

  @Test
  void nodeOnceFoundServesAClientWithABarePath() throws IOException {
    environment.put("PLAYWRIGHT_NODEJS_PATH", Needs.program("node").toString());
    assertTrue(failure().contains("chromium did not start"));
    environment.remove("PLAYWRIGHT_NODEJS_PATH");
    assertEquals(Check.Standing.OK, backend().diagnose().get(1).state());
  }
}
