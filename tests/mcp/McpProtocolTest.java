package tests.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tests.api.Script;
import tests.support.Await;

/** The wire: both eras, real clients, strict clients and sloppy ones. */
class McpProtocolTest extends WithServer {
  private static final List<String> TOOLS =
      List.of(
          "search",
          "research",
          "get_result",
          "perplexity_search",
          "fetch",
          "list_models",
          "list_sources");
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private void callEveryTool(BiFunction<String, Map<String, Object>, Object> client) {
    BiFunction<String, Map<String, Object>, Json> call =
        (tool, arguments) -> {
          var result =
              McpJsonDefaults.getMapper().convertValue(client.apply(tool, arguments), Map.class);
          return data(tool, new Json(result));
        };
    var answer = call.apply("search", Map.of("query", "q"));
    assertEquals(Script.standard().text, answer.get("answer").text());
    assertEquals(answer, call.apply("get_result", Map.of("id", answer.get("id").text())));
    assertEquals("research", call.apply("research", Map.of("query", "q")).get("mode").text());
    assertEquals(
        10, call.apply("perplexity_search", Map.of("query", "q")).get("results").items().size());
    api.pages.add("https://example.org/a", "A", null, "The text.");
    assertHolds(
        Json.write(call.apply("fetch", Map.of("urls", List.of("https://example.org/a")))),
        "The text.");
    assertHolds(Json.write(call.apply("list_models", Map.of())), "fast", "openai/gpt-6-luna");
    assertHolds(Json.write(call.apply("list_sources", Map.of())), "academic", "arxiv.org");
  }

  @Test
  void theSdksClassicClientCallsEveryTool() {
    var command = pplx.command("pplx", "mcp");
    var server =
        ServerParameters.builder(command.getFirst())
            .args(command.subList(1, command.size()))
            .env(pplx.env)
            .build();
    var transport =
        new StdioClientTransport(server, McpJsonDefaults.getMapper()) {
          @Override
          protected ProcessBuilder getProcessBuilder() {
            return pplx.builder(command);
          }
        };
    try (var client =
        McpClient.sync(transport)
            .initializationTimeout(PATIENCE)
            .requestTimeout(PATIENCE)
            .build()) {
      assertEquals("pplx", client.initialize().serverInfo().name());
      assertEquals(TOOLS, client.listTools().tools().stream().map(McpSchema.Tool::name).toList());
      callEveryTool((tool, arguments) ->
          client.callTool(new McpSchema.CallToolRequest(tool, arguments, null)));
    }
  }

