package tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import lib.cli.api.Api;
import lib.host.ApiKey;
import lib.host.Json;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tests.api.StandInApi;
import tests.support.WithApi;

/** {@code login --api} and {@code logout --api}. */
class StoredKeyTest extends WithApi {
  private Path file;

  @BeforeEach
  void unsetTheVariable() {
    pplx.env.remove(ApiKey.VARIABLE);
    file = pplx.home().resolve("api-key");
  }

  private void login() {
    pplx.pipe(StandInApi.KEY, "login", "--api").ok();
  }

  @Test
  void aCheckedKeyIsKeptPrivatelyAndUsedUntilLogout() throws IOException {
    var result = pplx.pipe("\uFEFF\"" + StandInApi.KEY + "\"\r\n", "login", "--api").ok();
    assertFalse(result.toString().contains(StandInApi.KEY));
    assertEquals(0, api.posts().size(), "the check is free");
    assertEquals(StandInApi.KEY + "\n", Files.readString(file));
    assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    pplx.run("q").ok().prints("MCP is a protocol");
    pplx.run("logout", "--api").ok().prints("Removed");
    pplx.run("--backend", "api", "q").expect(2).says("login --api");
    pplx.run("logout", "--api").ok().prints("No key was stored");
  }

  @Test
  void aKeyThatFailsTheCheckLeavesTheOldOne() throws IOException {
    login();
    var refused = pplx.pipe("pplx-mistyped-key", "login", "--api").says("Nothing was stored");
    assertTrue(refused.exitCode() != 0 && !refused.toString().contains("mistyped"));
    pplx.pipe("\n", "login", "--api").expect(2).says("is empty");
    pplx.pipe("$KEY", "login", "--api").expect(2).says("placeholder");
    pplx.pipe("one\ntwo", "login", "--api").expect(2).says("that no key has");
    assertEquals(StandInApi.KEY + "\n", Files.readString(file));
  }

  @Test
  void theVariableWinsUnlessAClientLeftItUnexpanded() {
    pplx.env.put(ApiKey.VARIABLE, "pplx-another-key");
    pplx.pipe(StandInApi.KEY, "login", "--api").ok().says("holds another key");
    pplx.run("q").says("refused the API key");
    pplx.env.put(ApiKey.VARIABLE, "${env:PERPLEXITY_API_KEY}");
    pplx.run("q").ok();
  }

  @Test
  void theApiScriptHasBothCommands() {
    pplx.program = Api.program();
    login();
    pplx.run("q").ok();
    pplx.run("logout", "--api").ok().prints("Removed");
  }

  @Test
  void aDamagedFileIsNamed() {
    pplx.write("state/api-key", "");
    pplx.run("--backend", "api", "q").expect(2).says("api-key holds no key");
  }

  @Test
  void claudeDesktopNeedsNoCopy() throws IOException {
    login();
    pplx.env.put(ApiKey.VARIABLE, StandInApi.KEY);
    var added = pplx.run("mcp", "add", "claude-desktop", "--file", "c.json").ok();
    assertFalse(added.err().matches("(?s).*(No backend|lack).*"), added::toString);
    assertFalse(Files.readString(pplx.root.resolve("c.json")).contains(StandInApi.KEY));
  }

  @Test
  void theStoredKeyIsBlankedWhicheverKeyIsInUse() throws IOException {
    login();
    pplx.run("-f", file.toString(), "is " + StandInApi.KEY + " mine?").ok();
    assertFalse(Json.write(api.sent()).contains(StandInApi.KEY));
    Files.writeString(file, "pplx-the-idle-key");
    pplx.env.put(ApiKey.VARIABLE, StandInApi.KEY);
    pplx.run("is pplx-the-idle-key mine?").ok();
    assertFalse(Json.write(api.sent()).contains("idle"));
    assertFalse(pplx.run("-f", "pplx-the-idle-key", "q").expect(2).err().contains("idle"));
    Files.delete(file);
    assertFalse(pplx.stored().contains("idle") || pplx.stored().contains(StandInApi.KEY));
  }
}
