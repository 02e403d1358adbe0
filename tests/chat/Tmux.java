package tests.chat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import tests.support.Await;
import tests.support.Child;
import tests.support.Needs;
import tests.support.Sandbox;

/** pplx as a real process in a real terminal, on a tmux server of the test's own. */
final class Tmux implements AutoCloseable {
  /** Tells how the program ended, and whether it left the terminal's settings as they were. */
  private static final String WRAPPER =
      """
      trap : INT
      found=$(stty -g)
      sh -c 'echo $$ > "$HOME/pid"; exec "$@"' sh "$@"
      code=$?
      [ "$found" = "$(stty -g)" ] && echo "ended $code, restored" || echo "ended $code, changed"
      exec cat -v
      """;

  private final Sandbox sandbox;
  private final String tmux = Needs.program("tmux").toString();

  Tmux(Sandbox sandbox, String script) {
    this(sandbox, ":", script);
  }

  /** {@code first} is a shell command that prepares the terminal. */
  Tmux(Sandbox sandbox, String first, String script, String... arguments) {
    this.sandbox = sandbox;
    var command = new ArrayList<>(List.of("new-session", "-d", "-x", "100", "-y", "40"));
    command.addAll(List.of("sh", "-c", first + "\n" + WRAPPER, "sh", "env"));
    command.add("TERM=" + sandbox.env.getOrDefault("TERM", "screen-256color"));
    command.addAll(sandbox.command(script, arguments));
    run(command.toArray(String[]::new));
  }

  String run(String... arguments) {
    var command = new ArrayList<>(List.of(tmux, "-u", "-f", "/dev/null", "-S", "tmux.socket"));
    command.addAll(List.of(arguments));
    var builder = sandbox.builder(command);
    builder.environment().put("TERM", "xterm");
    var result = new Child(builder).finish();
    assertEquals(0, result.exitCode(), result::toString);
    return result.out();
  }

  /** The scrollback and the screen, with wrapped lines joined. */
  String text() {
    return run("capture-pane", "-p", "-J", "-S", "-").replaceAll("(?m) +$", "").stripTrailing();
  }

  Tmux shows(String text) {
    return until(text, screen -> screen.contains(text));
  }

  /** For a message, which is wrapped wherever the window and the paths in it make it so. */
  Tmux says(String words) {
    return until(words, screen -> screen.replace('\n', ' ').contains(words));
  }

  Tmux endsWith(String text) {
    return until(text + " at the end", screen -> screen.endsWith(text));
  }

  /** Waits for an empty prompt. */
  Tmux ready() {
    return until("a prompt", screen -> screen.endsWith("\n>") || screen.endsWith("\nagent>"));
  }

  private Tmux until(String what, Predicate<String> holds) {
    try {
      Await.until("it shows " + what, () -> holds.test(text()));
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + "\n" + text(), e);
    }
    return this;
  }

  Tmux type(String text) {
    run("send-keys", "-l", "--", text);
    return this;
  }

  Tmux press(String key) {
    run("send-keys", key);
    return this;
  }

  /** Sends a message at the next prompt. */
  Tmux say(String text) {
    return ready().type(text).endsWith(text).press("Enter");
  }

  /** {@code marked} is whether the terminal brackets it for a program that asked. */
  Tmux paste(String text, boolean marked) {
    run("set-buffer", "--", text);
    run("paste-buffer", marked ? "-pd" : "-d");
    return this;
  }

  ProcessHandle process() throws IOException {
    var pid = Files.readString(Path.of(sandbox.env.get("HOME"), "pid")).strip();
    return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
  }

  /** Waits for the end, and checks that the terminal is as the program found it. */
  void ends(int exitCode) {
    shows("ended " + exitCode + ", restored").paste("pasted", true).endsWith("\npasted");
    assertEquals(
        "1 1 0 0",
        run("display", "-p", "#{cursor_flag} #{wrap_flag} #{keypad_cursor_flag} #{keypad_flag}")
            .strip());
    assertFalse(text().contains("Exception") || text().contains("WARNING"), this::text);
  }

  @Override
  public void close() {
    run("kill-server");
  }
}
