package tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import lib.host.ApiKey;
import lib.host.Json;
import lib.mcpconfig.ConfigFile;
import lib.mcpconfig.McpClient;
import lib.mcpconfig.ServerAccess;
import lib.mcpconfig.ServerAccess.ByCommand;
import lib.mcpconfig.ServerAccess.ByUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tomlj.Toml;
import org.tomlj.TomlVersion;

/** Adding the entry to files as their owners keep them. */
class ConfigFileTest {
  private static final ByCommand SERVER =
      new ByCommand(List.of("/my \"bin\"/pplx", "mcp"), Map.of(), List.of(ApiKey.VARIABLE), false);
  private static final String TOML =
      """
      [mcp_servers.pplx]
      command = "/my \\"bin\\"/pplx"
      args = ["mcp"]
      env_vars = ["PERPLEXITY_API_KEY"]
      startup_timeout_sec = 60
      tool_timeout_sec = 300
      """;

  @TempDir Path folder;

  private String add(McpClient client, String text) throws Exception {
    return add(client, SERVER, text);
  }

  private String add(McpClient client, ServerAccess server, String text) throws Exception {
    var file = Files.writeString(folder.resolve("config"), text);
    ConfigFile.read(client, "pplx", server, file).write(folder.resolve("home"));
    assertFalse(
        ConfigFile.read(client, "pplx", server, file).changes(), "a second time changes nothing");
    return Files.readString(file);
  }

  private void refused(McpClient client, String text, String why) throws IOException {
    var said = assertThrows(ConfigFile.Untouchable.class, () -> add(client, text)).getMessage();
    assertTrue(said.contains(why), said);
    assertEquals(text, Files.readString(folder.resolve("config")));
  }

