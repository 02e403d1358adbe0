package tests.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.web.Rig.inBackground;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import lib.core.Answer;
import lib.core.Attachment;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Question;
import lib.core.StopSignal;
import lib.host.Host;
import lib.host.Json;
import lib.store.Runs;
import lib.web.WebBackend;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tests.support.Await;
import tests.support.Child;
import tests.support.Sandbox;
import tests.web.StandInSite.Quirk;

/**
 * Several users of one browser. Whoever is killed is a real process. The others are backends in
 * this JVM, which meet only through the socket and the lock file.
 */
class WebSharingTest {
  /** Where a question stands, and the request that the site holds back to keep it there. */
  enum Stage {
    LOADING("GET /"),
    CHECKING_THE_ACCOUNT("GET /rest/rate-limit/status"),
    UPLOADING("POST /bucket/.*"),
    SENT_BUT_UNNAMED(""),
    STREAMING("");

    final String held;

    Stage(String held) {
      this.held = held;
    }
  }

  /** Playwright's driver, unpacked and compiled once for all the homes of this class. */
  @TempDir static Path driver;

  @TempDir Path folder;
  private final Map<String, Script> scripts = new ConcurrentHashMap<>();
  private Rig rig;
  private StandInSite site;
  private Sandbox pplx;
  private Stage stage = Stage.STREAMING;

  @BeforeEach
  void start() throws IOException {
    use(folder);
  }

  private void use(Path root) throws IOException {
    rig = new Rig(root);
    // Chrome's cache makes a tab wait 20 s for another's request for the same page, which the site
    // holds back here. With a file in place of its folder, there is no cache.
    var noCache = " --disk-cache-dir=" + Files.createTempFile(folder, "cache", "");
    rig.environment.merge("PPLX_BROWSER_ARGS", noCache, String::concat);
    site = rig.site;
    pplx = new Sandbox(root);
    pplx.env.putAll(rig.environment);
    site.signIn(rig.home);
    Files.createSymbolicLink(rig.home.resolve("web/driver"), driver);
    site.answerWith(this::script);
  }

  @AfterEach
  void stop() throws IOException {
    if (rig != null) {
      rig.close();
      Files.delete(rig.home.resolve("web/driver"));
      Await.until("no workspace is left", () -> workspaceFiles().isEmpty());
    }
  }

  private Script script(String question) {
    return scripts.computeIfAbsent(
        question,
        _ -> Script.answer("On " + question + ".[1]").holdAfter(stage == Stage.STREAMING ? 2 : 0));
  }

  private List<String> workspaceFiles() throws IOException {
    try (var files = Files.walk(rig.home.resolve("web/live"))) {
      return files.skip(1).map(Path::toString).toList();
    } catch (UncheckedIOException beingRemoved) {
      return workspaceFiles();
    }
  }

  private long timesAsked(String question) {
    return site.asked().stream().filter(run -> run.question.equals(question)).count();
  }

  private void stopAt(Stage where) {
    stage = where;
    site.hold(where.held);
  }

  private static CompletableFuture<Answer> ask(WebBackend web, String text, Watcher watcher) {
    return inBackground(() -> web.ask(Question.of(text), watcher, new StopSignal()));
  }

  /** Starts a question, and returns when the site holds it at the stage. */
  private CompletableFuture<Answer> ask(WebBackend web, String text) {
    var file = new Attachment("notes.txt", "text/plain", text.getBytes(UTF_8));
    var question =
        Question.builder(text).files(stage == Stage.UPLOADING ? List.of(file) : List.of()).build();
    var watcher = new Watcher();
    long before = site.count(stage.held);
    var answer = inBackground(() -> web.ask(question, watcher, new StopSignal()));
    awaitStage(text, before);
    if (stage == Stage.STREAMING) {
      watcher.awaitPreview();
    }
    return answer;
  }

  /** The same in a real process. */
  private Child start(String text) {
    long before = site.count(stage.held);
    var child =
        stage == Stage.UPLOADING
            ? pplx.start("-f", pplx.write("private.txt", "secret").toString(), text)
            : pplx.start(text);
    awaitStage(text, before);
    return child;
  }

  private void awaitStage(String text, long heldBefore) {
    Await.until(
        text + " is at " + stage,
        () -> stage.held.isEmpty() ? timesAsked(text) == 1 : site.count(stage.held) > heldBefore);
  }

  private void finishAll(String... questions) {
    site.resume();
    List.of(questions).forEach(question -> script(question).release());
  }

  private void assertAnsweredOnce(String question, CompletableFuture<Answer> answer) {
    Await.until(question + " is answered", answer::isDone);
    assertEquals("On " + question + ".[1]", answer.join().text());
    assertEquals(1, timesAsked(question));
  }

