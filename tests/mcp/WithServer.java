package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.json.schema.jackson3.DefaultJsonSchemaValidator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import lib.host.Json;
import lib.mcp.ToolServer;
import lib.store.Runs;
import org.junit.jupiter.api.AfterEach;
import tests.support.Await;
import tests.support.Needs;
import tests.support.WithApi;

/** A test that starts servers, and holds every result to its tool's output schema. */
abstract class WithServer extends WithApi {
  static final JsonSchemaValidator VALIDATOR = validator();

  private final List<RawClient> started = new ArrayList<>();
  private final List<ListeningServer> listening = new ArrayList<>();

  private static JsonSchemaValidator validator() {
    ToolServer.silenceSdk();
    return new DefaultJsonSchemaValidator();
  }

  /** The real process, not yet spoken to. */
  RawClient spawn(String... flags) {
    return kept(new RawClient(pplx.builder(pplx.command("mcp", flags))));
  }

  RawClient inProcess(String... flags) throws IOException {
    var arguments = Stream.concat(Stream.of("mcp"), Stream.of(flags)).toList();
    return kept(new RawClient(new InProcess(pplx, arguments))).connect(RawClient.CLASSIC);
  }

  /** The real process, listening on a free port. */
  ListeningServer listen(String... flags) {
    var arguments = Stream.concat(Stream.of("--http", "0"), Stream.of(flags));
    var server =
        new ListeningServer(pplx.builder(pplx.command("mcp", arguments.toArray(String[]::new))));
    listening.add(server);
    return server;
  }

  private RawClient kept(RawClient client) {
    started.add(client);
    return client;
  }

  @AfterEach
  void stopServers() {
    listening.forEach(ListeningServer::close);
    started.forEach(RawClient::close);
    started.forEach(client -> assertEquals(List.of(), client.strays()));
  }

  @SuppressWarnings("unchecked")
  static Map<String, Object> map(Json object) {
    return (Map<String, Object>) object.value();
  }

  static Path snapshot(String tool) {
    return Needs.checkout().resolve("tests/snapshots/tools/" + tool + ".json");
  }

  /** Holds a listed tool to its file in this folder, and its schemas to what all clients accept. */
  static void assertMatchesSnapshot(String folder, Json tool) {
    var file = snapshot(folder + tool.get("name").text());
    try {
      if (System.getenv("PPLX_UPDATE_SNAPSHOTS") != null) {
        Files.createDirectories(file.getParent());
        Files.writeString(file, Json.pretty(tool) + "\n");
      }
      assertEquals(
          Json.parse(Files.readAllBytes(file)), tool, "PPLX_UPDATE_SNAPSHOTS=1 rewrites " + file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (var schema : List.of(tool.get("inputSchema"), tool.get("outputSchema"))) {
      assertPlain(schema);
      assertTrue(VALIDATOR.validateSchema(map(schema)).valid());
    }
  }

  private static void assertPlain(Json schema) {
    var allowed = Set.of("type", "description", "enum", "items", "properties", "required");
    assertTrue(allowed.containsAll(schema.fields().keySet()), () -> Json.write(schema));
    assertNotNull(schema.get("type").textOrNull());
    if (schema.get("type").text().equals("array")) {
      assertPlain(schema.get("items"));
    } else if (schema.get("type").text().equals("object")) {
      assertTrue(schema.get("properties").isObject());
      schema.get("properties").fields().values().forEach(WithServer::assertPlain);
    }
  }

  static List<String> names(List<Json> tools) {
    return tools.stream().map(tool -> tool.get("name").text()).toList();
  }

  /** Calls a tool that must succeed, and returns the structured half. */
  static Json data(RawClient server, String tool, Object... arguments) {
    return data(tool, server.call(tool, arguments));
  }

  static Json data(String tool, Json result) {
    assertFalse(result.get("isError").isTrue(), () -> text(result));
    try {
      var schema = Json.parse(Files.readAllBytes(snapshot(tool))).get("outputSchema");
      var verdict = VALIDATOR.validate(map(schema), result.get("structuredContent").value());
      assertTrue(verdict.valid(), verdict::errorMessage);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return result.get("structuredContent");
  }

  /** Calls get_result for as long as the run is going. */
  static Json collected(RawClient server, String id) {
    var last = new AtomicReference<Json>();
    Await.until(
        "the run has ended",
        () -> {
          last.set(data(server, "get_result", "id", id));
          return last.get().get("status").text().equals("completed");
        });
    return last.get();
  }

  static String text(Json result) {
    return result.get("content").items().getFirst().get("text").text();
  }

  static void assertError(Json result, String... words) {
    assertTrue(result.get("isError").isTrue(), () -> Json.write(result));
    assertFalse(result.get("structuredContent").isPresent());
    assertHolds(text(result), words);
  }

  static void assertHolds(String text, String... words) {
    for (var word : words) {
      assertTrue(text.contains(word), () -> "no \"" + word + "\" in " + text);
    }
  }

  static List<Long> indexes(Json data) {
    return data.get("citations").items().stream().map(item -> item.get("index").number(0)).toList();
  }

  /** Waits until so many runs have their id on disk. */
  void awaitSaved(int count) {
    var runs = new Runs(pplx.home());
    Await.until(count + " runs are saved", () -> runs.recent(_ -> {}).count() == count);
  }
}
