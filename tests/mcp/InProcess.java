package tests.mcp;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import lib.cli.Cli;
import tests.support.Sandbox;

/** A command line run in this JVM behind real pipes, which saves a test a JVM's start. */
final class InProcess extends Process {
  private final Pipe in = Pipe.open();
  private final Pipe out = Pipe.open();
  private final Pipe err = Pipe.open();
  private final CompletableFuture<Integer> exit;

  InProcess(Sandbox sandbox, List<String> arguments) throws IOException {
    var host =
        sandbox.host(
            Channels.newInputStream(in.source()),
            Channels.newOutputStream(out.sink()),
            Channels.newOutputStream(err.sink()));
    exit =
        CompletableFuture.supplyAsync(
            () -> {
              try (var _ = host.out();
                  var _ = host.err()) {
                return Cli.run(sandbox.program, host, arguments);
              }
            },
            work -> Thread.ofPlatform().daemon().start(work));
  }

  @Override
  public OutputStream getOutputStream() {
    return Channels.newOutputStream(in.sink());
  }

  @Override
  public InputStream getInputStream() {
    return Channels.newInputStream(out.source());
  }

  @Override
  public InputStream getErrorStream() {
    return Channels.newInputStream(err.source());
  }

  @Override
  public int waitFor() {
    return exit.join();
  }

  @Override
  public int exitValue() {
    if (!exit.isDone()) {
      throw new IllegalThreadStateException();
    }
    return exit.join();
  }

  @Override
  public void destroy() {
    try {
      in.sink().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