  /** A killed process has either asked nothing, or has left an id that yields the answer. */
  private void assertNothingIsLost(String question, WebBackend survivor) {
    var saved = new Runs(rig.home).recent(_ -> {}).toList();
    assertEquals(stage.held.isEmpty() ? 1 : 0, saved.size());
    for (var run : saved) {
      var answer = survivor.collect(run.handle(), Events.NONE, new StopSignal());
      assertEquals("On " + question + ".[1]", answer.text());
    }
    assertEquals(saved.size(), timesAsked(question));
  }

  @ParameterizedTest
  @EnumSource
  void guestTakesOverFromAKilledHolder(Stage where) throws Exception {
    stopAt(where);
    var guest = rig.backend();
    CompletableFuture<Answer> answer;
    try (var holder = start("the holder's")) {
      answer = ask(guest, "the guest's");
      holder.signal("KILL").finish();
    }
    finishAll("the holder's", "the guest's");
    assertAnsweredOnce("the guest's", answer);
    assertNothingIsLost("the holder's", guest);
  }

  @ParameterizedTest
  @EnumSource
  void killedGuestLeavesNoTabAndNoFile(Stage where) throws Exception {
    site.with(Quirk.COUNTS_TABS);
    var holder = rig.backend();
    var answer = ask(holder, "the holder's");
    stopAt(where);
    try (var guest = start("the guest's")) {
      Await.until("its tab is counted", () -> where == Stage.LOADING || site.openTabs() == 2);
      assertEquals(where == Stage.UPLOADING, workspaceFiles().toString().contains("private.txt"));
      assertEquals(0, guest.process.children().count(), "a guest needs no driver");
      guest.signal("KILL").finish();
    }
    Await.until("its tab is closed", () -> site.openTabs() == 1);
    Await.until("its files are gone", () -> !workspaceFiles().toString().contains("private.txt"));
    finishAll("the holder's", "the guest's");
    assertAnsweredOnce("the holder's", answer);
    assertNothingIsLost("the guest's", holder);
  }

  @ParameterizedTest
  @EnumSource
  void holderAndGuestOutliveAKilledBrowser(Stage where) {
    stopAt(where);
    var first = ask(rig.backend(), "the holder's");
    var second = ask(rig.backend(), "the guest's");
    var browser = Rig.browsersOf(rig.home).getFirst();
    browser.destroyForcibly();
    Await.until("it is dead", () -> !Rig.browsersOf(rig.home).contains(browser));
    finishAll("the holder's", "the guest's");
    assertAnsweredOnce("the holder's", first);
    assertAnsweredOnce("the guest's", second);
    assertEquals(1, Rig.browsersOf(rig.home).size());
  }

  @Test
  void browserThatIsKilledAsItStartsIsStartedAgain() {
    finishAll("q");
    var answer = ask(rig.backend(), "q", new Watcher());
    Await.until("it starts", () -> !Rig.browsersOf(rig.home).isEmpty());
    Rig.browsersOf(rig.home).forEach(ProcessHandle::destroyForcibly);
    assertAnsweredOnce("q", answer);
  }

  @Test
  void questionNeverLeavesWithoutTheGuestThatChecksIt() {
    var holder = ask(rig.backend(), "the holder's");
    var cutOff =
        new Watcher() {
          @Override
          public void started(Handle handle) {
            // An interrupt closes the guest's socket at its next write, as a kill would.
            Thread.currentThread().interrupt();
            super.started(handle);
          }
        };
    var stop = new StopSignal();
    var question = Question.builder("private").incognito(true).build();
    var guest = inBackground(() -> rig.backend().ask(question, cutOff, stop));
    cutOff.awaitActivity("Looking for the answer");
    stop.detach();
    assertEquals(Failure.Fate.RUNNING, Rig.failureOf(guest).fate());
    finishAll("the holder's");
    assertAnsweredOnce("the holder's", holder);
    assertEquals(0, timesAsked("private"), "the page's own request is not incognito");
  }

  private static Path privateSocket(Path home) throws IOException {
    var invitation = Json.parse(Files.readAllBytes(home.resolve("web/browser.json")));
    var socket = Path.of(invitation.get("endpoint").text());
    var around = Files.getPosixFilePermissions(socket.getParent().getParent());
    assertEquals("rwx------", PosixFilePermissions.toString(around));
    return socket;
  }

  private void useALongHome() throws IOException {
    rig.close();
    Files.delete(rig.home.resolve("web/driver"));
    use(Files.createDirectory(folder.resolve("a long name ".repeat(9) + "x")));
  }

  @Test
  void homeThatIsTooLongForASocketIsSharedToo() throws IOException {
    useALongHome();
    var first = ask(rig.backend(), "the holder's");
    var second = ask(rig.backend(), "the guest's");
    var socket = privateSocket(rig.home);
    finishAll("the holder's", "the guest's");
    assertAnsweredOnce("the holder's", first);
    assertAnsweredOnce("the guest's", second);
    rig.close();
    assertFalse(Files.exists(socket.getParent().getParent()));
  }

