package tests.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import lib.core.Run;
import lib.store.Runs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.api.StandInApi;
import tests.support.Await;
import tests.support.Sandbox;
import tests.web.StandInSite.Quirk;

/** The web backend from the command line, in this JVM and as real processes. */
class WebCommandsTest {
  private final StandInSite site = new StandInSite();
  private Sandbox pplx;

  @BeforeEach
  void start(@TempDir Path root) {
    pplx = new Sandbox(root);
    pplx.env.putAll(site.environment());
  }

  @AfterEach
  void stop() {
    Rig.awaitNoProcesses(pplx.home());
    site.close();
  }

  /** The newest run, once its thread has been saved. */
  private Run awaitSavedRun() {
    Supplier<Optional<Run>> saved =
        () ->
            new Runs(pplx.home())
                .recent(_ -> {})
                .filter(run -> !run.handle().data().get("thread").isEmpty())
                .findFirst();
    Await.until("the thread is saved", () -> saved.get().isPresent());
    return saved.get().orElseThrow();
  }

  @Test
  void loginMakesTheWebTheDefaultUntilLogout() throws Exception {
    site.with(Quirk.NEEDS_COOKIE, Quirk.PERSON_SIGNS_IN);
    pplx.run("what is MCP?").expect(2).says("pplx login");
    try (var display = new Display()) {
      pplx.env.put("DISPLAY", display.name);
      try (var login = pplx.startWithInput("login")) {
        Await.until("the person is in", () -> WebBrowserTest.hasReloadedAfterSignIn(site));
        login.input("\n").finish().ok().prints("Signed in as " + StandInSite.EMAIL + " (pro plan)");
      }
      pplx.env.remove("DISPLAY");
    }
    site.next(Script.answer("Final.[1]").draft("Provisional.[2]"));
    var answer = pplx.run("what is MCP?").ok().prints("Final.[1]", "https://example.org/one");
    assertFalse(answer.out().contains("Provisional"));

    pplx.run("logout").ok().prints("Signed out");
    pplx.run("what is MCP?").expect(2).says("No way to reach");
  }

  @Test
  void loginWindowDoesNotOutliveAKill() throws Exception {
    try (var display = new Display()) {
      pplx.env.put("DISPLAY", display.name);
      try (var login = pplx.start("login")) {
        Await.until("the window shows", () -> site.requests().contains("GET /api/auth/session"));
        login.signal("KILL").finish();
      }
      Rig.awaitNoProcesses(pplx.home());
    }
    assertFalse(Files.exists(pplx.home().resolve("web/login.json")));
  }

  @Test
  void researchSurvivesAKillAndIsFollowedUpByAnotherProcess() throws Exception {
    // Resent whole as it grows, this report makes a stream of over 11 MB.
    var report = Script.answer("A finding.[2] ".repeat(14_000)).shape(Script.Shape.REPORT);
    site.signIn(pplx).next(report.chunks(120).holdAfter(2));
    Run run;
    try (var first = pplx.start("--mode", "research", "the topic")) {
      run = awaitSavedRun();
      first.signal("KILL").finish();
    }
    Rig.awaitNoProcesses(pplx.home());

    pplx.jvmOptions.add("-Xmx64m");
    try (var second = pplx.start("history", "show", run.id())) {
      Await.until("it reconnects", () -> site.requests().toString().contains("reconnect"));
      report.release();
      second.finish().ok().prints("A finding.[2] ".repeat(13_999), "https://example.org/two");
    }
    var followUp = pplx.run("--thread", run.id(), "--json", "and then?").ok().json();
    assertEquals("You asked: and then? [1]", followUp.get("answer").text());
    assertEquals(List.of(), followUp.get("notes").texts());
    assertEquals(2, site.asked().size());
    assertEquals(site.asked().getFirst().thread, site.asked().getLast().thread);
    assertFalse(new Runs(pplx.home()).find(run.id()).toString().contains(StandInSite.TOKEN));
  }

