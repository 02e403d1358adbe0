package lib.mcpconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import lib.core.Text;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** The least of an MCP client: one request at a time. */
public final class Session {
  static final String VERSION = "2025-11-25";

  /** The way to a server and back. */
  interface MessageChannel {
    void send(String message) throws IOException;

    /** The server's next message, or null if it has no more. */
    @Nullable String next() throws IOException;
  }

  private record OverPipes(OutputStream requests, BufferedReader replies)
      implements MessageChannel {
    @Override
    public void send(String message) throws IOException {
      requests.write((message + "\n").getBytes(UTF_8));
      requests.flush();
    }

    @Override
    public @Nullable String next() throws IOException {
      return replies.readLine();
    }
  }

  private final MessageChannel messages;
  private int lastId;

  /** Over a server's standard streams. */
  public Session(OutputStream requests, InputStream replies) {
    this(new OverPipes(requests, new BufferedReader(new InputStreamReader(replies, UTF_8))));
  }

  Session(MessageChannel messages) {
    this.messages = messages;
  }

  /** Shakes hands as every client does, and returns the names of the server's tools. */
  public List<String> open() throws IOException {
    call(
        "initialize",
        Json.object(
            "protocolVersion", VERSION,
            "capabilities", Map.of(),
            "clientInfo", Json.object("name", "pplx", "version", Host.VERSION)));
    send(Json.object("jsonrpc", "2.0", "method", "notifications/initialized"));
    return call("tools/list", Map.of()).get("tools").items().stream()
        .map(tool -> tool.get("name").text())
        .toList();
  }

  /** Returns the result. Blocks until the server replies or closes its output. */
  public Json call(String method, Map<String, Object> parameters) throws IOException {
    send(Json.object("jsonrpc", "2.0", "id", ++lastId, "method", method, "params", parameters));
    for (String line = messages.next(); line != null; line = messages.next()) {
      Json reply = Json.parseOrAbsent(line.getBytes(UTF_8));
      if (!reply.get("jsonrpc").isPresent()) {
        throw new IOException("it printed something that is not MCP: " + Text.brief(line, 120));
      }
      if (reply.get("id").number(-1) == lastId && !reply.get("method").isPresent()) {
        if (!reply.get("result").isObject()) {
          throw new IOException(
              "it refused " + method + ": " + reply.get("error").get("message").text());
        }
        return reply.get("result");
      }
    }
    throw new IOException("it gave no reply to " + method);
  }

  private void send(Object message) throws IOException {
    messages.send(Json.write(message));
  }
}
