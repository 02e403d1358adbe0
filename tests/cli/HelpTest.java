package tests.cli;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.regex.Pattern;
import lib.cli.CommandTree;
import lib.host.Host;
import org.junit.jupiter.api.Test;
import tests.support.WithApi;

/** Help that fits a screen and teaches by example, and the words that have become commands. */
class HelpTest extends WithApi {
  @Test
  void overviewFitsAScreenAndHelpAllHasTheRest() {
    pplx.write("state/plugins/brief.java", "");
    var overview =
        pplx.run("--help")
            .ok()
            .prints("which is paid", "--api store an API key", "Your plugins: brief")
            .out();
    assertTrue(
        overview.lines().count() <= 50 && overview.lines().allMatch(line -> line.length() <= 100),
        overview);
    assertTrue(overview.indexOf("Examples:") < overview.indexOf("--continue"));
    assertFalse(overview.contains("setup-caffeinate") || overview.contains("--user-agent"));
    assertEquals(Host.isMac(), overview.contains("dump"));
    assertEquals(overview, pplx.run("help").ok().out());
    var all = pplx.run("help", "all").ok().prints("--user-agent", "brief", "Exit codes");
    pplx.program.menu().items().forEach(item -> all.prints("\n  " + item.name() + " "));
    pplx.run("jobs", "list").ok();
  }

  @Test
  void everyCommandHasAnExampleThatItsOptionsAccept() {
    check(pplx.program.menu());
  }

  private void check(CommandTree tree) {
    assertFalse(tree.examples().isEmpty(), tree.action() + " has no example");
    for (var example : tree.examples()) {
      var call = example.substring(example.lastIndexOf("pplx ") + 5).split(" [|<>#]|\\)\\s+#")[0];
      var words =
          Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)")
              .matcher(call)
              .results()
              .map(word -> word.group().replaceAll("^[\"']|[\"']$", ""))
              .toArray(String[]::new);
      var program = pplx.program.menu().buildTree();
      assertDoesNotThrow(() -> program.parseArgs(words), example);
    }
    tree.items().forEach(this::check);
  }

  @Test
  void researchTakesOneQuotedTopic() {
    pplx.run("research", "--recency", "1m", "RISC-V toolchains").ok().prints("MCP is");
    assertEquals(
        "high RISC-V toolchains",
        api.sent().get("effort").text() + " " + api.sent().get("input").text());
    for (var slip :
        List.of("research", "research status", "research two words", "chat about cats")) {
      pplx.run(slip.split(" ")).expect(2).says("quote it whole");
    }
    pplx.run("research", "sumbit", "a topic").expect(2).says("research submit");
    pplx.run("research", "--model", "fast", "a topic").expect(2).says("not both");
    assertEquals(1, api.posts().size());
  }

  @Test
  void chatOpensTheChat() {
    pplx.pipe("first\n", "chat").ok().says("/help lists the commands").prints("MCP is");
    assertEquals("first", api.sent().get("input").text());
  }
}
