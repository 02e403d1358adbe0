package tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lib.host.ApiKey;
import lib.host.Json;
import lib.mcpconfig.McpClient;
import org.junit.jupiter.api.Test;
import tests.api.StandInApi;
import tests.mcp.ListeningServer;
import tests.support.WithApi;

/** {@code mcp config} and {@code mcp add}. */
class McpEntryTest extends WithApi {
  private static final String URL = "http://127.0.0.1:1/mcp";

  private Path launcher(String body) {
    var file = pplx.write(".local/bin/pplx", "#!/bin/sh\n# pplx-launcher app.pplx 0-0\n" + body);
    assertTrue(file.toFile().setExecutable(true));
    return file;
  }

  @Test
  void eachClientGetsItsOwnShapeAndNeverTheKey() {
    var program = launcher("").toString();
    var references =
        Map.of(
            "claude-desktop mcpServers",
            "",
            "claude-code mcpServers",
            "${PERPLEXITY_API_KEY:-}",
            "cursor mcpServers",
            "${env:PERPLEXITY_API_KEY}",
            "vscode servers",
            "${env:PERPLEXITY_API_KEY}",
            "copilot mcpServers",
            "${PERPLEXITY_API_KEY:-}",
            "zed context_servers",
            "",
            "gemini mcpServers",
            "$PERPLEXITY_API_KEY",
            "mcporter mcpServers",
            "${PERPLEXITY_API_KEY:-}");
    references.forEach((client, reference) -> {
      var words = client.split(" ");
      var printed = pplx.run("mcp", "config", "--backend", "api", words[0], "--wait=9").ok();
      var entry = printed.json().get(words[1]).get("pplx");
      assertEquals(program, entry.get("command").text());
      assertEquals(List.of("mcp", "--backend", "api", "--wait=9"), entry.get("args").texts());
      assertEquals(reference, entry.get("env").get(ApiKey.VARIABLE).text());
      assertEquals(pplx.home().toString(), entry.get("env").get("PPLX_HOME").text());
    });
    var open = pplx.run("mcp", "config", "opencode").ok().json().get("mcp").get("pplx");
    assertEquals(List.of(program, "mcp"), open.get("command").texts());
    pplx.env.put("HTTPS_PROXY", "http://me:hush@127.0.0.1:1");
    pplx.run("mcp", "config", "codex").ok().prints("[\"PERPLEXITY_API_KEY\", \"HTTPS_PROXY\"]");
    for (var client : McpClient.values()) {
      var all = pplx.run("mcp", "config", client.toString()).ok().toString();
      assertFalse(all.contains(StandInApi.KEY) || all.contains("hush"), all);
    }
    pplx.run("mcp", "config", "cursor", "--with-key").ok().prints(StandInApi.KEY, "hush");
  }

  @Test
  void anEmptySuffixGoesIntoTheEntry() {
    pplx.env.put("PPLX_PROMPT_SUFFIX", "");
    pplx.run("mcp", "config", "cursor").ok().prints("\"PPLX_PROMPT_SUFFIX\": \"\"");
  }

  @Test
  void mistakesAreUsageErrors() {
    pplx.run("mcp", "config").expect(2).says("claude-desktop");
    pplx.run("mcp", "add", "emacs").expect(2).says("Unknown client \"emacs\"");
    pplx.run("mcp", "config", "cursor", "--wiat", "9").expect(2).says("--wiat");
    pplx.run("mcp", "config", "cursor", "--backend", "apl").expect(2).says("apl");
    pplx.run("mcp", "config", "cursor", "--model", "${env:X}").expect(2).says("variable");
    pplx.run("mcp", "config", "cursor", "--name", "a.b").expect(2).says("a.b");
    pplx.run("mcp", "config", "cursor", "--http", "80").expect(2).says("--url");
    pplx.run("mcp", "config", "cursor", "--url", URL, "--wait=9").expect(2).says("--wait");
    pplx.run("mcp", "config", "claude-desktop", "--url", URL).expect(2).says("Leave out --url");
    pplx.run("mcp", "config", "zed", "--url", URL).expect(2).says("--with-key");
    for (var url :
        List.of("8080", "ftp://localhost/", "http://me:hush@localhost/", URL + "?token=a")) {
      pplx.run("mcp", "config", "cursor", "--url", url).expect(2).says("plain http");
    }
    for (var alias :
        List.of(
            "pplx.java",
            "./pplx",
            "/a/pplx",
            "pplx@/a/c.json",
            "pplx@../c",
            "pplx@file:///c",
            "pplx@https://me:hush@localhost/c")) {
      pplx.run("mcp", "config", "cursor", "--jbang", alias).expect(2).says("no local path");
    }
    pplx.run("mcp", "add", "cursor", "--jbang", "pplx@a/b", "--with-key")
        .expect(2)
        .says("committed");
    pplx.env.remove(ApiKey.VARIABLE);
    pplx.run("mcp", "add", "cursor", "--with-key").expect(2).says("is not set");
  }

