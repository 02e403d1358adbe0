package tests.desktop;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import lib.core.Events;
import lib.core.Question;
import lib.core.StopSignal;
import lib.desktop.DesktopBackend;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.StandInApi;
import tests.desktop.StandInApp.Fault;
import tests.mcp.RawClient;
import tests.support.Await;
import tests.support.Child;
import tests.support.Result;
import tests.support.Sandbox;

/** Real processes that take the stand-in for the Mac they run on. */
class ProcessTest {
  private Sandbox sandbox;
  private CurrentApp app;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    sandbox = new Sandbox(folder);
    app = StandInApp.current(sandbox);
    app.clipboard.set(AppContract.USERS_CLIPBOARD);
    // These processes wait as long as users' do, which is briefly once a busy control has gone.
    app.busyLabel = "stop.fill";
    app.pauses.put(1, Duration.ofSeconds(1));
    sandbox.jvmOptions.addAll(app.jvmOptions());
  }

  @AfterEach
  void stop() throws IOException {
    app.close();
    assertEquals(AppContract.USERS_CLIPBOARD, app.clipboard.content());
  }

  @Test
  void answersByDefaultAndFollowsUpFromAnotherProcess() {
    var first = sandbox.start("--json", "--model", "sonar", "what is 東京?").finish().ok().json();
    assertEquals("The answer to “what is 東京?” is number 0.[1]", first.get("answer").text());
    assertEquals(
        List.of("desktop", "Sonar"),
        List.of(first.get("backend").text(), first.get("model").text()));
    app.show(List.of());
    sandbox
        .start("-c", "and more?")
        .finish()
        .ok()
        .prints("“and more?” is number 1.[1]", "https://example.org/1");
    assertEquals(1, app.threads.size());
  }

  @Test
  void mcpSearchAnswersInTurnAndWarnsOfSleep() {
    try (var client =
        new RawClient(sandbox.builder(sandbox.command("mcp"))).connect(RawClient.CLASSIC)) {
      var first = client.begin("search", "query", "one", "model", "GPT-5");
      var second = client.begin("search", "query", "two");
      var one = first.result().get("structuredContent");
      var two = second.result().get("structuredContent");
      assertTrue(one.get("answer").text().contains("“one"), one::toString);
      assertTrue(two.get("answer").text().contains("“two"), two::toString);
      assertEquals(
          List.of("desktop", "GPT-5.4", "Best"),
          List.of(one.get("backend").text(), one.get("model").text(), two.get("model").text()));
      assertEquals(1, one.get("citations").items().size());
      client.call("search", "query", "more", "thread_id", one.get("id").text());
      assertEquals(List.of(3, 2), List.of(app.turns.size(), app.threads.size()));
      Await.until("the warning is logged", () -> client.err().contains("pplx caffeinate setup"));
      assertEquals(List.of(), client.strays());
    }
  }

  @Test
  void processesQueueAndKilledOneFreesTheWindow() throws Exception {
    app.holdAtWord = 2;
    try (var first = sandbox.start("the first one")) {
      Await.until("the first is sent", () -> app.turns.size() == 1);
      var waiting = new CountDownLatch(1);
      var events =
          new Events() {
            @Override
            public void progress(String activity) {
              if (activity.startsWith("Waiting for another")) {
                waiting.countDown();
              }
            }
          };
      var second =
          new FutureTask<>(
              () -> app.backend().ask(Question.of("second"), events, new StopSignal()));
      Thread.startVirtualThread(second);
      waiting.await();
      assertEquals(1, app.turns.size());
      app.holdAtWord = Integer.MAX_VALUE;
      first.signal("KILL").finish();
      assertEquals("The answer to “second” is number 1.[1]", second.get().text());
    }
  }

  @Test
  void controlCInTheMiddleOfCopyingRestoresTheClipboard() throws Exception {
    app.copyDelay = Duration.ofMillis(300);
    long changes = app.clipboard.changes();
    try (var child = sandbox.start("a question")) {
      Await.until("the app has emptied the clipboard", () -> app.clipboard.changes() > changes);
      child.signal("INT").finish();
    }
    assertEquals(AppContract.USERS_CLIPBOARD, app.clipboard.content());
  }

  @Test
  void controlCEndsTheWaitForAClipboardOwnerThatNeverAnswers() throws Exception {
    app.clipboard.unanswered = "public.rtf";
    try (var child = sandbox.start("a question")) {
      Await.until("the flavour is read", () -> app.clipboard.flavoursRead.contains("public.rtf"));
      child.signal("INT").finish().expect(130);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void clipboardLostToAKillComesBackUnlessTheUserHasCopiedSince(boolean copiedSince) {
    try (var child = sandbox.start("a question")) {
      app.afterCopy = () -> assertDoesNotThrow(() -> child.signal("KILL").finish());
      Await.until("the answer is on the clipboard", () -> app.clipboard.content().size() == 1);
      child.finish();
    }
    synchronized (app) {
      app.afterCopy = () -> {};
    }
    assertTrue(app.clipboard.content().toString().contains("a question"));
    if (copiedSince) {
      app.clipboard.setText("newer");
    }
    var expected = copiedSince ? app.clipboard.content() : AppContract.USERS_CLIPBOARD;
    new DesktopBackend(app.os(), AppContract.QUICK).models();
    assertEquals(expected, app.clipboard.content());
    assertEquals(List.of(), app.namedPasteboard.content());
    app.clipboard.set(AppContract.USERS_CLIPBOARD);
  }

  @Test
  void fallbackTakesOverFromSignedOutApp() throws Exception {
    app.faults.add(Fault.SIGNED_OUT);
    try (var api = new StandInApi()) {
      sandbox.env.putAll(api.environment());
      var answer = sandbox.start("--json", "--fallback", "api", "a question").finish().ok().json();
      assertEquals("api", answer.get("backend").text());
      assertTrue(answer.get("notes").toString().contains("signed out"));
    }
  }

  @Test
  void scriptsRunOnTheirOwnAndOnlyDumpLoadsNativeCode() throws IOException {
    var log = sandbox.root.resolve("classes.log");
    sandbox.jvmOptions.add("-Xlog:class+load:file=" + log);
    Function<List<String>, Result> run =
        command -> new Child(sandbox.builder(command)).finish().ok();
    run.apply(sandbox.command("dump", "--json")).prints("\"description\": \"New Session\"");
    assertTrue(Files.readString(log).contains("com.sun.jna."));
    run.apply(sandbox.command("caffeinate", "setup"))
        .prints("caffeinate is running", "It stays on");
    assertFalse(Files.readString(log).contains("com.sun.jna."));
    run.apply(sandbox.command("pplx", "--dry-run", "a question")).prints("ai.perplexity.macv3");
    assertFalse(Files.readString(log).contains("com.sun.jna."));
  }
}
