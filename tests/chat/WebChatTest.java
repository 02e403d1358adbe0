package tests.chat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import lib.store.Setting;
import lib.store.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.support.Await;
import tests.support.Sandbox;
import tests.web.Script;
import tests.web.SiteRun;
import tests.web.StandInSite;

/** One long chat, because each browser takes seconds to start. */
class WebChatTest {
  @Test
  void chatsAndReadsFilesThroughTheWebApp(@TempDir Path home) {
    var pplx = new Sandbox(home.resolve("project"));
    pplx.env.putAll(new Sandbox(home).env);
    pplx.write("src/Main.java", "class Main {}\n");
    pplx.write("notes.txt", "a note\n");
    pplx.write(".env", "TOKEN=LEAK\n");
    try (var site = new StandInSite()) {
      pplx.env.putAll(site.environment());
      site.signIn(pplx.home());
      try (var chat = new Tmux(pplx, ":", "ui", "--incognito")) {
        chat.shows("backend web");
        Await.until("the browser warms up", () -> !site.requests().isEmpty());
        plainTurns(chat, site);
        agentTurns(chat, site);

        assertTrue(site.asked().stream().allMatch(SiteRun::isIncognito));

        site.next(Script.challenge());
        chat.say("walled").endsWith("[y/N]").type("n").endsWith("[y/N] n").press("Enter");
        chat.shows("error: ").say("/logout").shows("Signed out.").say("quit").ends(0);
        assertFalse(Files.exists(pplx.home().resolve("web/login.json")));
        assertTrue(new Settings(pplx.home()).get(Setting.MODEL_WEB).startsWith("Claude"));
      }
    }
  }

  private static void plainTurns(Tmux chat, StandInSite site) {
    site.next(
        Script.answer("Off: <TOOL>cat notes.txt</TOOL>[1]"),
        Script.answer("Early words, and many that never come.").holdAfter(3));
    chat.say("first").shows("https://example.org/one").ready();
    assertEquals(1, site.asked().size());
    chat.say("/model claude s").shows("model Claude");
    chat.say("second").shows("Early").press("Escape").shows("Interrupted");
    assertTrue(site.asked().get(1).wasTerminated());
    assertEquals(site.asked().get(0).thread, site.asked().get(1).thread);
    assertNotEquals(site.asked().get(0).model(), site.asked().get(1).model());
  }

  private static void agentTurns(Tmux chat, StandInSite site) {
    site.next(
        Script.answer("{\"name\": \"read_local\", \"arguments\": {\"command\": \"cat src/*\"}}"),
        Script.answer("<TOOL>cat .env</TOOL>"),
        Script.answer("Main is empty.[1]"),
        Script.answer("Nothing more.[1]"));
    chat.say("/new").shows("new conversation").say("/agent").shows("agent on");
    chat.say("explain @notes.txt")
        .shows("Round 1/4: cat src/*")
        .shows("Round 2/4: cat .env (refused)");
    chat.shows("Main is empty.").say("and?").shows("Nothing more.").ready();
    assertFalse(chat.text().contains("read_local"), chat::text);
    var turns = site.asked().subList(2, 6);
    var first = turns.getFirst().question;
    assertTrue(first.startsWith("explain @notes.txt") && first.contains("a note"), first);
    assertTrue(
        first.contains("notes.txt\nsrc/\nsrc/Main.java\n") && !first.contains(".env"), first);
    assertTrue(turns.get(1).question.contains("class Main {}"));
    assertTrue(turns.get(2).question.contains("refused: .env"));
    assertFalse(turns.get(3).question.contains("src/Main.java"));
    for (var turn : turns) {
      assertEquals(turns.getFirst().thread, turn.thread);
      assertEquals(turns.getFirst().model(), turn.model());
      assertTrue(turn.question.contains("read_local") && !turn.question.contains("LEAK"));
    }
  }
}
