package tests.host;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import lib.cli.all.Programs;
import lib.host.HintCommands;
import org.junit.jupiter.api.Test;

/** Which words of a hint are respelled. In the expectations, PPLX stands where that happens. */
class HintCommandsTest {
  private static void assertRespelled(String expected) {
    var hint = expected.replace("PPLX", "pplx").replace("OWN", "perplexity");
    assertEquals(
        expected,
        HintCommands.respell(
            hint, "perplexity", (first, _) -> first.equals("pplx") ? "PPLX" : "OWN"));
  }

  @Test
  void commandsAreFoundHoweverAHintSetsThemOff() {
    List.of(
            "Run `PPLX login`.",
            "Run `PPLX login` and pass the check. If it comes back, run `PPLX config set a b`.",
            "Run \"PPLX login\" to use your subscription, or run \"PPLX login --api\".",
            "PPLX history lists the ids.",
            "PPLX api models lists the levels. For the fallback: Run `PPLX login`.",
            "Keep a key with PPLX login --api, or sign in with PPLX login.",
            "Ask one: PPLX \"what is MCP?\"",
            "Leave out --backend, or use PPLX --backend web.",
            "See OWN search --help")
        .forEach(HintCommandsTest::assertRespelled);
  }

  @Test
  void proseAndPathsStay() {
    List.of(
            "Mend or remove that file; pplx will not overwrite it.",
            "Try again, and pplx starts it.",
            "Another pplx login may be open.",
            "Put /home/me/pplx config/bin first in your PATH.",
            "Remove '/work/run pplx status/a'.",
            "Start jbang pplx@somewhere login.")
        .forEach(HintCommandsTest::assertRespelled);
  }

  @Test
  void everyCommandOfTheProgramIsKnown() {
    Programs.pplx()
        .menu()
        .items()
        .forEach(item -> assertRespelled("Run `PPLX " + item.name() + "`."));
  }

  @Test
  void wordsOfTheUserAreNeverTouched() {
    var pieces =
        List.of("pplx login", "`", "\"", ". ", ": ", " ", "run ", "See ", "pplx -- ", "$1", "\\");
    var random = new Random(15);
    for (int round = 0; round < 2000; round++) {
      var typed = new StringBuilder();
      random.ints(8, 0, pieces.size()).mapToObj(pieces::get).forEach(typed::append);
      assertRespelled("To ask it anyway: PPLX -- " + typed);
      assertRespelled("To ask it anyway: PPLX api -- " + typed);
      assertRespelled("Quote it whole: PPLX \"" + typed + "\"");
      assertRespelled("Here it is: PPLX search \"" + typed + "\"");
      assertRespelled("Or use PPLX --backend " + typed + ".");
    }
  }
}
