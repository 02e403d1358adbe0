package lib.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import lib.core.Choice;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Host;
import lib.host.Shutdown;
import lib.render.Style;
import org.jline.reader.EndOfFileException;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** A real terminal. It stays raw between prompts, so that keys never echo into an answer. */
final class ScreenConsole implements Console {
  private final Host host;
  private final Terminal terminal;
  private final Attributes found;
  private final Editor editor;
  private final StopSignal.Registration atExit;
  private volatile @Nullable KeyWatch watch;
  private boolean leaving;
  private boolean closed;

  private ScreenConsole(Host host, Terminal terminal, TypedLines typed, Completions completions) {
    this.host = host;
    this.terminal = terminal;
    found = terminal.getAttributes();
    editor = new Editor(terminal, typed, completions);
    atExit = Shutdown.onExit(this::close);
    // JLine has replaced the program's handler with the system's, which would skip all clean-up.
    terminal.handle(Terminal.Signal.INT, _ -> interrupt());
    terminal.handle(Terminal.Signal.CONT, _ -> take());
    take();
  }

  /** The plain console, if JLine cannot drive this terminal. */
  static Console open(Host host, TypedLines typed, Completions completions) {
    try {
      Terminal terminal =
          TerminalBuilder.builder()
              .system(true)
              .type(type(host))
              .provider("ffm")
              .dumb(false)
              .systemOutput(TerminalBuilder.SystemOutput.SysOut)
              .encoding(UTF_8)
              .stdinEncoding(UTF_8)
              .stdoutEncoding(UTF_8)
              // Its probe waits for a reply, and swallows what the user has typed by then.
              .graphemeCluster(false)
              .build();
      // A serial line or a bare pty has no size, and JLine would show nothing that is typed.
      if (terminal.getColumns() == 0 || terminal.getRows() == 0) {
        terminal.setSize(Size.of(80, 24));
      }
      return new ScreenConsole(host, terminal, typed, completions);
    } catch (IOException | IllegalStateException e) {
      return new PlainConsole(host);
    }
  }

  /** One that JLine carries: for a name that the machine lacks, it prints a stack trace. */
  private static @Nullable String type(Host host) {
    if (Host.isWindows()) {
      return null;
    }
    return String.valueOf(host.env("TERM")).matches("(screen|tmux|linux).*") ? "screen" : "xterm";
  }

  @Override
  public @Nullable String read(String prompt) {
    host.out().flush();
    try {
      return editor.message(
          Style.ACCENT.apply(prompt, host.hasColour(lib.host.Terminal.Stream.OUT)));
    } catch (UserInterruptException | EndOfFileException | java.io.IOError e) {
      return null;
    } finally {
      take();
    }
  }

  @Override
  public Optional<Choice> pick(String title, List<Choice> choices, String current) {
    Picker picker = new Picker(host, title, choices, current);
    Optional<Choice> chosen = picker.run(editor.keys());
    leaving |= picker.isLeaving();
    return chosen;
  }

  @Override
  public <T> T interruptibly(BiFunction<Host, StopSignal, T> work) {
    KeyWatch now = new KeyWatch(host, terminal.reader());
    watch = now;
    try {
      return now.run(work);
    } finally {
      watch = null;
      leaving |= now.isLeaving();
      editor.runMacro(now.typedAhead());
    }
  }

  private void interrupt() {
    KeyWatch now = watch;
    if (now == null) {
      Thread.ofPlatform().start(() -> System.exit(Failure.Kind.INTERRUPTED.exitCode()));
    } else {
      now.leave();
    }
  }

  @Override
  public void lend(Runnable other) {
    giveBack();
    try {
      other.run();
    } finally {
      take();
    }
  }

  private synchronized void take() {
    if (!closed) {
      terminal.enterRawMode();
      write("\033[?2004h");
    }
  }

  private synchronized void giveBack() {
    write("\033[?2004l\033[?25h\033[?1l\033>");
    terminal.setAttributes(found);
  }

  private void write(String escapes) {
    host.out().print(escapes);
    host.out().flush();
  }

  @Override
  public boolean isLeaving() {
    return leaving;
  }

  @Override
  public List<List<String>> keys() {
    return List.of(
        List.of("Enter", "Send"),
        List.of("Alt+Enter", "Start a new line, as does Enter after a \\"),
        List.of("Tab", "Complete a command or an @file"),
        List.of("Up, Ctrl+R", "Bring back, or search, earlier messages"),
        List.of("Escape", "Stop the answer"),
        List.of("Ctrl+C, Ctrl+D", "Leave"));
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      atExit.close();
      try (terminal) {
        giveBack();
      } catch (IOException | java.io.IOError | IllegalStateException _) {
        // The terminal has hung up, so there is nothing left to restore.
      }
    }
  }
}
