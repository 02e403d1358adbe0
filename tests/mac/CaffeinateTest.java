package tests.mac;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import lib.cli.mac.CaffeinateSteps;
import lib.core.Failure;
import lib.host.Json;
import lib.host.Terminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tests.support.Sandbox;

class CaffeinateTest {
  private Sandbox sandbox;
  private StandInMac mac;
  private StandInPrograms system;
  private Path plist;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    sandbox = new Sandbox(folder);
    mac = new StandInMac(sandbox);
    system = mac.programs;
    plist = folder.resolve("Library/LaunchAgents/com.pplx.caffeinate.plist");
    sandbox.terminal = _ -> true;
    // As an MCP client or launchd would leave it: the system's folders must still be found.
    sandbox.env.remove("PATH");
  }

  @AfterEach
  void stop() throws IOException {
    mac.close();
  }

  private String run(boolean dryRun, String typed, Consumer<CaffeinateSteps> command) {
    var out = new ByteArrayOutputStream();
    var host = sandbox.host(new ByteArrayInputStream(typed.getBytes(UTF_8)), out, out);
    command.accept(new CaffeinateSteps(mac.os(host), dryRun));
    host.out().flush();
    return out.toString(UTF_8);
  }

  private String run(Consumer<CaffeinateSteps> command) {
    return run(false, "", command);
  }

  private String failure(Consumer<CaffeinateSteps> command) {
    return assertThrows(Failure.class, () -> run(command)).getMessage();
  }

  @ParameterizedTest
  @ValueSource(strings = {"300", "immediate"})
  void setupAndRemoveCanEachRunTwiceAndLeaveTheLockAsFound(String setting) {
    system.screenLock = setting;
    var said = run(false, "yes\n", steps -> steps.setUp(false));
    assertTrue(said.matches("(?s).*without a password.*\\[y/N].*caffeinate remove\n"), said);
    assertTrue(run(steps -> steps.setUp(true)).contains("already running"));
    assertEquals(
        Json.object(
            "installed", true, "running", true, "screen_lock", "off", "saved_screen_lock", setting),
        Json.parse(run(steps -> steps.status(true))).value());
    run(CaffeinateSteps::remove);
    assertTrue(run(CaffeinateSteps::remove).contains("not installed"));
    assertEquals(
        List.of(setting, false, false, 2),
        List.of(
            system.screenLock, system.agentLoaded, Files.exists(plist), system.passwordPrompts));
  }

  @Test
  void lockStaysOnWithoutYes() {
    assertTrue(run(false, "\n", steps -> steps.setUp(false)).contains("It stays on"));
    sandbox.terminal = Terminal.NONE;
    assertTrue(run(false, "y\n", steps -> steps.setUp(false)).contains("It stays on"));
    assertTrue(failure(steps -> steps.setUp(true)).contains("needs a terminal"));
    assertEquals(
        List.of("300", 0, true),
        List.of(system.screenLock, system.passwordPrompts, system.agentLoaded));
  }

  @Test
  void dryRunsChangeNothing() {
    assertTrue(run(true, "y\n", steps -> steps.setUp(true)).contains("Would turn it off"));
    assertFalse(Files.exists(plist) || Files.exists(sandbox.home()) || system.agentLoaded);
    run(steps -> steps.setUp(true));
    assertTrue(run(true, "", CaffeinateSteps::remove).contains("back to on, after 300 s"));
    assertTrue(Files.exists(plist) && system.agentLoaded && system.screenLock.equals("off"));
  }

  @Test
  void wrongPasswordIsNoticedAndTheWayBackIsKept() {
    system.passwordAccepted = false;
    assertEquals("The screen lock is still on, after 300 s.", failure(steps -> steps.setUp(true)));
    system.passwordAccepted = true;
    run(steps -> steps.setUp(true));
    system.passwordAccepted = false;
    assertEquals("The screen lock is still off.", failure(CaffeinateSteps::remove));
    system.passwordAccepted = true;
    run(CaffeinateSteps::remove);
    assertEquals("300", system.screenLock);
  }

  @Test
  void lockThatTheUserSetIsLeftAlone() {
    run(steps -> steps.setUp(true));
    system.screenLock = "5";
    run(CaffeinateSteps::remove);
    assertEquals("5", system.screenLock);
    system.screenLock = "off";
    run(steps -> steps.setUp(true));
    assertTrue(run(CaffeinateSteps::remove).contains("no record"));
    assertEquals(List.of("off", 1), List.of(system.screenLock, system.passwordPrompts));
  }

  @Test
  void damagedRecordIsNeverPassedOn() {
    system.screenLock = "off";
    sandbox.write("state/screen-lock.json", "{\"screen_lock\": \"-help\"}");
    assertTrue(failure(CaffeinateSteps::remove).contains("no longer says"));
  }

  @Test
  void olderAgentIsReplacedOnceItHasStopped() {
    sandbox.write("Library/LaunchAgents/com.pplx.caffeinate.plist", "<plist/>");
    system.agentLoaded = true;
    system.slowToStop = 2;
    assertTrue(run(steps -> steps.setUp(false)).contains("caffeinate is running"));
    assertTrue(system.agentLoaded);
  }

  @Test
  void withNobodyLoggedInTheAgentWaitsAndCanBeRemoved() {
    system.guiLogin = false;
    assertTrue(failure(steps -> steps.setUp(false)).contains("nobody is logged in"));
    assertTrue(Files.exists(plist));
    run(CaffeinateSteps::remove);
    assertFalse(Files.exists(plist));
  }
}
