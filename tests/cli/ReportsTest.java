package tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.api.Script;
import tests.api.StandInApi;
import tests.support.WithApi;

/** {@code -o}. */
class ReportsTest extends WithApi {
  private String file(String name) throws IOException {
    return Files.readString(pplx.root.resolve(name));
  }

  private List<String> headings(String name) throws IOException {
    return file(name).lines().filter(line -> line.startsWith("# ")).toList();
  }

  @Test
  void reportHasTheThreadsEarlierTurnsAndTheAnswerIsStillPrinted() throws IOException {
    pplx.run("first").ok();
    pplx.run("-c", "second", "-o", "asked.md").ok().prints("MCP is").says("Saved to");
    assertEquals(List.of("# first", "# second"), headings("asked.md"));
    assertTrue(file("asked.md").contains("- [1] Title a · 2026-10-01 · "), file("asked.md"));
    pplx.run("history", "show", "-o", "shown.md").ok();
    assertEquals(file("asked.md"), file("shown.md"));
    pplx.run("history", "show", "-o", "shown.HTML").ok();
    assertTrue(file("shown.HTML").contains("<title>first</title>"));
  }

  @Test
  void fileThatCannotBeWrittenIsRefusedBeforeTheQuestionIsPaidFor() throws IOException {
    pplx.write("mine.md", "mine");
    Files.createDirectory(pplx.root.resolve("folder.md"));
    pplx.run("q", "-o", "mine.md").expect(2).says("a file is in the way");
    pplx.run("q", "-o", "folder.md").expect(2).says("a file is in the way");
    pplx.run("q", "-o", "no/such.md").expect(2).says("no such file or folder");
    pplx.run("q", "-o", "r.pdf").expect(2).says(".md or .html");
    pplx.run("chat", "-o", "r.md").expect(2).says("/save");
    assertEquals("mine", file("mine.md"));
    assertEquals(List.of(), api.requests());
  }

  @Test
  void questionThatFailsOrIsNotSentLeavesNoFile() {
    pplx.run("q", "-o", "r.md", "--dry-run").ok();
    api.next(new Script(""));
    pplx.run("q", "-o", "r.md").expect(1);
    assertFalse(Files.exists(pplx.root.resolve("r.md")));
  }

  @Test
  void withHistoryOffTheReportSaysThatTurnsAreMissing() throws IOException {
    pplx.run("config", "set", "history", "off").ok();
    pplx.run("first").ok();
    pplx.run("-c", "second", "-o", "r.md").ok();
    assertEquals(List.of("# second"), headings("r.md"));
    assertTrue(file("r.md").contains("earlier turns, which were not saved"));
  }

  @Test
  void reportHoldsNeitherTheKeyNorTheFilesThatAgentModeSent(@TempDir Path home) throws IOException {
    pplx.env.put("HOME", home.toString());
    pplx.write("a.txt", "local words");
    pplx.run("--agent", "see @a.txt with " + StandInApi.KEY, "-o", "asked.md").ok();
    pplx.run("history", "show", "-o", "shown.md").ok();
    for (var report : List.of(file("asked.md"), file("shown.md"))) {
      assertTrue(report.startsWith("# see @a.txt"), report);
      assertFalse(report.contains("local words") || report.contains(StandInApi.KEY), report);
    }
  }

  @Test
  void answerThatIsJsonStaysJson() throws IOException {
    pplx.write("s.json", "{\"type\":\"object\",\"properties\":{}}");
    api.next(new Script("{\"a\":[1]}", "https://example.org/a"));
    pplx.run("q", "--schema", "s.json", "-o", "r.md").ok();
    assertTrue(file("r.md").contains("```json\n{\"a\":[1]}\n```"), file("r.md"));
  }
}
