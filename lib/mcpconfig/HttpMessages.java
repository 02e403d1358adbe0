package lib.mcpconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.ArrayDeque;
import java.util.Deque;
import lib.host.Disk;
import lib.host.EventStream;
import lib.mcpconfig.ServerAccess.ByUrl;
import org.jspecify.annotations.Nullable;

/** A session's messages over Streamable HTTP, each in a POST of its own. */
final class HttpMessages implements Session.MessageChannel, AutoCloseable {
  private static final String SESSION = "MCP-Session-Id";
  private static final int LIMIT_MILLIS = 30_000;

  private final ByUrl server;
  private final String authorization;
  private final Deque<byte[]> replies = new ArrayDeque<>();
  private @Nullable String session;

  HttpMessages(ByUrl server) {
    this.server = server;
    authorization = server.authorization();
  }

  @Override
  public void send(String message) throws IOException {
    HttpURLConnection request = open("POST");
    request.setDoOutput(true);
    try (OutputStream body = request.getOutputStream()) {
      body.write(message.getBytes(UTF_8));
    }
    int status = request.getResponseCode();
    if (status / 100 != 2) {
      throw new IOException(status == 401 ? "it refused the token" : "it answered HTTP " + status);
    }
    session = session == null ? request.getHeaderField(SESSION) : session;
    try (InputStream in = request.getInputStream()) {
      byte[] body = Disk.read(in, 1 << 20, "The server's reply");
      if (String.valueOf(request.getContentType()).startsWith("text/event-stream")) {
        new EventStream(replies::add).feed(body, body.length);
      } else if (body.length > 0) {
        replies.add(body);
      }
    }
  }

  @Override
  public @Nullable String next() {
    return replies.isEmpty() ? null : Disk.text(replies.remove(), "The server's reply");
  }

  /** Ends the session, of which a server keeps only so many. */
  @Override
  public void close() throws IOException {
    if (session != null) {
      var _ = open("DELETE").getResponseCode();
    }
  }

  private HttpURLConnection open(String method) throws IOException {
    HttpURLConnection request = (HttpURLConnection) server.url().toURL().openConnection();
    request.setRequestMethod(method);
    // The token is for this address alone.
    request.setInstanceFollowRedirects(false);
    request.setConnectTimeout(LIMIT_MILLIS);
    request.setReadTimeout(LIMIT_MILLIS);
    request.setRequestProperty("Authorization", authorization);
    request.setRequestProperty("Content-Type", "application/json");
    request.setRequestProperty("Accept", "application/json, text/event-stream");
    request.setRequestProperty("MCP-Protocol-Version", Session.VERSION);
    if (session != null) {
      request.setRequestProperty(SESSION, session);
    }
    return request;
  }
}
