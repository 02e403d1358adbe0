package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import tests.support.Await;
import tests.support.Child;

/** A server process that has said on stderr where it listens. */
public final class ListeningServer implements AutoCloseable {
  private static final Pattern URL = Pattern.compile("http://[^\\s\"]+/mcp");

  public final Child child;
  public final URI url;

  /** Empty for a server that has none. */
  public final String token;

  public ListeningServer(ProcessBuilder command) {
    child = new Child(command);
    Await.until("it listens", () -> URL.matcher(child.err()).find() || !child.process.isAlive());
    var found = URL.matcher(child.err());
    assertTrue(found.find(), child::err);
    url = URI.create(found.group());
    var file = Path.of(command.environment().get("PPLX_HOME"), "mcp-token");
    try {
      token =
          command
              .environment()
              .getOrDefault("PPLX_MCP_TOKEN", Files.exists(file) ? Files.readString(file) : "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new client that has opened the conversation in this protocol version. */
  public RawHttpClient connect(String version) {
    return new RawHttpClient(url, token, version).open();
  }

  @Override
  public void close() {
    child.process.destroyForcibly().onExit().join();
  }
}
