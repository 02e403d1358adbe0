package tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lib.host.Json;
import lib.install.Launcher;
import org.junit.jupiter.api.Test;
import tests.mcp.RawClient;
import tests.support.Child;
import tests.support.Result;
import tests.support.WithApi;
import tests.web.Rig;
import tests.web.Script;
import tests.web.StandInSite;

/** One real, trained install, and all that a newcomer does with it. */
class NewcomerTest extends WithApi {
  private Path launcher;

  private Result launch(String... arguments) {
    var command = Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments)).toList();
    return new Child(pplx.builder(command)).finish();
  }

  @Test
  void twoCommandsGiveAnEntryThatWorksInABareEnvironment() throws Exception {
    launcher = pplx.root.resolve("my tools/bin/pplx");
    var other = pplx.write("other/pplx", "#!/bin/sh\n");
    assertTrue(other.toFile().setExecutable(true));
    pplx.env.put("PATH", other.getParent() + ":/usr/bin:/bin");
    var installed = pplx.start("install", "--dir", "my tools/bin").finish().ok();
    installed.prints(launcher.toString()).says("Another pplx comes first");
    assertFalse(installed.err().contains("training failed"), installed::toString);
    assertEquals(List.of(), api.requests(), "training has a server of its own");
    assertFalse(pplx.stored().contains("what is MCP"), "and a home of its own");

    pplx.env.put("PPLX_HOME", pplx.root.resolve("later").toString());
    pplx.env.put("PATH", launcher.getParent() + ":/usr/bin:/bin");
    launch("mcp", "add", "claude-desktop", "--with-key", "--wait", "30")
        .ok()
        .prints("Handshake proved", "perplexity_search");
    startsAsAClientWould();

    pplx.env.put("LANG", "C");
    launch("naïve 東京 😀").ok();
    assertTrue(Json.write(api.sent()).contains("naïve 東京 😀"));
    launch("doctor").ok().prints("ok        launcher: $HOME/my tools/bin/pplx");
    picocliComesFromTheCache();
    browserDriverIsInTheJar();

    launch("uninstall").ok();
    assertEquals(List.of(), List.of(launcher.getParent().toFile().list()));
    pplx.run("history").ok().prints("東京");
  }

  private void startsAsAClientWould() throws IOException {
    var file = lib.mcpconfig.McpClient.CLAUDE_DESKTOP.file(pplx.host());
    var entry = Json.parse(Files.readAllBytes(file)).get("mcpServers").get("pplx");
    var command = new ArrayList<>(List.of(entry.get("command").text()));
    command.addAll(entry.get("args").texts());
    assertEquals(List.of(launcher.toString(), "mcp", "--wait", "30"), command);
    var server = new ProcessBuilder(command).directory(new File("/"));
    server.environment().clear();
    server.environment().putAll(Map.of("HOME", pplx.root.toString(), "PATH", "/usr/bin:/bin"));
    entry
        .get("env")
        .fields()
        .forEach((name, value) -> server.environment().put(name, value.text()));
    try (var client = new RawClient(server).connect(RawClient.CLASSIC)) {
      assertEquals(7, client.tools().size());
      var answer = client.call("search", "query", "jdk").get("structuredContent");
      assertEquals("completed", answer.get("status").text());
      assertEquals(List.of(), client.strays());
    }
  }

  private void browserDriverIsInTheJar() {
    pplx.env.put("PATH", System.getenv("PATH"));
    try (var site = new StandInSite()) {
      site.signIn(pplx).next(Script.answer("From the web."));
      launch("--backend", "web", "jdk?").ok().prints("From the web.");
      Rig.awaitNoProcesses(pplx.home());
    }
  }

  private void picocliComesFromTheCache() throws IOException {
    var installed = Launcher.at(launcher).orElseThrow();
    var command =
        lib.install.Jvm.command(
            List.of(installed.jar()),
            "-XX:AOTCache=" + installed.cache(),
            "-Xlog:class+load",
            "app.pplx",
            "search",
            "jdk");
    var log = new Child(pplx.builder(command)).finish().out();
    assertTrue(log.contains("picocli.CommandLine source: shared objects file"));
    assertEquals(
        List.of(), log.lines().filter(line -> line.matches(".* picocli.*app.jar")).toList());
  }
}
