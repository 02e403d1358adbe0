package lib.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import lib.core.Failure;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.ClassArchive;
import lib.host.Host;
import lib.host.Invocation;
import lib.host.Json;
import lib.host.Shutdown;
import lib.host.Threads;
import lib.render.Messages;
import lib.store.Ledger;

/**
 * Runs one command line, and is the one place where a failure becomes a message and an exit code.
 */
public final class Cli {
  static {
    // Picocli would load these by reflection for every command, and none of ours takes one.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
  }

  private Cli() {}

  public static void main(Program program, String[] arguments) {
    // Jackson and the time zone load on another core while picocli starts.
    Threads.inBackground(() -> Json.parse(Json.bytes(Map.of(Ledger.today(), 0.5))));
    Shutdown.watchKeyboard();
    ClassArchive.maintain();
    Invocation.begin(program.menu().name(), word -> program.menu().find(word).isPresent());
    Context context = new Context(Host.system(), program);
    // Never closed, so that a browser is also shut when a signal ends the process.
    var _ = Shutdown.onExit(context::closeBackends);
    int exitCode = run(context, List.of(arguments));
    if (!Shutdown.hasBegun()) {
      System.exit(exitCode);
    }
  }

  /** Returns the exit code. */
  public static int run(Program program, Host host, List<String> arguments) {
    return run(new Context(host, program), arguments);
  }

  private static int run(Context context, List<String> arguments) {
    Host host = context.host();
    try (context) {
      try {
        int exitCode = new Dispatch(context, arguments).run();
        if (host.out().checkError() && !host.terminal().isPipedOut()) {
          throw Failure.setup(
              "The output could not be written.",
              "Free some space. An answer can be had again with: pplx history show ID");
        }
        return exitCode;
      } catch (RuntimeException | Error thrown) {
        Failure failure = CommandLineAdvice.added(Failure.of(thrown));
        report(host, failure, arguments);
        return failure.kind().exitCode();
      }
    }
  }

  /**
   * A stack trace for what nobody expected, and one line for trouble such as a refused connection.
   */
  private static String explain(Throwable cause) {
    if (cause instanceof Failure failure && failure.getCause() != null) {
      return explain(failure.getCause());
    }
    if (cause instanceof RuntimeException || cause instanceof Error) {
      StringWriter trace = new StringWriter();
      cause.printStackTrace(new PrintWriter(trace));
      return trace.toString();
    }
    return "cause: " + (cause.getMessage() == null ? cause : cause.getMessage()) + "\n";
  }

  private static void report(Host host, Failure failure, List<String> arguments) {
    List<String> flags = arguments.stream().takeWhile(word -> !word.equals("--")).toList();
    Throwable cause = failure.getCause();
    if (cause != null && (flags.contains("-v") || flags.contains("--verbose"))) {
      host.err().print(Text.printable(ApiKey.hide(explain(cause), host)));
    }
    if (flags.contains("--json-errors") || flags.contains("--json-errors=true")) {
      Object error =
          Json.object(
              "code",
              failure.kind().exitCode(),
              "message",
              failure.getMessage(),
              "hint",
              Invocation.inHint(host, failure.hint()));
      host.out().flush();
      host.err().print(ApiKey.hide(Json.write(Json.object("error", error)), host) + "\n");
    } else {
      Messages.error(host, failure);
    }
  }
}
