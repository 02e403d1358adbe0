package tests.chat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import lib.host.Json;
import lib.store.Runs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.api.Script;
import tests.api.StandInApi;
import tests.support.Await;
import tests.support.Sandbox;

class TerminalChatTest {
  private StandInApi api;
  private Sandbox pplx;

  @BeforeEach
  void start(@TempDir Path home) {
    api = new StandInApi();
    pplx = new Sandbox(home.resolve("project"));
    pplx.env.putAll(new Sandbox(home).env);
    pplx.env.putAll(api.environment());
    pplx.write("src/Main.java", "class Main {}\n");
    pplx.write("my notes.txt", "a note\n");
    pplx.write(".env", "TOKEN=LEAK\n");
  }

  @AfterEach
  void stop() throws IOException {
    api.close();
  }

  private String asked(int count) {
    Await.until(count + " questions are asked", () -> api.posts().size() == count);
    return api.sent().get("input").text();
  }

  @Test
  void streamsFollowsUpAndInterrupts() {
    try (var chat = new Tmux(pplx, "pplx")) {
      chat.shows("backend api · model default · mode search").shows("/help");
      var first = api.next(new Script("A **bold** start.[1]", "https://example.org/a").held());
      chat.say("it's \"odd\" \\n !! naïve 東京").shows("Searching");
      assertEquals("it's \"odd\" \\n !! naïve 東京", asked(1));
      chat.type("typed ").press("Left").press("F5").press("Right").paste("ahead", true);
      first.release();
      chat.shows("A bold start.[1]").shows("[1] Title a  https://example.org/a");
      var id = api.runIds().iterator().next();

      api.next(new Script("Early words" + " late".repeat(999))).pace = Duration.ofMillis(500);
      chat.endsWith("> typed ahead").press("Enter").shows("Early words").press("Escape");
      chat.shows("Interrupted").ready();
      assertEquals("typed ahead", asked(2));
      assertEquals(1, api.cancelled().size());

      api.fail("POST", 1, exchange -> exchange.error(400, "invalid_request", "no good"));
      api.fail("POST", 1, exchange -> exchange.error(400, "invalid_request", "no good"));
      chat.say("third").shows("error: ").say("fourth").shows("It has tools.");
      assertEquals(id, api.sent().get("previous_response_id").text());

      api.next(Script.standard().held());
      chat.say("fifth").shows("Searching").press("C-c").ends(130);
      assertEquals(2, api.cancelled().size());
    }
  }

  @Test
  void editsPastesCompletesAndRemembers() throws IOException {
    try (var chat = new Tmux(pplx, "pplx")) {
      chat.ready().type("one").press("M-Enter").type("two\\").endsWith("two\\").press("Enter");
      chat.paste("three\n\t/quit\n", true).type("four").endsWith("four").press("Enter");
      assertEquals("one\ntwo\nthree\n\t/quit\nfour", asked(1));
      chat.shows("Sources").ready().paste("not\nmarked", false).endsWith("marked").press("Enter");
      assertEquals("not\nmarked", asked(2));
      chat.ready().paste("sent\nwhole\n", false);
      assertEquals("sent\nwhole", asked(3));

      chat.ready()
          .type("/ag")
          .press("Tab")
          .endsWith("> /agent")
          .press("Enter")
          .says("are sent to it");
      api.next(new Script("")).calls.add("{\"command\": \"grep -rn class\"}");
      chat.ready().type("see @").press("Tab").shows("my notes.txt   src/");
      assertFalse(chat.text().contains(".env"));
      chat.type("m").press("Tab").shows("@\"my notes.txt\"").press("Enter");
      chat.shows("Sending my notes.txt").shows("Round 1/4: grep -rn class").shows("$0.00202");
      assertTrue(Json.write(api.sent().value()).contains("src/Main.java:1:class Main {}"));
      chat.ready().press("C-d").ends(0);
    }
    var lines = new Runs(pplx.home()).typedLines();
    assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(lines)));

    pplx.run("config", "set", "history", "off").ok();
    try (var chat = new Tmux(pplx, "pplx")) {
      chat.ready().press("Up").endsWith("> see @\"my notes.txt\"").press("C-u");
      chat.say("off the record").shows("Sources").ready().type("half").press("C-c").ends(0);
    }
    assertFalse(pplx.stored().contains("off the record"));
  }

  @Test
  void picksResizesAndSurvivesASignalWithoutColour() throws IOException {
    pplx.env.put("NO_COLOR", "1");
    pplx.env.put("TERM", "unheard-of");
    try (var chat = new Tmux(pplx, "pplx")) {
      chat.say("/mode").shows("❯ search ✓").press("Down").shows("❯ reason").press("Enter");
      chat.shows("mode reason").say("/model").shows("❯ fast").press("Escape").ready();
      assertFalse(chat.text().contains("❯"));
      chat.say("/model").shows("❯ fast").press("Up").shows("❯ perplexity/sonar").press("Enter");
      chat.shows("model perplexity/sonar · mode reason");

      chat.run("resize-window", "-x", "30", "-y", "12");
      api.next(new Script("# Wide\n" + "word ".repeat(12) + "`code`[1]", "https://example.org/a"));
      chat.say("q").shows("\nword word word word word word\nword").ready();
      assertFalse(chat.run("capture-pane", "-p", "-e", "-S", "-").contains("\033"));

      api.next(Script.standard().held());
      chat.say("slow").shows("Searching").process().destroy();
      chat.says("research get").ends(143);
      assertEquals(List.of(), api.cancelled());
    }
  }

  @Test
  void showsWhatIsTypedOnATerminalWithoutASize() {
    try (var chat = new Tmux(pplx, "stty rows 0 cols 0", "pplx")) {
      chat.say("/help").shows("/logout").say("exit").ends(0);
    }
  }

  @Test
  void worksOnADumbTerminal() {
    pplx.env.put("TERM", "dumb");
    try (var chat = new Tmux(pplx, "pplx")) {
      chat.say("what is MCP?").shows("[2] Title b https://example.org/b");
      api.next(Script.standard().held());
      chat.say("slow");
      Await.until("the run is saved", () -> pplx.stored().contains("slow"));
      chat.press("C-c").ends(130);
      assertEquals(1, api.cancelled().size());
    }
  }

  @Test
  void aOneShotQuestionLoadsNoLineEditor() throws IOException {
    var log = pplx.root.resolve("classes.log");
    pplx.jvmOptions.add("-Xlog:class+load:file=" + log);
    pplx.start("--agent", "q").finish().ok();
    assertTrue(Files.readString(log).contains("lib.agent.Agent"));
    assertFalse(Files.readString(log).contains("org.jline"));
  }
}
