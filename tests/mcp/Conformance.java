package tests.mcp;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import lib.host.Disk;
import lib.host.Json;
import tests.api.Script;
import tests.api.StandInApi;
import tests.support.Await;
import tests.support.Child;
import tests.support.Sandbox;

/** The protocol's own clients and conformance suite, against the real server over HTTP. */
public final class Conformance {
  private static final List<String> PACKAGES =
      List.of(
          "@modelcontextprotocol/sdk@1.32.3",
          "@modelcontextprotocol/client@2.6.0",
          "@modelcontextprotocol/conformance@0.2.0-alpha.12");

  private static final List<String> CLASSIC_SCENARIOS =
      List.of(
          "server-initialize",
          "server-session-lifecycle",
          "ping",
          "tools-list",
          "server-sse-multiple-streams",
          "dns-rebinding-protection");

  private static final List<String> MODERN_SCENARIOS =
      List.of(
          "server-stateless",
          "tools-list",
          "http-header-validation",
          "caching",
          "server-sse-multiple-streams",
          "dns-rebinding-protection");

  /** Checks that call the suite's fixture tools, or list prompts and resources. */
  private static final Set<String> NOT_APPLICABLE =
      Set.of(
          "sep-2575-server-rejects-undeclared-capability",
          "sep-2575-missing-capability-http-400",
          "sep-2575-http-server-no-independent-requests-on-stream",
          "sep-2575-server-no-log-without-loglevel",
          "sep-2549-prompts-list-caching-hints",
          "sep-2549-resources-list-caching-hints",
          "sep-2549-resources-templates-list-caching-hints");

  /** The suite has no option for a header, so Node adds the token to each of its requests. */
  private static final String ADD_TOKEN =
      """
      import { subscribe } from "node:diagnostics_channel";
      const bearer = `Bearer ${process.env.TOKEN}`;
      subscribe("undici:request:create", ({ request }) => request.addHeader("authorization", bearer));
      subscribe("http.client.request.created", ({ request }) => request.setHeader("authorization", bearer));
      """;

  private static final String CLIENT =
      """
      import assert from "node:assert/strict";
      const [url, library, era] = process.argv.slice(2);
      const old = library.endsWith("/sdk");
      const { Client } = await import(old ? `${library}/client/index.js` : library);
      const { StreamableHTTPClientTransport } = await import(old ? `${library}/client/streamableHttp.js` : library);
      const modern = era === "2026-07-28";
      const tasks = modern && new (await import(`${library}/ext/tasks`)).TasksClientExtension();
      const options = modern ? { versionNegotiation: { mode: { pin: era } }, extensions: [tasks] } : {};
      const client = new Client({ name: "test", version: "1" }, options);
      const errors = [];
      client.onerror = (error) => errors.push(error);
      const headers = { Authorization: `Bearer ${process.env.TOKEN}` };
      const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
      await client.connect(transport);
      assert.equal(transport.protocolVersion, era);
      const call = (name, args, options) =>
        old ? client.callTool({ name, arguments: args }, undefined, options) : client.callTool({ name, arguments: args }, options);

      // Having listed the tools, the client holds each result to its output schema.
      assert.ok((await client.listTools()).tools.some((tool) => tool.name === "search"));
      const heard = [];
      const slow = await call("search", { query: "slow" }, { onprogress: (note) => heard.push(note) });
      assert.match(slow.structuredContent.answer, /^MCP is a protocol/);
      assert.ok(heard.length > 0);
      assert.equal((await call("perplexity_search", { query: "q" })).structuredContent.results.length, 10);
      assert.equal((await call("search", {})).isError, true);
      assert.match((await call("fetch", { urls: ["https://example.org/a"] })).structuredContent.content, /The text/);
      const messages = [{ role: "user", content: "q" }];
      assert.match((await call("perplexity_ask", { messages })).structuredContent.response, /Citations:/);
      assert.match(client.getInstructions(), /Use search/);
      if (tasks) {
        const { task } = await tasks.callTool({ name: "research", arguments: { query: "q" } });
        assert.match((await tasks.waitFor(task.taskId)).result.structuredContent.answer, /^MCP is a protocol/);
      }
      assert.deepEqual(errors, []);

      const abort = new AbortController();
      const onprogress = (note) => note.message.startsWith("Searching") && abort.abort();
      await assert.rejects(call("search", { query: "endless" }, { signal: abort.signal, onprogress }));
      // Leaving would cancel the call too, so the client stays until the test has seen the cancel.
      for await (const _ of process.stdin);
      await client.close();
      """;