  @Test
  void addSaysWhenNoBackendCouldAnswer() {
    pplx.write("lax.json", "{\"a\": 1,}");
    pplx.run("mcp", "add", "claude-desktop", "--file=lax.json")
        .ok()
        .prints("Handshake proved")
        .says("No launcher is installed", "No backend could answer", "login --api", "commas");
    var byReference = pplx.run("mcp", "add", "gemini").ok();
    assertFalse(byReference.err().contains("No backend"), byReference::toString);
    assertTrue(Files.exists(pplx.root.resolve(".gemini/settings.json")));
  }

  @Test
  void eachClientsFileIsWhereItLooks() {
    pplx.run("mcp", "config", "copilot").ok().prints("\"*\"").says(".copilot/mcp-config.json");
    pplx.env.put("GEMINI_CLI_HOME", "g");
    pplx.env.put("COPILOT_HOME", "c");
    assertEquals(pplx.root.resolve("g/.gemini/settings.json"), McpClient.GEMINI.file(pplx.host()));
    assertEquals(pplx.root.resolve("c/mcp-config.json"), McpClient.COPILOT.file(pplx.host()));
    assertEquals(pplx.root.resolve(".config/zed/settings.json"), McpClient.ZED.file(pplx.host()));
  }

  @Test
  void addingAgainNamesWhatIsGoneAndBacksUpOutsideTheProject() throws IOException {
    var old =
        """
        {"mcpServers": {"other": {"env": {"TOKEN": "theirs"}}, "zed":
          {"command": "/old", "args": ["mcp", "--primary", "web", "--wait=9", "--incognito"]}}}
        """;
    var file = pplx.write("project/.mcp.json", old);
    pplx.run("mcp", "add", "--name", "zed", "claude-code", "--file", file.toString(), "--wait", "5")
        .ok()
        .prints("Added zed")
        .says("lacks: --primary web, --incognito.");
    assertEquals(List.of(".mcp.json"), List.of(file.getParent().toFile().list()));
    assertEquals(old, Files.readString(pplx.home().resolve("backups/claude-code-1-.mcp.json")));
  }

  @Test
  void theChoiceOfToolsGoesIntoTheEntry() throws IOException {
    pplx.run("mcp", "add", "zed", "--tools", "official").ok().prints("perplexity_ask");
    var servers =
        Json.parse(Files.readString(McpClient.ZED.file(pplx.host()))).get("context_servers");
    var arguments = servers.get("pplx").get("args").texts();
    assertEquals(
        List.of("mcp", "--tools", "official"),
        arguments.subList(arguments.size() - 3, arguments.size()));
  }