  private static String mode(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  @Test
  void aNumberPastAllBoundsIsRefusedPlainly() throws IOException {
    refused(McpClient.CURSOR, "{\"mcpServers\": {\"pplx\": {\"n\": 1e999999999999}}}", "number");
  }

  @Test
  void commentsLayoutAndNumbersStay() throws Exception {
    var head = "// mine\r\n{\r\n\t\"big\": 1.10e400, /* why */\r\n\t\"mcpServers\": {";
    var tail = "\r\n\t\t\"other\": {\"command\": \"x\",}, // keep\r\n\t},\r\n}";
    var after = add(McpClient.CURSOR, "\uFEFF" + head + tail);
    assertTrue(after.startsWith(head + "\r\n\t\t\"pplx\": {\r\n\t\t\t\"command\""), after);
    assertTrue(after.endsWith("\r\n\t\t}," + tail), after);
  }

  @Test
  void anyJsonKeepsAllButTheEntry() throws Exception {
    var random = new Random(7);
    var alone = Json.parse(ConfigFile.example(McpClient.GEMINI, "pplx", SERVER)).get("mcpServers");
    for (int i = 0; i < 150; i++) {
      var servers = Json.object("a", value(random, 3), "pplx", random.nextBoolean() ? null : "old");
      var root = Json.object("x", value(random, 3), "mcpServers", servers, "y", value(random, 3));
      var after = add(McpClient.GEMINI, i % 2 == 0 ? Json.write(root) : Json.pretty(root));
      servers.put("pplx", alone.get("pplx"));
      assertEquals(Json.parse(Json.write(root)), Json.parse(after), after);
    }
  }

  private static Object value(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 5)) {
      case 0 -> List.of("}", "// \"no\"", "東京 😀\\", "x".repeat(5000)).get(random.nextInt(4));
      case 1 -> random.nextLong();
      case 2 -> Map.of();
      case 3 -> List.of(value(random, depth - 1), value(random, depth - 1));
      default -> Json.object("pplx", value(random, depth - 1), "mcpServers", true);
    };
  }

  @Test
  void emptyFilesAndSectionsAreFilled() throws Exception {
    var expected = Json.parse(ConfigFile.example(McpClient.CURSOR, "pplx", SERVER));
    for (var text :
        List.of("", " \n", "{}", "{ }", "{\"mcpServers\":{}}", "{\"mcpServers\":null}")) {
      assertEquals(expected, Json.parse(add(McpClient.CURSOR, text)), text);
    }
  }

  @Test
  void anOldEntryKeepsItsKeyAndSettingsButNotItsWrongShape() throws Exception {
    var old =
        """
        {"mcp": {"pplx": {"type": "stdio", "command": "pplx", "args": ["mcp"], "timeout": 9,
          "env": {"PERPLEXITY_API_KEY": "mine"}}}}\
        """;
    var expected =
        """
        {"type": "local", "command": ["/my \\"bin\\"/pplx", "mcp"], "enabled": true, "timeout": 9,
         "environment": {"PERPLEXITY_API_KEY": "mine"}}\
        """;
    assertEquals(
        Json.parse(expected), Json.parse(add(McpClient.OPENCODE, old)).get("mcp").get("pplx"));
  }

  @Test
  void openCode2GetsNoNumericTimeOut() throws Exception {
    var after = Json.parse(add(McpClient.OPENCODE, "{\"mcp\": {\"servers\": {}}}")).get("mcp");
    assertEquals(
        Set.of("type", "command", "environment"),
        after.get("servers").get("pplx").fields().keySet());
  }

  @Test
  void vsCodeLosesOurPromptAndKeepsItsInputs() throws Exception {
    var head = "{\"inputs\": [/* mine */ {\"id\": \"theirs\"},], \"servers\": {\"pplx\": ";
    var after =
        add(
            McpClient.VSCODE,
            head + "{\"env\": {\"PERPLEXITY_API_KEY\": \"${input:pplx-key}\"}}}}");
    assertTrue(after.startsWith(head) && after.contains("${env:PERPLEXITY_API_KEY}"), after);
    assertFalse(after.contains("${input:"), after);
  }

  @Test
  void keysOfTheOtherTransportGo() throws Exception {
    var remote =
        """
        [mcp_servers.pplx]
        url = "https://example.org/mcp"
        bearer_token_env_var = "THEIRS"
        oauth_resource = "x"
        env_http_headers = { A = "B" }
        [mcp_servers.pplx.http_headers]
        X-Token = "theirs"
        """;
    assertEquals(TOML, add(McpClient.CODEX, remote));
    var byUrl = new ByUrl(URI.create("http://127.0.0.1:1/mcp"), null, false);
    for (var old : List.of(remote, TOML + "cwd = '/'\nenv = { A = 'b' }\n")) {
      assertEquals(
          Set.of(
              "[mcp_servers.pplx]",
              "url = \"http://127.0.0.1:1/mcp\"",
              "bearer_token_env_var = \"PPLX_MCP_TOKEN\"",
              "startup_timeout_sec = 60",
              "tool_timeout_sec = 300"),
          Set.copyOf(add(McpClient.CODEX, byUrl, old).lines().toList()));
    }
  }

  @Test
  void codexKeepsATableAmongItsVariables() throws Exception {
    var table = "{ name = \"A\", source = \"remote\" }";
    var after = add(McpClient.CODEX, "[mcp_servers.pplx]\nenv_vars = [" + table + "]\n");
    assertTrue(after.contains("env_vars = [" + table + ", \"PERPLEXITY_API_KEY\"]"), after);
  }

  @Test
  void aTeamsEntryKeepsNoValueOfTheOldOne() throws Exception {
    var old =
        """
        {"mcpServers": {"pplx": {"command": "/me/pplx", "cwd": "/me", "timeout": 9, "env":
          {"PERPLEXITY_API_KEY": "mine", "PPLX_HOME": "/me", "A": "${A:-mine}", "B": "${B}"}}}}
        """;
    var expected =
        """
        {"type": "stdio", "command": "jbang", "args": ["pplx@team/pplx", "mcp"], "timeout": 9,
         "env": {"B": "${B}", "PERPLEXITY_API_KEY": "${PERPLEXITY_API_KEY:-}"}}
        """;
    var after =
        add(McpClient.CLAUDE_CODE, ByCommand.throughJbang("pplx@team/pplx", List.of()), old);
    assertEquals(Json.parse(expected), Json.parse(after).get("mcpServers").get("pplx"));
  }

  @Test
  void whatCannotBeKeptIsLeftAlone() throws Exception {
    refused(McpClient.CURSOR, "{\n\"mcpServers\": {", "line 2");
    refused(McpClient.CURSOR, "[]", "not a JSON object");
    refused(McpClient.CURSOR, "{} {}", "more follows");
    refused(McpClient.CURSOR, "{\"mcpServers\": []}", "mcpServers is not");
    refused(McpClient.CURSOR, "{\"mcpServers\": {\"pplx\": {/* mine */}}}", "comments");
    refused(McpClient.CODEX, "a = 1\nb = \"open\n", "line 2");
    refused(McpClient.CODEX, "[[mcp_servers]]\n", "not a plain table");
    refused(McpClient.CODEX, "a = " + "[".repeat(100_000), "not valid TOML");
    refused(McpClient.CODEX, "[mcp_servers.pplx]\nurl = 'x' # mine\n", "comments");
  }

  @Test
  void tomlStaysReadableForAParserOfVersionOne() throws Exception {
    var wide = "[mcp_servers.pplx.environment]\nA = '%1$s'\nB = '%1$s'\n".formatted("x".repeat(70));
    var after = add(McpClient.CODEX, wide);
    assertEquals(List.of(), Toml.parse(after, TomlVersion.V1_0_0).errors(), after);
    var newer = "a = {\n  b = 1,\n}\n";
    assertTrue(add(McpClient.CODEX, newer).startsWith(newer));
  }

  @Test
  void tomlKeepsEveryOtherLine() throws Exception {
    var head = "# mine\nnote = '''\n[mcp_servers.pplx]\n''''\nlist = [\n  [1], # one\n]\n";
    assertEquals(head + "\n" + TOML, add(McpClient.CODEX, head));
    var tail = "# next\n[mcp_servers.pplx2]\nat = 1979-05-27 07:32:00Z\n";
    var old = "[ mcp_servers.\"pplx\" ]\ncommand = \"old\" # mine\nn = 0x1F\n";
    var env = "[mcp_servers.pplx.env]\nA = \"\\u00e9\"\n";
    var rest = TOML.substring(TOML.indexOf("args"));
    assertEquals(
        head + old.replace("old", "/my \\\"bin\\\"/pplx") + rest + env + tail,
        add(McpClient.CODEX, head + old + env + tail));
    var windows = "[mcp_servers]\r\nb.command = 'b'\r\n";
    assertEquals(windows + "\r\n" + TOML.replace("\n", "\r\n"), add(McpClient.CODEX, windows));
    var inline = add(McpClient.CODEX, "mcp_servers = { a = { command = 'x' } }\n");
    assertTrue(inline.startsWith("mcp_servers = { a = { command = 'x' }, pplx = {"), inline);
  }

  @Test
  void damagedTextIsAddedToOrRefusedButNeverACrash() throws Exception {
    var random = new Random(11);
    var json =
        "{\"a\": [1, \"\\u00e9\"], /* c */ \"mcpServers\": {\"pplx\": {\"env\": {\"A\": 1}}}}";
    int added = 0;
    for (int i = 0; i < 600; i++) {
      var text = new StringBuilder(i % 2 == 0 ? json : TOML + "b = { c = \"\"\"d\\\n\"\"\" }");
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(3), "" + "\"'[]{},.=#\\\n".charAt(random.nextInt(12)));
      var file = Files.writeString(folder.resolve("config"), text);
      try {
        ConfigFile.read(i % 2 == 0 ? McpClient.CURSOR : McpClient.CODEX, "pplx", SERVER, file);
        added++;
      } catch (ConfigFile.Untouchable e) {
        assertFalse(e.getMessage().contains("null"), e::getMessage);
      }
    }
    assertTrue(added > 30 && added < 570, "both outcomes occur");
  }

  @Test
  void linksModesAndEveryBackupStayAndAKeyIsPrivate() throws Exception {
    var real = Files.writeString(folder.resolve("real"), "{}");
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r--r--"));
    var link = Files.createSymbolicLink(folder.resolve("link"), real);
    var first =
        ConfigFile.read(McpClient.CURSOR, "pplx", SERVER, link)
            .write(folder.resolve("home"))
            .orElseThrow();
    assertEquals("rw-r--r--", mode(real));
    var keyed =
        new ByCommand(SERVER.command(), Map.of(ApiKey.VARIABLE, "pplx-secret"), List.of(), false);
    var second =
        ConfigFile.read(McpClient.CURSOR, "pplx", keyed, link)
            .write(folder.resolve("home"))
            .orElseThrow();
    assertTrue(Files.isSymbolicLink(link) && Files.readString(real).contains("pplx-secret"));
    assertEquals("{}", Files.readString(first));
    assertEquals(folder.resolve("home/backups/cursor-2-link"), second);
    assertEquals("rw------- rw-------", mode(real) + " " + mode(second));
  }
}