  private final Path folder = Files.createTempDirectory("pplx-conformance");
  private boolean passed = true;

  private Conformance() throws IOException {}

  /** Prints a line for each client and scenario. */
  public static boolean passes() throws IOException {
    var suite = new Conformance();
    try {
      suite.run();
    } finally {
      Disk.deleteTree(suite.folder);
    }
    return suite.passed;
  }

  private void run() throws IOException {
    var install = new ArrayList<>(List.of("npm", "install", "--silent", "--prefix", "."));
    install.addAll(PACKAGES);
    new Child(new ProcessBuilder(install).directory(folder.toFile())).finish().ok();
    Files.writeString(folder.resolve("token.mjs"), ADD_TOKEN);
    Files.writeString(folder.resolve("client.mjs"), CLIENT);
    var pplx = new Sandbox(Files.createDirectory(folder.resolve("home")));
    try (var api = new StandInApi()) {
      pplx.env.putAll(api.environment());
      api.pages.add("https://example.org/a", "A", null, "The text.");
      api.otherwise =
          request ->
              request.get("input").text().equals("endless")
                  ? Script.standard().held()
                  : Script.standard().with(run -> run.delay = Duration.ofMillis(1500));
      var tools = "search,research,get_result,perplexity_search,fetch,list_models,perplexity_ask";
      try (var server =
          new ListeningServer(pplx.builder(pplx.command("mcp", "--http", "0", "--tools", tools)))) {
        client(server, api, "@modelcontextprotocol/sdk", RawClient.CLASSIC);
        client(server, api, "@modelcontextprotocol/client", RawClient.CLASSIC);
        client(server, api, "@modelcontextprotocol/client", RawClient.MODERN);
        for (var scenario : CLASSIC_SCENARIOS) {
          scenario(server, scenario, RawClient.CLASSIC);
        }
        for (var scenario : MODERN_SCENARIOS) {
          scenario(server, scenario, RawClient.MODERN);
        }
      }
    }
  }

  private void client(ListeningServer server, StandInApi api, String library, String era)
      throws IOException {
    int before = api.cancelled().size();
    var child = node(server, "client.mjs", server.url.toString(), library, era);
    Await.until(
        "the cancel arrives", () -> api.cancelled().size() > before || !child.process.isAlive());
    var result = child.input("").finish();
    report(result.exitCode() == 0 && api.cancelled().size() > before, era, library, result.err());
  }

  private void scenario(ListeningServer server, String name, String era) throws IOException {
    var results = Files.createTempDirectory(folder, "results");
    var run =
        node(
                server,
                "--import=./token.mjs",
                "node_modules/@modelcontextprotocol/conformance/dist/index.js",
                "server",
                "--url=" + server.url,
                "--scenario=" + name,
                "--spec-version=" + era,
                "--output-dir=" + results)
            .finish();
    var checks = new ArrayList<Json>();
    try (var files = Files.walk(results)) {
      for (var file : files.filter(path -> path.endsWith("checks.json")).toList()) {
        checks.addAll(Json.parse(Files.readAllBytes(file)).items());
      }
    }
    var good =
        checks.stream().filter(check -> check.get("status").text().equals("SUCCESS")).count();
    var bad = new ArrayList<>(checks);
    bad.removeIf(check -> !Set.of("FAILURE", "WARNING").contains(check.get("status").text()));
    int failed = bad.size();
    bad.removeIf(check -> NOT_APPLICABLE.contains(check.get("id").text()));
    report(
        good > 0 && bad.isEmpty(),
        era,
        name + ": " + good + " passed, " + (failed - bad.size()) + " not applicable",
        checks.isEmpty() ? run.err() : Json.pretty(bad));
  }

  private Child node(ListeningServer server, String... arguments) {
    var command = new ArrayList<>(List.of("node"));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("TOKEN", server.token);
    return new Child(builder);
  }

  private void report(boolean ok, String era, String what, String trouble) {
    passed &= ok;
    System.out.println(
        (ok ? "ok     " : "FAILED ") + era + " " + what + (ok ? "" : "\n" + trouble));
  }
}