  @Test
  void socketFolderOfALongHomeIsRemovedAfterItsDriverWasKilledToo() throws Exception {
    useALongHome();
    Path socket;
    try (var holder = start("the holder's")) {
      socket = privateSocket(rig.home);
      // As when a client kills the whole process group. A stopped JVM cannot tidy up meanwhile.
      holder.signal("STOP").process.children().forEach(ProcessHandle::destroyForcibly);
      holder.signal("KILL").finish();
    }
    finishAll("the holder's");
    assertNothingIsLost("the holder's", rig.backend());
    assertFalse(Files.exists(socket.getParent().getParent()));
  }

  @Test
  void processThatCannotReachTheSocketGetsTheBrowserWhenItIsIdle() throws IOException {
    rig.backend().quota();
    Files.delete(privateSocket(rig.home));
    finishAll("q");
    assertAnsweredOnce("q", ask(rig.backend(), "q", new Watcher()));
  }

  @Test
  void holderThatIsSuspendedStillServesGuests() throws Exception {
    try (var holder = start("the holder's")) {
      // Ctrl-Z sends this signal to the driver too.
      var driver = holder.process.children().findFirst().orElseThrow();
      holder.signal("STOP");
      new Child(new ProcessBuilder("sh", "-c", "kill -TSTP " + driver.pid())).finish().ok();
      try {
        finishAll("q");
        assertAnsweredOnce("q", ask(rig.backend(), "q", new Watcher()));
      } finally {
        new Child(new ProcessBuilder("sh", "-c", "kill -CONT " + driver.pid())).finish().ok();
        holder.signal("CONT");
      }
      finishAll("the holder's");
      holder.finish().ok().prints("On the holder's.[1]");
    }
  }

  @Test
  void processThatIsSuspendedInLineHoldsUpNobody() throws IOException {
    try (var locks = FileChannel.open(rig.home.resolve("web/profile.lock"), CREATE, WRITE)) {
      // The place of a question that arrived before any other, and that never moves on.
      locks.lock(4L << 40, 1, false);
      finishAll("q");
      assertAnsweredOnce("q", ask(rig.backend(), "q", new Watcher()));
      rig.close();
    }
  }

  @Test
  void holderThatEndsWaitsUntilAGuestsRunHasAName() throws IOException {
    var holder = rig.backend();
    holder.quota();
    var socket = privateSocket(rig.home);

    // Unnamed, an incognito run could never be found again: it is in no list.
    var script = Script.answer("Found.[1]").holdAfter(2).slowToName();
    site.next(script);
    var watcher = new Watcher();
    var question = Question.builder("q").incognito(true).build();
    var answer = inBackground(() -> rig.backend().ask(question, watcher, new StopSignal()));
    Await.until("it is asked", () -> timesAsked("q") == 1);
    holder.close();
    watcher.awaitActivity("Looking for the answer");
    script.release();
    assertEquals("Found.[1]", answer.join().text());
    assertEquals(1, timesAsked("q"));
    assertFalse(Files.exists(socket));
  }

  @Test
  void threeQuestionsRunOverAllProcessesAndTheRestInOrderOfArrival() {
    var backends = List.of(rig.backend(), rig.backend());
    var answers = new ArrayList<CompletableFuture<Answer>>();
    answers.add(ask(backends.get(0), "q 0"));
    answers.add(ask(backends.get(1), "q 1"));
    try (var third = start("the third")) {
      for (int i = 2; i < 6; i++) {
        var watcher = new Watcher();
        answers.add(ask(backends.get(i % 2), "q " + i, watcher));
        watcher.awaitActivity("free tab");
      }
      assertEquals(3, site.asked().size());
      finishAll("the third", "q 2", "q 3", "q 4", "q 5");
      third.finish().ok().prints("On the third.[1]");
    }
    answers.getLast().join();
    finishAll("q 0", "q 1");
    answers.forEach(CompletableFuture::join);
    assertEquals(
        List.of("q 0", "q 1", "the third", "q 2", "q 3", "q 4", "q 5"),
        site.asked().stream().map(run -> run.question).toList());
  }

  @Test
  void anotherReleaseQueuesAndSaysSo() throws IOException {
    var first = ask(rig.backend(), "the holder's");
    var invitation = rig.home.resolve("web/browser.json");
    Files.writeString(invitation, Files.readString(invitation).replace(Host.VERSION, "0.1"));
    var watcher = new Watcher();
    var second = ask(rig.backend(), "q", watcher);
    watcher.awaitNote("Waiting for another pplx");
    assertEquals(0, timesAsked("q"));
    finishAll("the holder's", "q");
    assertAnsweredOnce("the holder's", first);
    assertAnsweredOnce("q", second);
  }

  @Test
  void logoutWaitsForAGuestsQuestionAndSaysSo() {
    rig.backend().quota();
    var answer = ask(rig.backend(), "q");
    try (var logout = pplx.start("logout")) {
      Await.until("it says so", () -> logout.err().contains("Waiting for another pplx"));
      finishAll("q");
      assertAnsweredOnce("q", answer);
      logout.finish().ok().prints("Signed out");
    }
    assertTrue(Rig.browsersOf(rig.home).isEmpty());
  }
}
