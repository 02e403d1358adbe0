package tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Sandbox;

/** Proxies and a company CA, over real TLS. */
class ProxyTest {
  private static Tls tls;
  private final List<Exchange> connects = new CopyOnWriteArrayList<>();
  private StandInApi api;
  private ServerSocket proxy;
  private Sandbox pplx;

  @BeforeAll
  static void certify(@TempDir Path folder) throws Exception {
    tls = Tls.create(folder);
  }

  @BeforeEach
  void start(@TempDir Path root) throws IOException {
    api = new StandInApi(tls.context().getServerSocketFactory(), 0);
    proxy = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    pplx = new Sandbox(root);
    pplx.env.putAll(api.environment());
    pplx.env.put("SSL_CERT_FILE", tls.pem().toString());
    inBackground(() -> {
      while (true) {
        var client = proxy.accept();
        inBackground(() -> tunnel(client));
      }
    });
  }

  @AfterEach
  void stop() throws IOException {
    api.close();
    proxy.close();
  }

  private static void inBackground(Callable<?> work) {
    Thread.ofPlatform().daemon().start(new FutureTask<>(work));
  }

  private long tunnel(Socket client) throws IOException {
    try (client) {
      var connect = Exchange.read(client, client.getInputStream());
      connects.add(connect);
      if (!("Basic " + Base64.getEncoder().encodeToString("ann:p@ss:w".getBytes(UTF_8)))
          .equals(connect.headers.get("Proxy-Authorization"))) {
        connect.reply(
            407,
            "text/plain",
            new byte[0],
            "Proxy-Authenticate: Basic realm=\"r\"",
            "Connection: close");
        return 0;
      }
      try (var upstream = new Socket("127.0.0.1", api.port())) {
        connect.raw("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
        inBackground(() -> upstream.getInputStream().transferTo(client.getOutputStream()));
        return client.getInputStream().transferTo(upstream.getOutputStream());
      }
    }
  }

  @Test
  void tunnelIsAuthenticatedAndNeverSeesTheKey() throws IOException {
    pplx.env.put("https_proxy", "http://ann:p%40ss:w@127.0.0.1:" + proxy.getLocalPort());
    pplx.start("q").finish().ok().prints("MCP is");
    pplx.startWithInput().input("an upload ".repeat(20_000)).finish().ok().prints("MCP is");
    assertEquals("CONNECT localhost:" + api.port(), connects.getLast().toString());
    assertFalse(
        connects.stream().anyMatch(connect -> connect.headers.containsKey("Authorization")));
    assertFalse(api.posts().getLast().headers.containsKey("Proxy-Authorization"));
  }

  @Test
  void wrongPasswordIsTriedOnceAndNotShown() {
    pplx.env.put("HTTPS_PROXY", "ann:hunter2@127.0.0.1:" + proxy.getLocalPort());
    assertFalse(pplx.start("-v", "q").finish().expect(3).says("407").err().contains("hunter2"));
    assertEquals(
        1,
        connects.stream()
            .filter(connect -> connect.headers.containsKey("Proxy-Authorization"))
            .count());
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "example.org, .LOCALHOST", "*"})
  void noProxyBypassesIt(String list) {
    pplx.env.put("HTTPS_PROXY", "http://127.0.0.1:" + proxy.getLocalPort());
    pplx.env.put("NO_PROXY", list);
    pplx.run("search", "q").ok();
    assertEquals(List.of(), connects);
  }

  @Test
  void trustedCertificateOfAnotherHostIsRefused() {
    pplx.env.put("PERPLEXITY_BASE_URL", "https://127.0.0.1:" + api.port());
    pplx.run("q").expect(3).says("not trusted");
    assertEquals(List.of(), api.requests());
  }

  @Test
  void tunnelIsKeptForTheNextRequest() {
    pplx.env.put("HTTPS_PROXY", "ann:p%40ss:w@127.0.0.1:" + proxy.getLocalPort());
    pplx.run("search", "q").ok();
    pplx.run("search", "q").ok();
    assertEquals(1, connects.size());
  }

  @Test
  void unknownAuthorityNamesTheVariable() {
    pplx.env.remove("SSL_CERT_FILE");
    pplx.run("q").expect(3).says("SSL_CERT_FILE");
    pplx.env.put("SSL_CERT_FILE", pplx.write("empty.pem", "").toString());
    pplx.run("q").expect(2).says("no certificate");
    assertEquals(List.of(), api.requests());
  }
}
