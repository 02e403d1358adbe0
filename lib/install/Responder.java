package lib.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Inet4Address;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.net.ServerSocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import lib.core.Text;
import lib.host.Host;
import lib.host.Json;
import lib.host.Subprocess;

/** What the training run talks to, on loopback. It only has to make a client's code run. */
final class Responder implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String TEXT =
      """
      ## Training

      Some **bold**, *slanted* and `coded` text &amp; a [link](https://example.org), \\(x^2\\).[1]

      - One[1]
        1. Two — 二

      | A | B |
      |---|---|
      | 1 | 2 |

      ```sh
      true
      ```

      > The end.
      """;
  private static final List<Object> RESULTS =
      List.of(
          Json.object(
              "id", 1,
              "title", "Example",
              "url", "https://example.org/page",
              "snippet", "An example.",
              "date", "2026-01-01"));

  private final ServerSocket server;
  private final String scheme;
  private final AtomicInteger runs = new AtomicInteger();

  private Responder(ServerSocketFactory factory, String scheme) throws IOException {
    server = factory.createServerSocket(0, 0, Inet4Address.ofLiteral(LOOPBACK));
    this.scheme = scheme;
    Thread.ofVirtual().start(this::accept);
  }

  static Responder plain() throws IOException {
    return new Responder(ServerSocketFactory.getDefault(), "http");
  }

  /** Speaks TLS with a new key, and writes the certificate to trust into this file. */
  static Responder secure(Host host, Path certificate) throws IOException {
    Path file = certificate.resolveSibling("responder.p12");
    String password = "training";
    List<String> keytool = new ArrayList<>(List.of(Jvm.tool("keytool").toString()));
    keytool.addAll(
        List.of(
            ("-J-XX:TieredStopAtLevel=1 -genkeypair -alias key -keyalg EC -groupname secp256r1"
                    + " -dname CN=training -validity 1 -ext san=ip:"
                    + LOOPBACK)
                .split(" ")));
    keytool.addAll(List.of("-storepass", password, "-keystore", file.toString()));
    Subprocess made = Subprocess.run(host, Duration.ofMinutes(1), keytool);
    if (made.exitCode() != 0) {
      throw new IOException("keytool failed: " + Text.brief(made.out() + made.err(), 200));
    }
    try {
      KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
      Files.writeString(
          certificate,
          "-----BEGIN CERTIFICATE-----\n"
              + Base64.getMimeEncoder().encodeToString(store.getCertificate("key").getEncoded())
              + "\n-----END CERTIFICATE-----\n");
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, password.toCharArray());
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(keys.getKeyManagers(), null, null);
      return new Responder(tls.getServerSocketFactory(), "https");
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  String address() {
    return scheme + "://" + LOOPBACK + ":" + server.getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        Thread.ofVirtual().start(() -> serve(socket));
      }
    } catch (IOException closed) {
      return;
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      InputStream in = new BufferedInputStream(socket.getInputStream());
      for (String request = line(in); !request.isEmpty(); request = line(in)) {
        int length = 0;
        for (String header = line(in); !header.isEmpty(); header = line(in)) {
          if (header.matches("Content-Length: \\d{1,8}")) {
            length = Integer.parseInt(header.substring(header.indexOf(' ') + 1));
          }
        }
        boolean stream = Json.parseOrAbsent(in.readNBytes(length)).get("stream").isTrue();
        socket.getOutputStream().write(reply(request, stream).getBytes(UTF_8));
      }
    } catch (IOException hungUp) {
      return;
    }
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c >= 0 && c != '\n'; c = in.read()) {
      line.append((char) c);
    }
    return line.toString().strip();
  }

  private String reply(String request, boolean stream) {
    String id = "resp_training" + runs.incrementAndGet();
    String head = "HTTP/1.1 200 OK\r\nContent-Type: ";
    if (!stream) {
      String body =
          Json.write(request.contains("/search") ? Json.object("results", RESULTS) : finished(id));
      return head + "application/json\r\nContent-Length: " + size(body) + "\r\n\r\n" + body;
    }
    String events =
        event("created", "response", Json.object("id", id, "status", "in_progress"))
            + event("reasoning.search_queries", "queries", List.of("training"))
            + event("reasoning.search_results", "results", RESULTS)
            + TEXT.lines()
                .map(line -> event("output_text.delta", "delta", line + "\n"))
                .collect(Collectors.joining())
            + event("completed", "response", finished(id));
    return head
        + "text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
        + (Integer.toHexString(size(events)) + "\r\n" + events + "\r\n0\r\n\r\n");
  }

  private static String event(String type, String name, Object value) {
    return "data: " + Json.write(Json.object("type", "response." + type, name, value)) + "\n\n";
  }

  private static Object finished(String id) {
    Object text = Json.object("type", "output_text", "text", TEXT);
    return Json.object(
        "id",
        id,
        "status",
        "completed",
        "model",
        "training/none",
        "output",
        List.of(
            Json.object("type", "search_results", "results", RESULTS),
            Json.object("type", "message", "content", List.of(text))),
        "usage",
        Json.object("cost", Json.object("total_cost", 0.00101)));
  }

  private static int size(String text) {
    return text.getBytes(UTF_8).length;
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
