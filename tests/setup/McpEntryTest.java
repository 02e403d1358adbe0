package tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import lib.host.ApiKey;
import lib.mcpconfig.McpClient;
import org.junit.jupiter.api.Test;
import tests.api.StandInApi;
import tests.support.WithApi;

/** {@code mcp config} and {@code mcp add}. */
class McpEntryTest extends WithApi {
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
            "claude-desktop mcpServers", "",
            "claude-code mcpServers", "${PERPLEXITY_API_KEY:-}",
            "cursor mcpServers", "${env:PERPLEXITY_API_KEY}",
            "vscode servers", "${input:pplx-key}",
            "gemini mcpServers", "$PERPLEXITY_API_KEY",
            "mcporter mcpServers", "${PERPLEXITY_API_KEY:-}");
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
    pplx.run("mcp", "config", "codex").ok().prints("[\"HTTPS_PROXY\", \"PERPLEXITY_API_KEY\"]");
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
    pplx.env.remove(ApiKey.VARIABLE);
    pplx.run("mcp", "add", "cursor", "--with-key").expect(2).says("is not set");
  }

  @Test
  void addSaysWhenNoBackendCouldAnswer() {
    pplx.write("lax.json", "{\"a\": 1,}");
    pplx.run("mcp", "add", "claude-desktop", "--file=lax.json")
        .ok()
        .prints("Handshake proved")
        .says("No launcher is installed", "No backend could answer", "--with-key", "commas");
    var byReference = pplx.run("mcp", "add", "gemini").ok();
    assertFalse(byReference.err().contains("No backend"), byReference::toString);
    assertTrue(Files.exists(pplx.root.resolve(".gemini/settings.json")));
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
