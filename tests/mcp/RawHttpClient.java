package tests.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import lib.host.Json;

/** A bare Streamable HTTP client of either era, which works with any server. */
public final class RawHttpClient {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A POST on its way. */
  public record Posted(long id, CompletableFuture<HttpResponse<InputStream>> reply) {
    public int status() {
      return reply.join().statusCode();
    }

    /** Hands over each message as it comes, until the body ends. */
    public void read(Consumer<Json> onMessage) {
      var type = reply.join().headers().firstValue("Content-Type").orElse("");
      try (var lines = new BufferedReader(new InputStreamReader(reply.join().body(), UTF_8))) {
        for (var line = lines.readLine(); line != null; line = lines.readLine()) {
          if (!type.startsWith("text/event-stream")) {
            onMessage.accept(Json.parse(line));
          } else if (line.startsWith("data:")) {
            onMessage.accept(Json.parse(line.substring("data:".length())));
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    public List<Json> messages() {
      var all = new ArrayList<Json>();
      read(all::add);
      return all;
    }

    /** Waits for the result, and fails on a protocol error. */
    public Json result() {
      var response = messages().getLast();
      assertTrue(response.get("result").isObject(), () -> Json.write(response));
      assertEquals(id, response.get("id").number(-1));
      return response.get("result");
    }

    /** The status and the JSON-RPC error code, as in {@code "400 -32020"}. */
    public String refusal() {
      return status() + " " + messages().getLast().get("error").get("code").number(0);
    }

    /** Waits for the reply to begin, and closes its connection. */
    public void hangUp() throws IOException {
      reply.join().body().close();
    }
  }

  /** Sent with every request, over those that the protocol asks for. An empty one is left out. */
  public final Map<String, String> headers = new LinkedHashMap<>();

  private final URI url;
  private final String version;
  private final AtomicLong ids = new AtomicLong();

  public RawHttpClient(URI url, String token, String version) {
    this.url = url;
    this.version = version;
    headers.put("Authorization", "Bearer " + token);
    headers.put("Content-Type", "application/json");
    headers.put("Accept", "application/json, text/event-stream");
    headers.put("MCP-Protocol-Version", version);
  }

  public RawHttpClient open() {
    if (version.equals(RawClient.MODERN)) {
      request("server/discover", Map.of()).result();
      return this;
    }
    var hello = request("initialize", RawClient.hello(version));
    hello.result();
    var session = hello.reply().join().headers().firstValue("Mcp-Session-Id");
    session.ifPresent(id -> headers.put("Mcp-Session-Id", id));
    tell("notifications/initialized", Map.of());
    return this;
  }

  /** Calls a tool with names and values in turn. */
  public Posted begin(String tool, Object... arguments) {
    return request("tools/call", Json.object("name", tool, "arguments", Json.object(arguments)));
  }

  public Posted request(String method, Map<String, Object> params) {
    var modern = version.equals(RawClient.MODERN);
    var mirrored = new LinkedHashMap<String, String>();
    if (modern) {
      mirrored.put("Mcp-Method", method);
      mirrored.put("Mcp-Name", new Json(params.getOrDefault("name", params.get("taskId"))).text());
    }
    long id = ids.incrementAndGet();
    var message =
        Json.with("jsonrpc", "2.0")
            .with("id", id)
            .with("method", method)
            .with("params", modern ? RawClient.withModernMeta(params) : params);
    return new Posted(id, send("POST", Json.bytes(message), mirrored));
  }

  /** Sends a notification, which must be accepted. */
  public void tell(String method, Map<String, Object> params) {
    var posted =
        raw("POST", Json.bytes(Json.object("jsonrpc", "2.0", "method", method, "params", params)));
    assertEquals(202, posted.status());
    assertEquals(List.of(), posted.messages());
  }

  public void cancel(Posted request) {
    tell("notifications/cancelled", Json.object("requestId", request.id()));
  }

  /** Sends exactly these bytes. */
  public Posted raw(String verb, byte[] body) {
    return new Posted(0, send(verb, body, new LinkedHashMap<>()));
  }

  private CompletableFuture<HttpResponse<InputStream>> send(
      String verb, byte[] body, Map<String, String> all) {
    var request =
        HttpRequest.newBuilder(url)
            .timeout(Duration.ofSeconds(90))
            .method(verb, HttpRequest.BodyPublishers.ofByteArray(body));
    all.putAll(headers);
    all.values().removeIf(String::isEmpty);
    all.forEach(request::header);
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream());
  }
}
