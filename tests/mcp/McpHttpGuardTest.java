package tests.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tests.mcp.RawClient.CLASSIC;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import tests.api.Script;
import tests.support.Await;

/** What the HTTP server turns away. Each refusal spends nothing and leaves the server up. */
class McpHttpGuardTest extends WithServer {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

  private void assertUnharmed(ListeningServer server) {
    assertEquals(List.of(), api.posts());
    data("search", server.connect(CLASSIC).begin("search", "query", "q").result());
  }

  static Socket open(ListeningServer server, String text) throws IOException {
    var socket = new Socket(server.url.getHost(), server.url.getPort());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  static String head(ListeningServer server, String... headers) {
    return "POST /mcp HTTP/1.1\r\nContent-Type: application/json\r\nAuthorization: Bearer "
        + server.token
        + "\r\n"
        + String.join("\r\n", headers)
        + "\r\n\r\n";
  }

  /** The status of the reply, or 0 if the server closed the connection without one. */
  private static int status(Socket socket) throws IOException {
    try (socket) {
      var line =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
      return line == null ? 0 : Integer.parseInt(line.split(" ")[1]);
    } catch (SocketException reset) {
      return 0;
    }
  }

  private static int ping(ListeningServer server, String headers) throws IOException {
    return status(open(server, head(server, "Content-Length: " + PING.length(), headers) + PING));
  }

  @Test
  void theTokenIsMadeOncePrivatelyAndAlwaysRequired() throws IOException {
    pplx.env.put("LOG_LEVEL", "debug");
    var server = listen();
    var file = pplx.home().resolve("mcp-token");
    assertTrue(server.token.matches("[0-9a-f]{64}"));
    assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    var client = new RawHttpClient(server.url, server.token, CLASSIC);
    for (var wrong :
        List.of(
            "",
            "Bearer",
            "Bearer x",
            server.token,
            "Basic " + server.token,
            "Bearer " + server.token + "0",
            "Bearer " + server.token.substring(0, 63))) {
      client.headers.put("Authorization", wrong);
      var posted = client.begin("search", "query", "q");
      assertEquals("401 -32600", posted.refusal(), wrong);
      assertHolds(
          posted.reply().join().headers().firstValue("WWW-Authenticate").orElse(""), "Bearer");
      for (var verb : List.of("GET", "DELETE", "OPTIONS", "HEAD")) {
        assertEquals(401, client.raw(verb, new byte[0]).status());
      }
    }
    client.headers.put("Authorization", "bearer " + server.token);
    client.request("ping", Map.of()).result();
    assertUnharmed(server);
    assertFalse((server.child.err() + server.child.out()).contains(server.token));
    assertHolds(server.child.err(), file.toString(), "http.refused");
    server.child.err().lines().forEach(Json::parse);
  }

  @Test
  void theVariableWinsAndAnEditedFileStillWorks() {
    pplx.write("state/mcp-token", "\uFEFFfrom-the-file\r\n");
    new RawHttpClient(listen().url, "from-the-file", CLASSIC).open();
    pplx.env.put("PPLX_MCP_TOKEN", "from-the-variable");
    var server = listen();
    server.connect(CLASSIC);
    assertEquals(
        401, new RawHttpClient(server.url, "from-the-file", CLASSIC).begin("search").status());
  }

  @Test
  void aServerThatCannotBeSafeOrCannotListenDoesNotStart() throws IOException {
    for (var address :
        List.of("", "http", "70000", "-1", "localhost", "http://localhost:80", "::1")) {
      assertHolds(pplx.run("mcp", "--http=" + address).err(), "no address to listen on");
    }
    assertHolds(pplx.run("mcp", "--allow-host", "a").err(), "needs --http");
    assertHolds(pplx.run("mcp", "--http", "0", "--allow-host", "*").err(), "no host name");
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var result = pplx.start("mcp", "--http", "" + taken.getLocalPort()).finish();
      assertEquals(2, result.exitCode());
      assertHolds(result.err(), "Cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
    pplx.write("state/mcp-token", "\n");
    assertHolds(pplx.run("mcp", "--http", "0").err(), "mcp-token does not hold a usable token");
  }

  @Test
  void aForeignHostOrOriginIsRefusedAndTheServersOwnIsNot() throws IOException {
    var server = listen("--allow-host", "MCP.example.org,my_service");
    int port = server.url.getPort();
    var own = "Host: 127.0.0.1:" + port;
    for (var host :
        List.of(
            "localhost:" + port,
            "LOCALHOST:9",
            "[::1]:" + port,
            "host.docker.internal:" + port,
            "mcp.example.org",
            "my_service:80")) {
      assertEquals(200, ping(server, "Host: " + host), host);
      assertEquals(200, ping(server, "Host: " + host + "\r\nOrigin: https://" + host), host);
    }
    assertEquals(200, ping(server, own + "\r\nOrigin: http://localhost:" + port));
    for (var host :
        List.of(
            "example.com",
            "localhost.example.com:" + port,
            "localhost@example.com",
            "192.0.2.1",
            "")) {
      assertEquals(421, ping(server, "Host: " + host), host);
    }
    assertEquals(421, ping(server, own + "\r\nHost: example.com"));
    for (var origin :
        List.of(
            "http://example.com",
            "http://example.com:" + port,
            "null",
            "http://localhost:1",
            "127.0.0.1:" + port,
            "http://127.0.0.1:" + port + ".example.com")) {
      assertEquals(403, ping(server, own + "\r\nOrigin: " + origin), origin);
    }
    assertUnharmed(server);
  }

  @Test
  void anOversizedOrMalformedMessageIsRefused() throws IOException {
    var server = listen();
    var client = server.connect(CLASSIC);
    assertEquals(
        413, status(open(server, head(server, "Host: localhost", "Content-Length: 99999999999"))));
    assertEquals("413 -32600", client.begin("search", "query", "x".repeat(17 << 20)).refusal());
    var chunk = "100000\r\n" + " ".repeat(1 << 20) + "\r\n";
    var endless = head(server, "Host: localhost", "Transfer-Encoding: chunked") + chunk.repeat(17);
    assertEquals(413, status(open(server, endless)));
    assertEquals(0, ping(server, "Host: localhost\r\nCookie: " + "x".repeat(40_000)));

    for (var body : List.of("", " ", "{oops", "[".repeat(100_000), PING + PING)) {
      assertEquals("400 -32700", client.raw("POST", body.getBytes(UTF_8)).refusal());
    }
    assertEquals("400 -32700", client.raw("POST", new byte[] {'"', (byte) 0xff, '"'}).refusal());
    for (var body : List.of("null", "[" + PING + "]", "{\"id\":1,\"method\":7}")) {
      assertEquals("400 -32600", client.raw("POST", body.getBytes(UTF_8)).refusal());
    }
    var elsewhere = new RawHttpClient(server.url.resolve("/mcp2"), server.token, CLASSIC);
    assertEquals(404, elsewhere.request("ping", Map.of()).status());
    client.headers.put("Content-Type", "text/plain");
    assertEquals(415, client.begin("search", "query", "q").status());
    assertUnharmed(server);
  }

  @Test
  void aSlowSenderIsCutOffButASlowAnswerIsNot() throws IOException {
    pplx.jvmOptions.addAll(
        List.of("-Dsun.net.httpserver.maxReqTime=3", "-Dsun.net.httpserver.clockTick=500"));
    var server = listen();
    var run = api.next(Script.standard().held());
    var patient = server.connect(CLASSIC).begin("search", "query", "q");
    awaitSaved(1);
    var slow = new ArrayList<Socket>();
    for (var start :
        List.of("", "POST /mcp HT", head(server, "Host: localhost", "Content-Length: 50") + "{")) {
      slow.add(open(server, start));
    }
    for (var socket : slow) {
      assertEquals(0, status(socket));
    }
    run.release();
    assertEquals(run.text, data("search", patient.result()).get("answer").text());
  }

  @Test
  void connectionsPastTheLimitAreClosedUntilOthersEnd() throws IOException {
    pplx.jvmOptions.add("-Djdk.httpserver.maxConnections=3");
    var server = listen();
    var held = List.of(open(server, ""), open(server, ""), open(server, ""));
    assertEquals(0, status(open(server, "")));
    for (var socket : held) {
      socket.close();
    }
    Await.until("there is room again", () -> ping(server, "Host: localhost") == 200);
  }

  @Test
  void manyLargeBodiesAtOnceFitASmallHeap() throws Exception {
    pplx.jvmOptions.add("-Xmx96m");
    var server = listen();
    var params = Map.of("padding", "a".repeat(3 << 20));
    var ping =
        Json.write(Json.object("jsonrpc", "2.0", "id", 0, "method", "ping", "params", params));
    var head = head(server, "Host: localhost", "Content-Length: " + ping.length());
    Callable<Integer> slowSender =
        () -> {
          var socket = open(server, head + ping.substring(0, ping.length() - 1));
          Thread.sleep(Duration.ofSeconds(2));
          socket.getOutputStream().write('}');
          return status(socket);
        };
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (var status : threads.invokeAll(Collections.nCopies(48, slowSender))) {
        assertEquals(200, status.get());
      }
    }
  }
}
