package tests.render;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lib.render.Markdown;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tests.api.Showcase;
import tests.support.Await;
import tests.support.Child;
import tests.support.Needs;
import tests.support.WithApi;

/** What a real terminal ends up holding, scrollback included. */
class TerminalTest extends WithApi {
  private String tmux(String... arguments) {
    var command =
        new ArrayList<>(
            List.of(
                Needs.program("tmux").toString(),
                "-u",
                "-f",
                "/dev/null",
                "-S",
                pplx.root.resolve("t").toString()));
    command.addAll(List.of(arguments));
    return new Child(pplx.builder(command)).finish().ok().out();
  }

  @ParameterizedTest
  @CsvSource({"34,8", "100,40"})
  void streamedAnswerEndsAsIfPrintedOnce(int columns, int rows) {
    var script =
        api.next(Showcase.script().held().with(played -> played.pace = Duration.ofMillis(10)));
    var session =
        new ArrayList<>(
            List.of(
                "new-session",
                "-d",
                "-x",
                "" + columns,
                "-y",
                "" + rows,
                "sh",
                "-c",
                "\"$@\"; echo ended $?; cat",
                "sh"));
    session.addAll(pplx.command("pplx", "q"));
    tmux(session.toArray(String[]::new));
    try {
      Await.until(
          "the spinner tells", () -> tmux("capture-pane", "-p").contains("Searching: the query"));
      script.release();
      Await.until("it ends", () -> tmux("capture-pane", "-p").contains("ended 0"));
      var screen = tmux("capture-pane", "-p", "-J", "-S", "-").replaceAll(" +\n", "\n");
      var once =
          Markdown.render(script.text, columns).stream()
              .map(line -> line.paint(false).stripTrailing() + "\n")
              .collect(Collectors.joining());
      assertEquals(once + "\nSources\n", screen.substring(0, screen.indexOf("[1] Title")));
      assertTrue(screen.contains("https://example.org/mcp/transports"), screen);
    } finally {
      tmux("kill-server");
    }
  }

  @Test
  void sourcesAreLinksUnlessColourIsOff() {
    pplx.terminal = _ -> true;
    pplx.run("q").ok().prints("\033]8;;https://example.org/a\033\\Title a");
    pplx.env.put("NO_COLOR", "1");
    assertFalse(
        Pattern.compile("\033(]8|\\[[\\d;]*m)").matcher(pplx.run("q").ok().toString()).find());
    pplx.env.put("TERM", "dumb");
    assertFalse(pplx.run("q").ok().toString().contains("\033"));
  }
}
