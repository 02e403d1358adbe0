package lib.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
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
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import lib.core.Text;
import lib.host.Host;
import lib.host.Json;
import lib.host.Subprocess;

/** The loopback server that the training run asks. Its replies only have to exercise our client. */
final class TrainingServer implements AutoCloseable {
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

  private final HttpServer server;
  private final AtomicInteger runs = new AtomicInteger();

  private TrainingServer(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress(Inet4Address.ofLiteral(LOOPBACK), 0), 0);
    server.createContext("/", this::reply);
    server.start();
  }

  static TrainingServer plain() throws IOException {
    return new TrainingServer(HttpServer.create());
  }

  /** Speaks TLS with a new key, and writes the certificate to trust into this file. */
  static TrainingServer secure(Host host, Path certificate) throws IOException {
    Path file = certificate.resolveSibling("server.p12");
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
      HttpsServer server = HttpsServer.create();
      server.setHttpsConfigurator(new HttpsConfigurator(tls));
      return new TrainingServer(server);
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  String address() {
    String scheme = server instanceof HttpsServer ? "https" : "http";
    return scheme + "://" + LOOPBACK + ":" + server.getAddress().getPort();
  }

  private void reply(HttpExchange exchange) throws IOException {
    try (exchange) {
      String id = "resp_training" + runs.incrementAndGet();
      boolean stream =
          Json.parseOrAbsent(exchange.getRequestBody().readAllBytes()).get("stream").isTrue();
      boolean search = exchange.getRequestURI().getPath().endsWith("/search");
      byte[] body =
          stream
              ? events(id).getBytes(UTF_8)
              : Json.bytes(search ? Json.with("results", RESULTS) : finished(id));
      exchange
          .getResponseHeaders()
          .set("Content-Type", stream ? "text/event-stream" : "application/json");
      // A length of 0 sends chunks, as the real API does for a stream.
      exchange.sendResponseHeaders(200, stream ? 0 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static String events(String id) {
    return event("created", "response", Json.object("id", id, "status", "in_progress"))
        + event("reasoning.search_queries", "queries", List.of("training"))
        + event("reasoning.search_results", "results", RESULTS)
        + TEXT.lines()
            .map(line -> event("output_text.delta", "delta", line + "\n"))
            .collect(Collectors.joining())
        + event("completed", "response", finished(id));
  }

  private static String event(String type, String name, Object value) {
    return "data: " + Json.write(Json.object("type", "response." + type, name, value)) + "\n\n";
  }

  private static Object finished(String id) {
    Object text = Json.object("type", "output_text", "text", TEXT);
    return Json.with("id", id)
        .with("status", "completed")
        .with("model", "training/none")
        .with(
            "output",
            List.of(
                Json.object("type", "search_results", "results", RESULTS),
                Json.object("type", "message", "content", List.of(text))))
        .with("usage", Json.with("cost", Json.with("total_cost", 0.00101)));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