  @Test
  void anHttpEntryNamesItsTokenInEachClientsWay() {
    pplx.env.put("PPLX_MCP_TOKEN", "hush");
    Map.of(
            "claude-code", List.of("\"type\": \"http\"", "Bearer ${PPLX_MCP_TOKEN:-}"),
            "copilot", List.of("\"type\": \"http\"", "Bearer ${PPLX_MCP_TOKEN:-}", "\"tools\""),
            "vscode", List.of("\"type\": \"http\"", "Bearer ${env:PPLX_MCP_TOKEN}"),
            "cursor", List.of("\"url\"", "Bearer ${env:PPLX_MCP_TOKEN}"),
            "opencode", List.of("\"type\": \"remote\"", "Bearer {env:PPLX_MCP_TOKEN}"),
            "gemini", List.of("\"httpUrl\"", "Bearer $PPLX_MCP_TOKEN"),
            "mcporter", List.of("\"baseUrl\"", "Bearer ${PPLX_MCP_TOKEN:-}"),
            "codex", List.of("bearer_token_env_var = \"PPLX_MCP_TOKEN\""))
        .forEach((client, texts) -> {
          var printed = pplx.run("mcp", "config", client, "--url", URL).ok().prints(URL);
          printed.prints(texts.toArray(String[]::new));
          assertFalse(printed.toString().matches("(?s).*(hush|command|PPLX_HOME).*"), client);
        });
    pplx.run("mcp", "config", "zed", "--url", URL, "--with-key").ok().prints("Bearer hush");
  }

  @Test
  void anHttpEntryIsProvedAgainstTheServer() throws IOException {
    var file = pplx.root.resolve(".cursor/mcp.json");
    try (var server = new ListeningServer(pplx.builder(pplx.command("mcp", "--http", "0")))) {
      pplx.run("mcp", "add", "cursor", "--url", URL).expect(2).says("nothing was written");
      pplx.env.put("PPLX_MCP_TOKEN", "wrong");
      pplx.run("mcp", "add", "cursor", "--url=" + server.url).expect(2).says("refused the token");
      assertFalse(Files.exists(file));
      pplx.env.remove("PPLX_MCP_TOKEN");
      pplx.run("mcp", "add", "cursor", "--url", "http://127.0.0.1:" + server.url.getPort())
          .ok()
          .prints("get_result");
      var text = Files.readString(file);
      assertTrue(text.contains(server.url.toString()) && !text.contains(server.token), text);
    }
  }

  @Test
  void aTeamsEntryIsProvedThroughTheJbangOnThePath() throws IOException {
    pplx.env.put("PATH", pplx.root.resolve("bin").toString());
    String[] add = {
      "mcp", "add", "claude-code", "--jbang", "pplx@team/pplx", "--file", "m", "--wait=9"
    };
    pplx.run(add).expect(2).says("jbang is not on the PATH");
    var java = pplx.command("pplx").stream().collect(Collectors.joining("' '", "'", "'"));
    var script = "#!/bin/sh\n[ $1 = pplx@team/pplx ] && shift && exec " + java + " \"$@\"\n";
    assertTrue(pplx.write("bin/jbang", script).toFile().setExecutable(true));
    pplx.run(add).ok().prints("Handshake proved");
    var expected =
        """
        {"mcpServers": {"pplx": {"type": "stdio", "command": "jbang",
          "args": ["pplx@team/pplx", "mcp", "--wait=9"],
          "env": {"PERPLEXITY_API_KEY": "${PERPLEXITY_API_KEY:-}"}}}}
        """;
    assertEquals(Json.parse(expected), Json.parse(Files.readString(pplx.root.resolve("m"))));
  }

  @Test
  void serverThatFailsItsHandshakeIsNotWritten() {
    launcher("echo 'no JDK here' >&2");
    pplx.run("mcp", "add", "cursor").expect(2).says("nothing was written", "no JDK here");
    launcher("read request; echo 'Picked up a banner'");
    pplx.run("mcp", "add", "cursor").expect(2).says("not MCP: Picked up a banner");
    assertFalse(Files.exists(pplx.root.resolve(".cursor")));
  }

  @Test
  void damagedFileIsKeptAndTheEntryPrinted() throws IOException {
    var file = pplx.write("project/mcp.json", "{oops");
    var result = pplx.run("mcp", "add", "cursor", "--file", "project/mcp.json").expect(2);
    assertTrue(result.says("not changed").json().get("mcpServers").get("pplx").isObject());
    assertEquals("{oops", Files.readString(file));
  }
}
