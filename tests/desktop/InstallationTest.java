package tests.desktop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Question;
import lib.core.StopSignal;
import lib.desktop.DesktopBackend;
import lib.desktop.TreeDump;
import lib.host.Host;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.mac.StandInMac;
import tests.support.Sandbox;

class InstallationTest {
  @TempDir Path folder;

  @Test
  void offMacEverythingSaysSoAndExitsWithTwo() {
    assumeTrue(!Host.isMac(), "this is a Mac");
    var sandbox = new Sandbox(folder);
    for (var line :
        List.of(
            "dump",
            "caffeinate setup",
            "caffeinate remove --dry-run",
            "caffeinate status",
            "setup-caffeinate",
            "remove-caffeinate",
            "--backend desktop hello there",
            "status --backend desktop",
            "models --backend desktop")) {
      sandbox.run(line.split(" ")).expect(2).says("needs macOS", "pplx login --api");
    }
    sandbox.run("dump", "--depth", "0").expect(2).says("--depth");
    var backend = new DesktopBackend(sandbox.host());
    assertFalse(backend.isSetUp());
    assertEquals(Optional.empty(), backend.unattendedWarning());
    assertEquals(Map.of(), backend.quota());
  }

  @Test
  void currentAppWinsAndOtherAppsDoNotCount() throws IOException {
    try (var mac = new StandInMac(new Sandbox(folder))) {
      var backend = new DesktopBackend(mac.os(), AppContract.QUICK);
      mac.install("Perplexity Comet.app", "ai.perplexity.comet", false);
      assertFalse(backend.isSetUp());
      var failure =
          assertThrows(
              Failure.class, () -> backend.ask(Question.of("q"), Events.NONE, new StopSignal()));
      assertEquals(
          "The Perplexity app is not in /Applications or ~/Applications.", failure.getMessage());
      mac.install("Perplexity 2.app", "ai.perplexity.mac", false);
      assertEquals("ai.perplexity.mac", backend.status().get("app"));
      mac.install("Perplexity.app", "ai.perplexity.macv3", true);
      assertEquals("ai.perplexity.macv3", backend.status().get("app"));
      assertFalse(mac.isRunning());
      assertTrue(backend.unattendedWarning().orElseThrow().contains("pplx caffeinate setup"));
      mac.programs.agentLoaded = true;
      assertEquals(Optional.empty(), backend.unattendedWarning());
    }
  }

  @Test
  void dumpHidesTheUsersWordsUnlessFull() throws IOException {
    try (var app = StandInApp.current(new Sandbox(folder))) {
      app.willAnswer("Claude is my secret\u001b[2J friend.", List.of());
      new DesktopBackend(app.os(), AppContract.QUICK)
          .ask(Question.of("secret"), Events.NONE, new StopSignal());
      app.composer = "secret draft";
      app.sendLabel = "paper-plane";
      app.show(app.threads.getFirst());
      var tree = TreeDump.read(app.os(), 30, false);
      for (var hidden : List.of(TreeDump.outline(tree), Json.write(tree))) {
        Stream.of("secret", "private", "Ada")
            .forEach(word -> assertFalse(hidden.contains(word), hidden));
        Stream.of("New Session", "paper-plane", "<6 characters>")
            .forEach(word -> assertTrue(hidden.contains(word), hidden));
      }
      var full = TreeDump.outline(TreeDump.read(app.os(), 30, true));
      assertTrue(
          full.contains(
              "        AXButton description=\"Search\" value=\"On\" actions=[\"AXPress\"]\n"),
          full);
      assertTrue(full.contains("private topic 1") && full.contains("my secret\\u001B[2J"), full);
    }
  }

  @Test
  void dumpIsBoundedInDepthAndEndsOnLoops() throws IOException {
    try (var app = StandInApp.legacy(new Sandbox(folder))) {
      assertTrue(
          TreeDump.outline(TreeDump.read(app.os(), 1, false))
              .endsWith("AXStandardWindow\" children_left_out=1\n"));
      app.cyclic = true;
      assertTrue(
          TreeDump.outline(TreeDump.read(app.os(), 63, false))
              .contains("AXStandardWindow\" cycle=true"));
      app.hasDisplay = false;
      assertTrue(
          TreeDump.outline(TreeDump.read(app.os(), 63, false))
              .endsWith("\nAXApplication\n  AXApplication cycle=true\n"));
      app.quit();
      assertEquals(
          "The Perplexity app is not running.",
          assertThrows(Failure.class, () -> TreeDump.read(app.os(), 5, false)).getMessage());
    }
  }
}
