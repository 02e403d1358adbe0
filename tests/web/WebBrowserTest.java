package tests.web;

import static lib.core.Failure.Fate.RUNNING;
import static lib.core.Failure.Fate.UNSPENT;
import static lib.core.Failure.Kind.FAILED;
import static lib.core.Failure.Kind.NETWORK;
import static lib.core.Failure.Kind.SETUP;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.web.Rig.assertFailure;
import static tests.web.Rig.inBackground;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import lib.api.ApiOptions;
import lib.client.Client;
import lib.client.Route;
import lib.core.Answer;
import lib.core.Failure;
import lib.core.Question;
import lib.core.Run;
import lib.core.StopSignal;
import lib.host.Json;
import lib.host.Subprocess;
import lib.web.WebBackend;
import lib.web.WebTimeouts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.support.Await;
import tests.web.StandInSite.Quirk;

/** The life of the browser: starting, queueing, bot checks, closing and signing in. */
class WebBrowserTest {
  @TempDir Path folder;
  private Rig rig;
  private StandInSite site;
  private final Watcher watcher = new Watcher();

  @BeforeEach
  void start() {
    rig = new Rig(folder);
    site = rig.site;
  }

  @AfterEach
  void stop() {
    if (rig != null) {
      rig.close();
    }
  }

  private Answer ask(WebBackend web, String text) {
    return web.ask(Question.of(text), watcher, new StopSignal());
  }

  private Failure failure(WebBackend web) {
    return assertThrows(Failure.class, () -> ask(web, "q"));
  }

  private ProcessHandle browser() {
    return Rig.browsersOf(rig.home).getFirst();
  }

  @Test
  void processThatWantsAnotherKindOfBrowserQueuesAndSaysSo() {
    var script = Script.answer("First.[1]").holdAfter(2);
    site.next(script);
    var holder = rig.backend();
    holder.warmUp();
    Await.until(
        "the page is loaded ahead", () -> site.requests().contains("GET /api/auth/session"));
    var first = inBackground(() -> ask(holder, "first"));
    watcher.awaitPreview();
    assertEquals(1, Collections.frequency(site.requests(), "GET /"));
    var arguments = Rig.commandLine(browser());
    assertTrue(arguments.contains("--remote-debugging-pipe") && arguments.contains("--headless"));
    assertFalse(arguments.contains("--remote-debugging-port"));

    rig.environment.merge("PPLX_BROWSER_ARGS", " --lang=de", String::concat);
    var other = rig.backend();
    var second = inBackground(() -> ask(other, "second"));
    watcher.awaitNote("another pplx");
    var quota = inBackground(other::quota);
    rig.lookUps.awaitNote("another pplx");
    script.release();
    assertEquals("First.[1]", first.join().text());
    assertEquals("You asked: second [1]", second.join().text());
    assertEquals("187", quota.join().get("search"));
    assertTrue(Rig.commandLine(browser()).contains("--lang=de"));
  }

  @Test
  void checkThatPassesByItselfIsWaitedFor() {
    var web = rig.backend();
    site.with(Quirk.CHALLENGE_THAT_PASSES).passCheckIn(Duration.ofSeconds(2));
    assertEquals("You asked: q [1]", ask(web, "q").text());
    assertEquals(2, site.count("GET /"), "only the check itself loads the page again");

    // The clearance has run out, and the open page learns of it from a look-up.
    site.reset();
    site.with(Quirk.CHALLENGE_THAT_PASSES).passCheckIn(Duration.ZERO);
    assertEquals("187", web.quota().get("search"));
    assertEquals(List.of(), watcher.questions);
  }

  @Test
  void visibleBrowserGivesAPersonTheTabOfACheck() throws IOException {
    site.with(Quirk.CHALLENGE_THAT_PASSES);
    try (var display = new Display()) {
      rig.environment.put("DISPLAY", display.name);
      var web = rig.backend(Rig.waiting(Rig.BRISK.page(), Duration.ofMillis(200)), true);
      assertFailure(assertThrows(Failure.class, web::quota), SETUP, UNSPENT, "you are a person");
      long polls = site.count("GET /cdn-cgi/.*");
      Await.until("the check stays on screen", () -> site.count("GET /cdn-cgi/.*") > polls + 5);

      var answer = inBackground(() -> ask(web, "q"));
      watcher.awaitNote("see the browser's window");
      site.passCheckIn(Duration.ZERO);
      assertEquals("You asked: q [1]", answer.join().text());
      web.close();
    }
  }

  @Test
  void givesUpOnALostRunWithItsIdAndClosesWhenIdle() {
    var moment = Duration.ofMillis(300);
    var timeouts =
        new WebTimeouts(Rig.BRISK.page(), moment, moment, moment, moment, moment, moment);
    var web = rig.backend(timeouts, false);
    var quiet = Script.answer("Only quiet.[1]").holdAfter(2);
    site.with(Quirk.NO_RECONNECT, Quirk.NO_THREAD_DOCUMENT);
    site.next(quiet, Script.answer("Lost").cutAfter(3));
    var answer = inBackground(() -> ask(web, "q"));
    Await.until(
        "it has looked twice",
        () -> site.requests().stream().filter(line -> line.contains("reconnect")).count() >= 2);
    quiet.release();
    assertEquals("Only quiet.[1]", answer.join().text());

    assertFailure(failure(web), NETWORK, RUNNING, "could not be found again");
    site.without(Quirk.NO_RECONNECT).with(Quirk.STALE_RECONNECT);
    site.next(Script.answer("Stuck").cutAfter(3));
    assertFailure(failure(web), NETWORK, RUNNING, "could not be found again");
    assertEquals(3, site.asked().size());
    Rig.awaitNoProcesses(rig.home);
  }