  @Test
  void theSdksModernClientCallsEveryToolAndHearsProgress() throws IOException {
    var process =
        pplx.builder(pplx.command("mcp")).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try (var transport =
        StdioMcpClientTransport.builder(process.getInputStream(), process.getOutputStream())
            .start()) {
      var client =
          io.modelcontextprotocol.modern.client.McpClient.sync(transport)
              .clientInfo(new Implementation("test", null, "1", null, null, null))
              .roundTimeout(PATIENCE)
              .build();
      assertEquals(List.of(RawClient.MODERN), client.discover().supportedVersions());
      assertEquals(TOOLS, client.tools().list().tools().stream().map(tool -> tool.name()).toList());
      callEveryTool((tool, arguments) -> client.tool(tool).arguments(arguments).call());

      var untilProgress = api.next(Script.standard().held());
      var research = client.tool("research").arguments(Map.of("query", "slow"));
      var result = research.progress(_ -> untilProgress.release()).call();
      assertEquals("completed", new Json(result.structuredContent()).get("status").text());
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  @Test
  void toolsAreListedWithoutAKeyAndMatchTheirSnapshots() throws IOException {
    pplx.env.remove("PERPLEXITY_API_KEY");
    var server = spawn().connect(RawClient.CLASSIC);
    var tools = server.tools();
    assertEquals(TOOLS, names(tools));
    tools.forEach(tool -> assertMatchesSnapshot("", tool));
    var modern = server.connect(RawClient.MODERN).request("tools/list", Map.of());
    assertEquals(tools, modern.result().get("tools").items());
    assertTrue(Json.bytes(modern.response()).length < 9000);

    for (var tool : List.of("search", "research")) {
      assertError(server.call(tool, "query", "q"), "pplx login", "PERPLEXITY_API_KEY");
    }
    assertError(server.call("list_models"), "pplx login", "PERPLEXITY_API_KEY");
    assertError(server.call("perplexity_search", "query", "q"), "PERPLEXITY_API_KEY is not set");
    assertEquals(List.of(), api.requests());
  }

  @Test
  void eachHalfOfAResultIsComplete() {
    api.next(
        new Script(
            "So it is.[2] Or not.[web:9]", "https://example.org/a", "https://example.org/b"));
    api.next(new Script("No markers.", "https://example.org/a", "https://example.org/b"));
    var server = spawn().connect(RawClient.CLASSIC);
    var result = server.call("search", "query", "q");
    var data = data("search", result);
    assertEquals(List.of(2L), indexes(data));
    assertEquals(1, data.get("notes").items().size());
    assertEquals(0.00101, data.get("cost_usd").decimalOrNull());
    assertHolds(
        text(result),
        data.get("answer").text(),
        "[2] Title b https://example.org/b",
        data.get("notes").texts().getFirst(),
        data.get("id").text(),
        "api",
        data.get("model").text(),
        "$0.00101");
    assertFalse(text(result).contains("example.org/a"));
    assertEquals(List.of(1L, 2L), indexes(data(server, "search", "query", "q")));

    result = server.call("perplexity_search", "query", "q");
    assertEquals(data("perplexity_search", result), Json.parse(text(result)));
  }

  @Test
  void argumentsAreReadAsModelsWriteThem() {
    var server = spawn().connect(RawClient.CLASSIC);
    for (var version : List.of(RawClient.CLASSIC, RawClient.MODERN)) {
      server.connect(version);
      var five = data(server, "perplexity_search", "query", "q", "num_results", "5");
      assertEquals(5, five.get("results").items().size());
      for (var sources :
          List.of(
              List.of("Academic", "social"), "[\"academic\", \"social\"]", "academic, social")) {
        data(server, "search", "query", "q", "sources", sources);
        assertHolds(Json.write(api.sent()), "arxiv.org", "reddit.com");
      }
      for (var nothing : List.of("", " ", Json.ABSENT)) {
        data(
            server,
            "search",
            "query",
            "q",
            "model",
            nothing,
            "sources",
            nothing,
            "recency",
            nothing,
            "domains",
            nothing,
            "thread_id",
            nothing);
        assertEquals(
            "{\"effort\":\"fast\",\"input\":\"q\",\"stream\":true}", Json.write(api.sent()));
      }
      data("list_sources", server.request("tools/call", Map.of("name", "list_sources")).result());
      data(server, "list_sources", "random_string", "x");

      int sent = api.requests().size();
      assertError(
          server.call("perplexity_search", "query", "q", "num_results", "many"), "num_results");
      assertError(server.request("tools/call", Map.of("name", "search")).result(), "query");
      assertEquals(sent, api.requests().size());
    }
  }

  @Test
  void badLinesAreRefusedAndTheServerCarriesOn() {
    var server = spawn();
    assertEquals(-32602, code(server.request("server/discover", Map.of()).response()));
    server.raw("\n  \r\n{oops\n[1]\nnull\n{\"id\":\"a\",\"method\":7}\n".getBytes(UTF_8));
    server.raw(new byte[] {'"', (byte) 0xff, '"', '\n'});
    server.raw(("\"" + "x".repeat(16 << 20) + "\"\n").getBytes(UTF_8));
    server.raw(("[".repeat(100_000) + "\n").getBytes(UTF_8));
    server.raw("{\"jsonrpc\":\"2.0\",\"id\":\"b\",\"result\":{}}\n".getBytes(UTF_8));
    server.raw("\uFEFF{\"jsonrpc\":\"2.0\",\"id\":\"c\",\"method\":\"ping\"}\r\n".getBytes(UTF_8));
    server.tell("notifications/cancelled", Map.of());
    server.tell("notifications/unheard-of", Map.of());
    for (var version : List.of("2024-11-05", RawClient.MODERN)) {
      server.connect(version);
      assertEquals(-32601, code(server.request("prompts/list", Map.of()).response()));
      assertEquals(-32602, code(server.begin("no_such_tool").response()));
      var misshapen = Json.object("name", "search", "arguments", List.of("q"));
      assertEquals(-32602, code(server.request("tools/call", misshapen).response()));
      data(server, "search", "query", "q");
    }
    assertEquals(
        List.of(-32700L, -32600L, -32600L, -32600L, -32700L, -32600L, -32700L, 0L),
        server.others().stream().map(McpProtocolTest::code).toList());
    assertEquals("a", server.others().get(3).get("id").text());
    assertHolds(Json.write(server.others().get(5)), "16 MiB");
    assertEquals("c", server.others().getLast().get("id").text());
  }

  @Test
  void millionsOfTinyValuesAreRefusedBeforeTheyFillTheHeap() throws IOException {
    var server = inProcess();
    server.raw(("[" + "{},".repeat(5 << 20) + "{}]\n").getBytes(UTF_8));
    assertError(server.call("search", "query", "q", "domains", "a,".repeat(1 << 20)), "short list");
    assertHolds(Json.write(server.others()), "too many values");
    data(server, "search", "query", "\"" + "[a],".repeat(100_000));
  }

  private static long code(Json response) {
    return response.get("error").get("code").number(0);
  }

  @Test
  void versionsAreNegotiatedByTheSdk() throws IOException {
    var server = inProcess();
    var answers =
        Map.of("2024-11-05", "2024-11-05", "2025-06-18", "2025-06-18", "1999", "2025-11-25");
    answers.forEach((asked, given) -> {
      var result = server.request("initialize", Map.of("protocolVersion", asked)).result();
      assertEquals(given, result.get("protocolVersion").text());
    });
    var future = Map.of("io.modelcontextprotocol/protocolVersion", "2099-01-01");
    assertEquals(-32022, code(server.request("tools/list", Map.of("_meta", future)).response()));
  }

  @Test
  void sixtyFourCallsRunTogetherAndLeaveNothingBehind() throws IOException {
    pplx.jvmOptions.addAll(List.of("-Xmn8m", "-Xms16m"));
    pplx.env.put("LOG_LEVEL", "error");
    var server = spawn().connect(RawClient.CLASSIC);
    // Long questions, so that a few bursts leave as much garbage as thousands of calls.
    var padding = " " + "x".repeat(60_000);
    var held = new ArrayList<Held>();
    for (int burst = 1; burst <= 8; burst++) {
      var gate = new CountDownLatch(1);
      api.otherwise =
          request ->
              new Script("Re: " + request.get("input").text().replace(padding, ""))
                  .with(run -> run.gate = gate);
      var calls =
          IntStream.range(0, 64)
              .mapToObj(i -> server.begin("search", "query", "q" + i + padding))
              .toList();
      int all = 64 * burst;
      Await.until("all are upstream at once", () -> api.runIds().size() == all);
      server.request("ping", Map.of()).result();
      gate.countDown();
      for (int i = 0; i < 64; i++) {
        assertEquals("Re: q" + i, data("search", calls.get(i).result()).get("answer").text());
      }
      held.add(Held.by(server.process));
    }
    var early = held.get(2);
    var last = held.getLast();
    assertTrue(last.threadsAndFiles() < early.threadsAndFiles() + 100, held::toString);
    assertTrue(last.mebibytes() < early.mebibytes() + 50, held::toString);
  }

  /** Zero where there is no /proc. */
  private record Held(int threadsAndFiles, long mebibytes) {
    static Held by(Process process) throws IOException {
      var proc = Path.of("/proc/" + process.pid());
      if (!Files.exists(proc)) {
        return new Held(0, 0);
      }
      var status = Files.readString(proc.resolve("status"));
      return new Held(
          proc.resolve("task").toFile().list().length + proc.resolve("fd").toFile().list().length,
          Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) >> 10);
    }
  }

  @ParameterizedTest
  @CsvSource({"C, en", "tr_TR.ISO-8859-9, tr", "de_DE.UTF-8, de"})
  void stdoutIsOnlyJsonRpcInAnyLocaleAndAtDebugLevel(String locale, String language) {
    var words = "naïve 東京 😀";
    pplx.env.putAll(Map.of("LANG", locale, "LC_ALL", locale, "LOG_LEVEL", "DEBUG"));
    pplx.jvmOptions.add("-Duser.language=" + language);
    api.otherwise = request -> new Script(request.get("input").text());
    var server = spawn("--wait", "44.5").connect(RawClient.CLASSIC);
    var result = server.call("search", "query", words, "sources", "FINANCE");
    assertEquals(words, data("search", result).get("answer").text());
    assertHolds(text(result), words, "$0.00101");
    assertEquals(0, server.finish());
    assertEquals(List.of(), server.strays());
    assertEquals(List.of(), server.others());
    assertHolds(server.err(), words, "\"level\":\"debug\"", "\"level\":\"info\"");
    server.err().lines().forEach(Json::parse);
  }

  @Test
  void aClientThatNeverReadsStderrHoldsUpNoCall() throws IOException {
    var process = pplx.builder(pplx.command("mcp")).start();
    var query = "x".repeat(5000);
    var call =
        Json.write(
            Json.object(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Json.object("name", "perplexity_search", "arguments", Map.of("query", query))));
    try (var replies = process.inputReader(UTF_8)) {
      try (var requests = process.outputWriter(UTF_8)) {
        for (int i = 0; i < 50; i++) {
          requests.append(call).append('\n').flush();
          assertHolds(replies.readLine(), "4,096");
        }
      }
      assertEquals(0, process.onExit().orTimeout(60, TimeUnit.SECONDS).join().exitValue());
    } finally {
      process.destroyForcibly();
    }
  }
}
