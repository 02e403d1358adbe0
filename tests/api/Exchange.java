package tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.host.Json;

/** One HTTP/1.1 request on a raw socket, so that a reply can be as wrong as a network makes it. */
public final class Exchange {
  public final String method;
  public final String target;
  public final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  public final byte[] body;
  public final Instant at = Instant.now();
  private final Socket socket;
  private Json json;

  private Exchange(Socket socket, InputStream in, String first) throws IOException {
    this.socket = socket;
    method = first.split(" ")[0];
    target = first.split(" ")[1];
    for (var line = line(in); !line.isEmpty(); line = line(in)) {
      headers.put(
          line.substring(0, line.indexOf(':')),
          line.substring(line.indexOf(':') + 1).replaceFirst("^ ", ""));
    }
    body = in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
  }

  /** The next request, or null when the client has left. */
  static Exchange read(Socket socket, InputStream in) throws IOException {
    var first = line(in);
    return first.isEmpty() ? null : new Exchange(socket, in, first);
  }

  private static String line(InputStream in) throws IOException {
    var line = new StringBuilder();
    for (int c = in.read(); c >= 0 && c != '\n'; c = in.read()) {
      line.append((char) c);
    }
    return line.toString().replace("\r", "");
  }

  public synchronized Json json() {
    if (json == null) {
      json = Json.parseOrAbsent(body);
    }
    return json;
  }

  public void reply(int status, String type, byte[] content, String... more) throws IOException {
    var whole = new ByteArrayOutputStream();
    var extra = Stream.of(more).map(header -> header + "\r\n").collect(Collectors.joining());
    whole.writeBytes(
        ("HTTP/1.1 "
                + status
                + " X\r\nContent-Type: "
                + type
                + "\r\nContent-Length: "
                + content.length
                + "\r\n"
                + extra
                + "\r\n")
            .getBytes(UTF_8));
    whole.writeBytes(content);
    raw(whole.toByteArray());
  }

  public void reply(Object json) throws IOException {
    reply(200, "application/json", Json.bytes(json));
  }

  public void error(int status, String type, String message, String... more) throws IOException {
    reply(
        status,
        "application/json",
        Json.bytes(
            Json.object("error", Json.object("message", message, "type", type, "code", status))),
        more);
  }

  public void beginStream() throws IOException {
    raw(
        "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
            .getBytes(UTF_8));
  }

  /** Sends the bytes as chunks of at most this size. */
  public void send(byte[] bytes, int size) throws IOException {
    for (int from = 0; from < bytes.length; ) {
      int length = Math.min(size, bytes.length - from);
      var chunk = new ByteArrayOutputStream();
      chunk.writeBytes((Integer.toHexString(length) + "\r\n").getBytes(UTF_8));
      chunk.write(bytes, from, length);
      chunk.writeBytes("\r\n".getBytes(UTF_8));
      raw(chunk.toByteArray());
      from += length;
    }
  }

  public void endStream() throws IOException {
    raw("0\r\n\r\n".getBytes(UTF_8));
  }

  public void raw(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  public void hangUp() throws IOException {
    socket.close();
  }

  /** Closes just as the next request arrives, as when an idle limit ends at that moment. */
  public void hangUpOnNextRequest() throws IOException {
    socket.getInputStream().read();
    hangUp();
  }

  /** Says nothing until the client gives up. */
  public void stall() throws IOException {
    socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    hangUp();
  }

  @Override
  public String toString() {
    return method + " " + target;
  }
}