  @Test
  void ctrlCStopsTheRunAndAnotherProcessCarriesOn() throws Exception {
    site.signIn(pplx).next(Script.answer("Never whole").holdAfter(2));
    try (var first = pplx.start("ui", "a slow one")) {
      var run = awaitSavedRun();
      var second = Rig.inBackground(() -> pplx.run("-q", "the next one"));
      // A terminal interrupts the driver too, as it is in the same process group.
      for (var driver : first.process.children().toList()) {
        new ProcessBuilder("sh", "-c", "kill -INT " + driver.pid()).start().waitFor();
      }
      first.signal("INT").finish().expect(130);
      assertTrue(site.asked().getFirst().wasTerminated());
      assertEquals(Run.State.CANCELLED, new Runs(pplx.home()).find(run.id()).orElseThrow().state());
      second.join().ok().prints("You asked: the next one");
    }
  }

  @Test
  void withHistoryOffTheProfileKeepsTheLoginAndNoQuestion() throws Exception {
    site.signIn(pplx).with(Quirk.ACCOUNT_ONLY_IN_COOKIE);
    pplx.run("zebrafish one").ok();
    Rig.awaitNoProcesses(pplx.home());
    assertTrue(profileHolds("zebrafish"), "the browser remembers by default");

    pplx.run("config", "set", "history", "off").ok();
    site.next(Script.answer("Never whole").holdAfter(2));
    try (var killed = pplx.start("--incognito", "zebrafish two")) {
      Await.until("it is asked", () -> site.asked().size() == 2);
      killed.signal("KILL").finish();
    }
    Rig.awaitNoProcesses(pplx.home());
    assertTrue(site.asked().getLast().isIncognito());
    assertFalse(profileHolds("zebrafish"));

    site.without(Quirk.ACCOUNT_ONLY_IN_COOKIE).with(Quirk.NEEDS_COOKIE);
    pplx.run("zebrafish three").ok();
    Rig.awaitNoProcesses(pplx.home());
    assertFalse(profileHolds("zebrafish") || profileHolds(site.asked().getLast().thread));
  }

  /** In either of the encodings that the browser writes. */
  private boolean profileHolds(String word) throws IOException {
    try (var files = Files.walk(pplx.home().resolve("web/profile"))) {
      for (var file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, ISO_8859_1).replace("\0", "").contains(word)) {
          return true;
        }
      }
    }
    return false;
  }

  @Test
  void unreachableSiteLetsTheFallbackAnswer() throws IOException {
    site.close();
    try (var api = new StandInApi()) {
      pplx.env.putAll(api.environment());
      var answer = pplx.run("--backend", "web", "--fallback", "api", "--json", "q?").ok().json();
      assertEquals("api", answer.get("backend").text());
      assertTrue(answer.get("notes").texts().getFirst().contains("Cannot reach"));
    }
  }

  @Test
  void refusalsAndDryRunsStartNoBrowser() {
    site.signIn(pplx);
    pplx.pipe("x".repeat(40_001)).expect(2).says("40,000");
    pplx.run("--system", "Be brief", "q?").expect(2).says("--system");
    pplx.run("--recency", "hour", "q?").expect(2).says("hour");
    pplx.run("--mode", "research", "--model", "grok", "q?").expect(2).says("its own model");
    pplx.run("--dry-run", "--sources", "academic", "q?").ok().prints("scholar", "pplx_pro");
    pplx.run("--dry-run", "--incognito", "q?").ok().prints("is_incognito");
    assertFalse(Files.exists(pplx.home().resolve("web/driver")));
  }

  @Test
  void questionForTheApiLoadsNoPlaywrightClass() throws IOException {
    var log = pplx.root.resolve("classes.log");
    pplx.jvmOptions.add("-Xlog:class+load:file=" + log);
    try (var api = new StandInApi()) {
      pplx.env.putAll(api.environment());
      pplx.start("what is MCP?").finish().ok();
    }
    var loaded = Files.readAllLines(log).stream().map(line -> line.split(" ")[1]).toList();
    assertTrue(loaded.contains("lib.web.WebBackend"));
    assertEquals(
        List.of(),
        loaded.stream().filter(name -> name.matches("com\\.(microsoft|google).*")).toList());
  }
}
