package tests.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import lib.cli.Cli;
import lib.host.Terminal;
import lib.host.Threads;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.support.Await;
import tests.support.Child;
import tests.support.Result;
import tests.support.WithApi;

/** Standard input beside a question's words, through a real shell. */
class PipedInputTest extends WithApi {
  /** Runs a line of bash in which {@code "$@"} is pplx. */
  private Result shell(String line) {
    var command = new ArrayList<>(List.of("bash", "-c", line, "bash"));
    command.addAll(pplx.command("pplx"));
    return new Child(pplx.builder(command)).finish();
  }

  private List<String> asked() {
    return api.posts().stream().map(post -> post.json().get("input").text()).toList();
  }

  @Test
  void pipeOrFileFollowsTheQuestionAndTheUserIsTold() {
    pplx.write("build.log", "\uFEFF\r\n  indented\r\nsecond\r\n");
    shell("printf -- '-old\\n+new\\n' | \"$@\" -q review this").ok().says("2 lines", "</dev/null");
    shell("\"$@\" summarise < build.log").ok().says("</dev/null");
    assertEquals(List.of("review this\n\n-old\n+new", "summarise\n\n  indented\nsecond"), asked());
  }

  @Test
  void noInputSendsNoneAndSaysNothing() {
    for (var line :
        List.of(
            "\"$@\" -q q </dev/null",
            "\"$@\" -q q <&-",
            ": | \"$@\" -q q",
            "\"$@\" -q q 0>/dev/null")) {
      assertEquals("", shell(line).ok().err(), line);
    }
    assertEquals(List.of("q", "q", "q", "q"), asked());
  }

  @Test
  void fileThatTheShellHasBegunToReadIsLeftAlone() {
    pplx.write("list", "one\ntwo\nthree\n");
    shell("while read -r q; do \"$@\" \"$q\"; done < list").ok();
    assertEquals(List.of("one", "two", "three"), asked());
  }

  @Test
  void unattendedSilentPipeMeansNoInput() {
    pplx.startWithInput("q").finish().ok().says("silent for 3 s");
    assertEquals(List.of("q"), asked());
  }

  @Test
  void withSomeoneWatchingASilentPipeIsWaitedFor() throws Exception {
    pplx.terminal = stream -> stream == Terminal.Stream.ERR;
    var pipe = Pipe.open();
    var err = new ByteArrayOutputStream();
    var host =
        pplx.host(Channels.newInputStream(pipe.source()), OutputStream.nullOutputStream(), err);
    var exit = Threads.start(() -> Cli.run(pplx.program, host, List.of("review")));
    Await.until(
        "it says that it waits", () -> err.toString(UTF_8).contains("Waiting for standard input"));
    try (var out = Channels.newOutputStream(pipe.sink())) {
      out.write("late".getBytes(UTF_8));
    }
    assertEquals(0, exit.get());
    assertEquals(List.of("review\n\nlate"), asked());
  }

  @Test
  void pipeThatBeginsAndThenStallsIsWaitedForWithAWord() throws IOException {
    try (var child = pplx.startWithInput("why")) {
      child.process.getOutputStream().write("first\n".getBytes(UTF_8));
      child.process.getOutputStream().flush();
      Await.until("it says that it waits", () -> child.err().contains("Waiting for"));
      child.input("second\n").finish().ok();
    }
    assertEquals(List.of("why\n\nfirst\nsecond"), asked());
  }

  @Test
  void inputThatIsPlacedByADashKeepsItsIndent() {
    pplx.pipe("    one\n    two\n", "review", "-", "briefly").ok();
    assertEquals(List.of("review\n\n    one\n    two\n\nbriefly"), asked());
  }

  @Test
  void inputThatCannotBeSentIsRefusedRatherThanDropped() {
    pplx.pipe(new ByteArrayInputStream(new byte[] {(byte) 0xff, 0}), "q")
        .expect(2)
        .says("not UTF-8", "</dev/null");
    shell("\"$@\" q < .").expect(2).says("Cannot read", "</dev/null");
    shell("yes | \"$@\" q").expect(2).says("8 MiB");
    assertEquals(List.of(), asked());
  }

  @Test
  void inputThatAnOptionTakesIsNotSentTwiceAndJsonCommandsTakeNone() {
    pplx.write("schema.json", "{\"type\": \"object\"}");
    api.next(new Script("{}"));
    shell("\"$@\" --schema /dev/stdin q < schema.json").ok();
    assertEquals("q", api.sent().get("input").items().getLast().get("content").text());
    pplx.pipe("ignored", "ask", "q").ok();
    assertEquals("q", asked().getLast());
  }
}
