package tests.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import lib.agent.CommandRequests;
import lib.host.Json;
import org.junit.jupiter.api.Test;

class CommandRequestsTest {
  private static final String LS =
      "{\"name\": \"read_local\", \"arguments\": {\"command\": \"ls\"}}";
  private static final String PROSE = "A long explanation. ".repeat(40);

  @Test
  void requestsAreFoundHoweverTheyAreDressed() {
    for (var reply :
        List.of(
            LS,
            "```json\n" + LS + "\n```",
            "`" + LS + "`",
            "I will look first.\n\n" + LS + "[1][2]",
            LS.replace("_", "\\_"),
            "{\n  \"arguments\": {\"command\": \"ls\"},\n  \"name\": \"read_local\"\n}",
            "{\"name\": \"read_local\", \"arguments\": \"{\\\"command\\\": \\\"ls\\\"}\"}",
            "<TOOL>ls</TOOL>",
            "Let me see. <tool> ls </tool> Then I will answer.",
            PROSE + "\n<TOOL>ls</TOOL>")) {
      assertEquals(List.of("ls"), CommandRequests.in(reply), reply);
    }
    assertEquals(
        List.of("grep '}' a", "pwd"),
        CommandRequests.in(LS.replace("ls", "grep '}' a") + "\n<TOOL>pwd</TOOL>"));
  }

  @Test
  void aBrokenRequestIsNotAnAnswer() {
    assertEquals(List.of(""), CommandRequests.in(LS.substring(0, LS.length() - 1)));
  }

  @Test
  void anAnswerMayTalkAboutRequests() {
    for (var reply :
        List.of(
            "It looks for `<TOOL>ls</TOOL>` in a reply.",
            "It sends:\n```\n" + LS + "\n```\n" + PROSE,
            "{\"name\": \"my-package\", \"version\": \"1.0.0\"}",
            "<TOOL> opens it.")) {
      assertEquals(List.of(), CommandRequests.in(reply), reply);
    }
  }

  @Test
  void anyCommandSurvivesTheTrip() {
    var random = new Random(6);
    for (int i = 0; i < 2000; i++) {
      var command = new StringBuilder();
      random
          .ints(random.nextInt(20), 0, 10)
          .forEach(at -> command.append("a {}\"\\`[]é".charAt(at)));
      var request =
          Json.object(
              "name", "read_local", "arguments", Json.object("command", command.toString()));
      assertEquals(
          List.of(command.toString()), CommandRequests.in("Sure.\n" + Json.pretty(request)));
    }
  }
}
