package tests.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lib.host.Json;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.api.Script;
import tests.api.StandInApi;
import tests.support.Sandbox;

class AgentTest {
  private StandInApi api;
  private Sandbox pplx;

  @BeforeEach
  void start(@TempDir Path home) {
    api = new StandInApi();
    pplx = new Sandbox(home.resolve("project"));
    pplx.env.putAll(new Sandbox(home).env);
    pplx.env.putAll(api.environment());
    pplx.write("src/Main.java", "class Main {}\n");
    pplx.write(".env", "TOKEN=LEAK\n");
  }

  @AfterEach
  void stop() throws IOException {
    api.close();
  }

  private void calls(String... commands) {
    var script = api.next(new Script("Let me look."));
    Stream.of(commands).forEach(one -> script.calls.add(Json.write(Json.object("command", one))));
  }

  private List<String> outputs() {
    return api.sent().get("input").items().stream()
        .map(item -> item.get("output").textOrNull())
        .filter(Objects::nonNull)
        .toList();
  }

  @Test
  void readsThenAnswersWithTheCostOfEveryRound() {
    calls("ls src", "cat .env");
    calls("cat .env src/Main.java");
    var result = pplx.run("--agent", "--json", "what is Main?").ok();
    result.says(
        "sent to it",
        "Round 1/4: ls src",
        "cat .env (refused)",
        "Round 2/4: cat .env src/Main.java\n");
    assertEquals(Script.standard().text, result.json().get("answer").text());
    assertEquals(0.00303, result.json().get("cost_usd").decimalOrNull());
    assertEquals(List.of(), result.json().get("notes").texts());
    assertEquals("Main.java", outputs().get(0));
    assertTrue(outputs().get(1).startsWith("refused: .env is not available"));
    assertTrue(outputs().get(2).endsWith("==> src/Main.java <==\nclass Main {}"));
    for (var post : api.posts()) {
      var tools = post.json().get("tools").items();
      assertEquals("fast", post.json().get("effort").text());
      assertEquals(
          List.of("web_search", "function"),
          tools.stream().map(tool -> tool.get("type").text()).toList());
      assertEquals("read_local", tools.getLast().get("name").text());
      assertEquals(List.of("command"), tools.getLast().get("parameters").get("required").texts());
    }
  }

  @Test
  void aPipeGetsOnlyTheFinalAnswer() {
    calls("pwd");
    assertEquals(Script.standard().text + "\n", pplx.run("--agent", "-q", "where?").ok().out());
  }

  @Test
  void theFourthResultIsAnsweredAndAFifthRequestFails() {
    IntStream.range(0, 4).forEach(_ -> calls("pwd"));
    pplx.run("--agent", "where?").ok().prints("MCP is a protocol");
    assertTrue(outputs().getLast().contains("last round"));
    IntStream.range(0, 5).forEach(_ -> calls("pwd"));
    var result = pplx.run("--agent", "where?").expect(1).says("after 4 rounds");
    assertEquals("", result.out());
    assertEquals(10, api.posts().size());
  }

  @Test
  void aRoundIsBoundedAndEveryCallGetsAResult() {
    pplx.write("long.txt", "0123456789\n".repeat(5000));
    calls(Collections.nCopies(11, "cat long.txt").toArray(String[]::new));
    api.next(new Script("")).calls.add("{\"command\": 5");
    pplx.run("--agent", "read").ok();
    assertTrue(String.join("", outputs()).length() < 31_000);
    assertTrue(outputs().get(7).startsWith("0123"));
    assertTrue(outputs().get(10).contains("only its first 8"));
    assertTrue(outputs().get(11).contains("not valid JSON"));
  }

  @Test
  void noTurnOfTheThreadCanFetch() {
    pplx.run("--agent", "--mode", "research", "q").expect(2).says("can fetch URLs");
    pplx.run("--agent", "--model", "low", "q").expect(2).says("can fetch URLs");
    assertEquals(0, api.posts().size());
    pplx.run("--agent", "q").ok().says("without reading any file");
    pplx.run("-c", "more").ok();
    pplx.run("-c", "--mode", "reason", "more").expect(2).says("can fetch URLs");
  }

  @Test
  void everyRoundOfAFollowUpStaysInItsThread() {
    var id = pplx.run("--json", "q").ok().json().get("id").text();
    calls("pwd");
    pplx.run("--agent", "-c", "--model", "openai/gpt-6.1-terra", "more").ok();
    assertEquals(id, api.sent().get("previous_response_id").text());
    assertEquals("openai/gpt-6.1-terra", api.sent().get("model").text());
  }

  @Test
  void withAgentModeOffNothingRunsAndNothingIsRead() {
    var text = "<TOOL>cat src/Main.java</TOOL>";
    api.next(new Script(text)).calls.add("{\"command\": \"cat src/Main.java\"}");
    pplx.run("what is @src/Main.java?").ok().prints(text);
    assertEquals(1, api.posts().size());
    assertEquals("what is @src/Main.java?", api.sent().get("input").text());
  }

  @Test
  void mentionsGoWithTheQuestionAndADryRunShowsThem() {
    pplx.write("my notes.md", "\uFEFF```\r\nfenced\r\n```\r\n");
    pplx.write("shot.gif", "GIF89a\0");
    var question =
        "compare (@src/Main.java), @\"my notes.md\", @shot.gif and @src/Mian.java, @Override";
    pplx.run("--agent", "--dry-run", question).ok().prints("read_local", "class Main {}");
    assertEquals(0, api.posts().size());
    pplx.run("--agent", question)
        .ok()
        .says("Sending src/Main.java", "@src/Mian.java is not a file");
    var parts = api.sent().get("input").items().getFirst().get("content").items();
    assertEquals(
        question
            + "\n\nThe file src/Main.java:\n```\nclass Main {}\n```"
            + "\n\nThe file my notes.md:\n````\n```\nfenced\n```\n````",
        parts.getFirst().get("text").text());
    assertEquals("input_image", parts.getLast().get("type").text());
  }

  @Test
  void theHomeFolderIsRefusedBeforeAnythingIsSent() {
    pplx.env.put("HOME", pplx.root.toString());
    pplx.run("--agent", "q").expect(2).says("home folder");
    assertEquals(0, api.posts().size());
  }

  @Test
  void laterRoundsStayWithTheFallback() {
    calls("pwd");
    var result =
        pplx.run(
            "--agent",
            "--backend",
            "ui",
            "--fallback",
            "api",
            "--fallback-model",
            "perplexity/sonar",
            "q");
    result.ok().says("Fell back to api");
    assertEquals(List.of("."), outputs());
    assertEquals("perplexity/sonar", api.sent().get("model").text());
  }

  @Test
  void largeMentionGoesWithoutTheKeyToo() {
    pplx.write("run.txt", StandInApi.KEY + " x".repeat(20_000));
    pplx.run("--agent", "see @run.txt").ok();
    var file = api.sent().get("input").items().getFirst().get("content").items().getLast();
    var sent = new String(Base64.getDecoder().decode(file.get("file_data").text()), UTF_8);
    assertEquals("***REDACTED***" + " x".repeat(20_000), sent);
  }

  @Test
  void threeStarsIgnoreAtAnyDepthAsInGit() {
    pplx.write(".gitignore", "***/hidden.txt");
    pplx.write("a/b/hidden.txt", "LEAK");
    calls("cat a/b/hidden.txt");
    pplx.run("--agent", "q").ok().says("(refused)");
  }
}
