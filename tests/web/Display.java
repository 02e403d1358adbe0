package tests.web;

import java.io.IOException;
import tests.support.Needs;

/** A virtual screen for a visible browser. */
final class Display implements AutoCloseable {
  final String name;
  private final Process server;

  Display() throws IOException {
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
