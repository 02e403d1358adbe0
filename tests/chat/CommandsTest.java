package tests.chat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import lib.host.Json;
import lib.host.Terminal;
import lib.store.Setting;
import lib.store.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.api.Script;
import tests.support.Result;
import tests.support.WithApi;

/** The chat's commands, in this JVM, on the console of a dumb terminal. */
class CommandsTest extends WithApi {
  private Result chat(String typed, String... arguments) {
    // Choosing the web backend warms a browser up, which these tests must not start.
    pplx.env.put("PPLX_BROWSER", pplx.root.resolve("no-browser").toString());
    pplx.env.put("TERM", "dumb");
    pplx.terminal = _ -> true;
    var keyboard =
        new ByteArrayInputStream(typed.replace(";", "\n").concat("\n").getBytes(UTF_8)) {
          @Override
          public synchronized int available() {
            return 0;
          }
        };
    var result = pplx.pipe(keyboard, arguments);
    pplx.terminal = Terminal.NONE;
    assertFalse(result.toString().contains("\033"), result::toString);
    return result;
  }

  private List<String> sent(String field) {
    return api.posts().stream().map(post -> post.json().get(field).text()).toList();
  }

  private String setting(Setting setting) {
    return new Settings(pplx.home()).get(setting);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit", "quit", " Exit ", "/quit", "/exit"})
  void leaves(String word) {
    chat(";  ;" + word + ";never asked").ok();
    assertEquals(List.of(), api.posts());
  }

  @Test
  void aSlipIsNeverPaidForAndNeverEndsTheChat() {
    chat("/modle;/mode wrong;/mode council;/model gpt;/model s;/backend x;/sources x;/save;/new"
            + " one;/agent why;/agent;/mode;9;/help")
        .ok()
        .says("no command /modle", "Unknown mode", "no council mode", "No model", "More than one")
        .says("Unknown backend", "Unknown source", "needs a file", "home folder", "not on the list")
        .prints("/agent", "/mode", "/model", "/new", "/help", "/logout", "/quit", "/backend")
        .prints("/sources", "/save");
    assertEquals(List.of(), api.posts());
    assertEquals(Map.of(), new Settings(pplx.home()).all());
  }

  @Test
  void pathsAndContinuedLinesAreQuestions() {
    chat("/etc/hosts is what?; /usr is what?;one\\;two").ok();
    assertEquals(List.of("/etc/hosts is what?", "/usr is what?", "one\ntwo"), sent("input"));
  }

  @Test
  void newStartsAnotherThreadAndContinueTakesOneUp() {
    chat("a;b;/new;c").ok();
    chat("d", "-c").ok().says("Following up");
    assertEquals(
        List.of(true, false, true, false),
        sent("previous_response_id").stream().map(String::isEmpty).toList());
  }

  @Test
  void aSavedModeIsForTheChatAlone() {
    chat("/mode;3;a").ok();
    chat("b").ok().says("mode research");
    chat("c", "--mode", "search").ok();
    chat("d", "--model", "fast").ok();
    pplx.run("e").ok();
    assertEquals(List.of("high", "high", "fast", "fast", "fast"), sent("effort"));
  }

  @Test
  void aResearchLevelIsSavedAsTheModeAndNeverAsTheModel() {
    chat("/model xhigh;a").ok().says("model xhigh · mode research");
    assertNull(setting(Setting.MODEL_API));
    assertEquals("research", setting(Setting.CHAT_MODE));
    pplx.run("b").ok();
    chat("/model sonar-deep;/mode search;c;/mode research;/model fast;d").ok();
    assertEquals(List.of("xhigh", "fast", "fast", "fast"), sent("effort"));
    assertEquals("search", setting(Setting.CHAT_MODE));
  }

  @Test
  void aSavedModelBelongsToItsBackend() {
    chat("/model ANTH").ok();
    assertEquals(
        Map.of(Setting.MODEL_API, "anthropic/claude-opus-5-5"), new Settings(pplx.home()).all());
    chat("a;/backend web")
        .ok()
        .says("api · model anthropic/claude-opus-5-5", "web · model default");
    assertEquals(List.of("anthropic/claude-opus-5-5"), sent("model"));
  }

  @Test
  void aSavedModeThatTheBackendLacksFallsToSearch() {
    pplx.run("config", "set", "chat-mode", "council").ok();
    chat("a").ok().says("mode search");
    assertEquals("council", setting(Setting.CHAT_MODE));
  }

  @Test
  void aTiedCommandKeepsItsBackend() {
    chat("/backend web", "api").ok().says("always uses the API");
    chat("/backend api", "ui", "--backend", "web").ok().says("cannot use the api backend");
  }

  @Test
  void sourcesListsThemAllOrChoosesWhatToSearch() {
    chat("a;/sources;/sources academic;b;/sources default;c")
        .ok()
        .prints("[3] Title c")
        .says("sources academic");
    assertEquals(
        List.of(false, true, false),
        api.posts().stream()
            .map(post -> Json.write(post.json().value()).contains("arxiv.org"))
            .toList());
  }

  @Test
  void saveWritesTheConversationAndReplacesNothingElse() throws IOException {
    var mine = pplx.write("mine.md", "mine");
    chat("/save early.md;a;/save mine.md;/save no/such.md;/save \"my chat.md\";b;/save my chat.md")
        .ok()
        .says("nothing to save", "a file is in the way", "no such file");
    assertEquals("mine", Files.readString(mine));
    var saved = Files.readString(pplx.root.resolve("my chat.md"));
    assertTrue(saved.startsWith("# a\n"), saved);
    assertTrue(saved.contains("protocol.[[1]](https://example.org/a) It has"), saved);
    assertTrue(saved.contains("\n---\n\n# b\n"), saved);
  }

  @Test
  void verifyChecksTheLastAnswerAndSaveThenIncludesIt() throws IOException {
    api.next(new Script("It has 410 staff.[1]", "https://example.org/a"));
    api.pages.add("https://example.org/a", null, null, "It has 14100 staff.");
    chat("/verify;a;/verify;/save r.html")
        .ok()
        .says("nothing to verify", "at most $0.001")
        .prints("Not in its sources: 410");
    assertTrue(Files.readString(pplx.root.resolve("r.html")).contains("It has 14100 staff."));
  }

  @Test
  void chatThatFollowsUpKnowsTheThreadsSourcesAndSavesIt() throws IOException {
    pplx.run("first").ok();
    chat("/sources;second;/save r.md", "-c").ok().prints("[3] Title c");
    var saved = Files.readString(pplx.root.resolve("r.md"));
    assertTrue(saved.startsWith("# first\n") && saved.contains("\n# second\n"), saved);
  }

  @Test
  void aMentionClosesItsThreadToLevelsThatFetch() {
    pplx.write("a.txt", "local words");
    chat("see @a.txt;/mode reason;more;/new;fresh").ok().says("Sending a.txt", "can fetch URLs");
    assertEquals(List.of("fast", "low"), sent("effort"));
    assertTrue(sent("input").getFirst().contains("local words"));
  }

  @Test
  void optionsShapeEveryTurnButFilesGoOnce() {
    pplx.write("a.txt", "local words");
    chat("a;b", "-f", "a.txt", "--max-tokens", "99").ok();
    assertTrue(api.posts().getFirst().json().get("input").isArray());
    assertEquals("b", api.sent().get("input").text());
    assertEquals(99, api.sent().get("max_output_tokens").number(0));
  }

  @Test
  void noChatStartsWithoutABackendOrForOneResult() {
    chat("a", "--json").expect(2).says("no question");
    chat("a", "--dry-run").expect(2).says("no question");
    pplx.env.remove("PERPLEXITY_API_KEY");
    chat("n").expect(2).says("Log in", "PERPLEXITY_API_KEY");
    assertEquals(List.of(), api.posts());
  }
}
