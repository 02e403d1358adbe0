package tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;

/** A real process whose output is gathered as it comes. */
public final class Child implements AutoCloseable {
  public final Process process;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final List<Thread> readers;

  public Child(ProcessBuilder builder) {
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    readers = List.of(gather(process.getInputStream(), out), gather(process.getErrorStream(), err));
  }

  public String out() {
    return out.toString(UTF_8);
  }

  public String err() {
    return err.toString(UTF_8);
  }

  /** Writes to its stdin, and closes that. */
  public Child input(String text) throws IOException {
    try (var in = process.getOutputStream()) {
      in.write(text.getBytes(UTF_8));
    }
    return this;
  }

  /** Sends a signal by name, such as INT or KILL. */
  public Child signal(String name) throws Exception {
    assertEquals(
        0, new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor());
    return this;
  }

  public Result finish() {
    try (var _ = this) {
      assertTrue(
          process.waitFor(Duration.ofSeconds(150)),
          () -> "still running; it printed " + out() + err());
      for (var reader : readers) {
        reader.join(Duration.ofSeconds(10));
      }
      return new Result(process.exitValue(), out(), err());
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  private static Thread gather(InputStream from, OutputStream to) {
    return Thread.ofPlatform().daemon().start(new FutureTask<>(() -> from.transferTo(to)));
  }
}
