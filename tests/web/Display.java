package tests.web;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import lib.host.Host;
import tests.support.Needs;

/** A virtual screen for a visible browser. */
final class Display implements AutoCloseable {
  final String name;
  private final Process server;

  Display() throws IOException {
    assumeFalse(Host.isMac(), "a Mac has no virtual screen");
    var program = Needs.program("Xvfb").toString();
    server =
        new ProcessBuilder(program, "-displayfd", "1", "-nolisten", "tcp")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    name = ":" + server.inputReader().readLine();
  }

  @Override
  public void close() {
    server.destroy();
  }
}