  @Test
  void pageWithoutAComposerStillServesLookUps() {
    site.with(Quirk.NO_COMPOSER);
    var web = rig.backend(Rig.waiting(Duration.ofSeconds(3), Duration.ZERO), false);
    assertEquals("19", web.quota().get("research"));
    assertFailure(failure(web), FAILED, UNSPENT, "no place to type");
  }

  @Test
  void wallIsOfferedAPlainWindowWhoseLoginLastsUntilLogout() throws IOException {
    site.with(Quirk.NEEDS_COOKIE, Quirk.PERSON_SIGNS_IN);
    try (var display = new Display()) {
      rig.environment.put("DISPLAY", display.name);
      var web = rig.backend(Rig.BRISK, true);
      var person =
          new Watcher() {
            @Override
            public boolean confirm(String question) {
              questions.add(question);
              if (questions.size() == 2) {
                Await.until("the person has signed in", () -> hasReloadedAfterSignIn(site));
                assertFalse(Rig.commandLine(browser()).matches("(?s).*(debugging|headless).*"));
              }
              return true;
            }
          };
      assertFalse(web.isSetUp());
      assertEquals("You asked: q [1]", web.ask(Question.of("q"), person, new StopSignal()).text());
      assertFalse(Rig.commandLine(browser()).contains("--headless"), "browser-visible is on");
      assertTrue(web.isSetUp());

      assertTrue(web.logout());
      assertFalse(web.isSetUp());
      assertFalse(Files.exists(rig.home.resolve("web/profile")));
      assertFalse(web.logout());
    }
  }

  @Test
  void questionThatIsAskedAgainAfterALoginKeepsItsOneRecord() {
    rig.environment.merge("PPLX_BROWSER_ARGS", " --headless=new", String::concat);
    site.next(Script.refusal(401));
    var person =
        new Watcher() {
          @Override
          public boolean confirm(String question) {
            questions.add(question);
            Await.until(
                "the window shows", () -> questions.size() == 1 || site.count("GET /") == 2);
            return true;
          }
        };
    var host = Rig.host(rig.environment, folder);
    var client = Client.open(host, Run.Origin.CLI, List.of(rig.backend()), ApiOptions.DEFAULT);
    var answer = client.ask(Question.of("q"), Route.to("web"), person).await();
    assertEquals(2, site.asked().size());
    assertEquals(
        List.of(answer.id() + " " + Run.State.COMPLETED),
        client.runs().recent(_ -> {}).map(run -> run.id() + " " + run.state()).toList());
  }

  static boolean hasReloadedAfterSignIn(StandInSite site) {
    return site.requests().toString().matches(".*signin-otp.*GET /,.*");
  }

  @Test
  void attachesToTheUsersBrowserAndLeavesItAsItWas() throws Exception {
    var data = folder.resolve("theirs");
    var command = new ArrayList<>(List.of(rig.environment.get("PPLX_BROWSER"), "--headless=new"));
    command.addAll(List.of(rig.environment.get("PPLX_BROWSER_ARGS").split(" ")));
    command.addAll(List.of("--no-sandbox", "--remote-debugging-port=0", "--user-data-dir=" + data));
    command.add("data:text/html,<title>theirs</title>");
    var theirs =
        Subprocess.builder(Rig.host(rig.environment, folder), command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      var port = data.resolve("DevToolsActivePort");
      Await.until("it listens", () -> Files.exists(port) && Files.readAllLines(port).size() == 2);
      var address = "http://127.0.0.1:" + Files.readAllLines(port).getFirst();
      rig.environment.put("PPLX_BROWSER_CDP", address);
      var web = rig.backend();
      assertEquals("You asked: q [1]", ask(web, "q").text());
      web.close();
      Rig.awaitNoProcesses(rig.home);

      try (var list = URI.create(address + "/json/list").toURL().openStream()) {
        var pages =
            Json.parse(list.readAllBytes()).items().stream()
                .filter(target -> target.get("type").text().equals("page"));
        assertEquals(List.of("theirs"), pages.map(page -> page.get("title").text()).toList());
      }
      assertFalse(Files.exists(rig.home.resolve("web/profile")));
    } finally {
      var children = theirs.descendants().toList();
      theirs.destroy();
      theirs.waitFor();
      children.forEach(ProcessHandle::destroyForcibly);
      Files.deleteIfExists(data.resolve("SingletonSocket"));
    }
  }

  @Test
  void browserThatIsMissingOrCannotStartIsASetUpError() throws IOException {
    rig.environment.put("PPLX_BROWSER", "false");
    assertFailure(
        assertThrows(
            Failure.class,
            () ->
                rig.backend()
                    .login(
                        watcher,
                        new StopSignal(),
                        isOpen -> Await.until("it gives up", () -> !isOpen.getAsBoolean()))),
        SETUP,
        UNSPENT,
        "could not show its window");
    assertFailure(failure(rig.backend()), SETUP, UNSPENT, "did not start");
    rig.environment.put("PPLX_BROWSER", folder.resolve("none").toString());
    assertFailure(failure(rig.backend()), SETUP, UNSPENT, "PPLX_BROWSER names no program");
    assertFalse(rig.backend().isSetUp());
  }
}
