package tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import lib.host.Json;
import lib.install.Installer;
import lib.install.Jvm;
import lib.install.Launcher;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tests.api.Script;
import tests.mcp.RawClient;
import tests.support.CatalogHost;
import tests.support.Child;
import tests.support.Needs;
import tests.support.PlainJbang;
import tests.support.Result;
import tests.support.WithApi;

/** What someone with only JBang does, on one real release that a loopback server holds. */
class PublishedCatalogTest extends WithApi {
  private static CatalogHost site;
  private PlainJbang jbang;

  @BeforeAll
  static void publish(@TempDir Path scratch) throws IOException {
    site = new CatalogHost(scratch);
  }

  @AfterAll
  static void stopServing() {
    site.close();
  }

  @BeforeEach
  void startAfresh() {
    jbang = new PlainJbang(pplx);
    // The published jar needs no library from anywhere else.
    pplx.env.put("JBANG_REPO", pplx.root.resolve("empty").toString());
    site.state = CatalogHost.State.UP;
    site.requests.clear();
  }

  private static Json catalog(Path folder) throws IOException {
    return Json.parse(Files.readAllBytes(folder.resolve("jbang-catalog.json")));
  }

  private static Path jar(Path folder) throws IOException {
    return folder.resolve(catalog(folder).get("aliases").get("pplx").get("script-ref").text());
  }

  private List<Path> cached(String ending) throws IOException {
    try (var files = Files.walk(pplx.root.resolve("jbang/cache"))) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> file.toString().endsWith(ending))
          .toList();
    }
  }

  private Result run(List<String> command) {
    return new Child(pplx.builder(command).redirectInput(Path.of("/dev/null").toFile())).finish();
  }

  /** Runs the release program from a jar, which spares the test a second compile. */
  private Result release(Path code, String folder, String url) {
    return run(
        Jvm.command(
            List.of(code), "lib.release.release", Needs.checkout().toString(), folder, url));
  }

  @Test
  void firstRunAndDayOldCacheEachTakeTwoRequestsAndNoCompile() throws IOException {
    var wanted = List.of("jbang-catalog.json", jar(site.folder).getFileName().toString());
    var first = jbang.run(site.alias("pplx"), "version").ok().prints("pplx version");
    assertEquals("", first.err());
    assertEquals(wanted, site.requests);
    assertEquals(1, cached(".jsa").size());

    api.otherwise = _ -> new Script("From the catalog.");
    pplx.env.put("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC -Xshare:on");
    jbang.run(site.alias("pplx"), "jdk?").ok().prints("From the catalog.");
    assertEquals(List.of(), cached(".jsa"), "an archive that knows only \"version\" is given up");
    pplx.env.put("JAVA_TOOL_OPTIONS", "-XX:+AutoCreateSharedArchive -XX:SharedArchiveFile=own.jsa");
    jbang.run(site.alias("api"), "jdk?").ok().prints("From the catalog.");
    assertEquals(1, cached(".jsa").size());
    assertEquals(wanted, site.requests);

    pplx.env.remove("JAVA_TOOL_OPTIONS");
    site.requests.clear();
    for (var file : cached("")) {
      assertTrue(
          file.toFile()
              .setLastModified(file.toFile().lastModified() - Duration.ofDays(1).toMillis()));
    }
    jbang.run(site.alias("pplx"), "version").ok();
    assertEquals(wanted, site.requests);
    assertEquals(List.of(), cached(".jsa"), "Java would ignore it beside the new download");
  }

  @Test
  void hintsNameTheCatalogAtATerminalInJsonAndOverMcp() {
    pplx.env.remove("PERPLEXITY_API_KEY");
    var login = "jbang " + site.alias("pplx") + " login";
    jbang.run("--no-cds", site.alias("pplx"), "jdk?").expect(2).says(login);
    var error = jbang.run("--no-cds", site.alias("api"), "search", "--json-errors").expect(2).err();
    assertEquals(
        "See jbang " + site.alias("api") + " search --help",
        Json.parse(error).get("error").get("hint").text());
    var server =
        jbang.builder("--no-cds", site.alias("mcp")).redirectInput(ProcessBuilder.Redirect.PIPE);
    try (var client = new RawClient(server).connect(RawClient.CLASSIC)) {
      var text = Json.write(client.call("search", "query", "jdk"));
      assertTrue(text.contains(login), text);
      assertEquals(List.of(), client.strays());
    }
  }

  @Test
  void everyAliasHasItsScriptsOptionsAndMainClass() throws IOException {
    var aliases = catalog(site.folder).get("aliases").fields();
    assertEquals(catalog(Needs.checkout()).get("aliases").fields().keySet(), aliases.keySet());
    aliases.forEach((name, alias) -> {
      assertEquals("app." + name, alias.get("main").text());
      assertTrue(alias.get("runtime-options").texts().containsAll(Jvm.OPTIONS), name);
    });
    for (var name : List.of("ui", "caffeinate", "dump")) {
      run(Jvm.command(List.of(jar(site.folder)), "app." + name, "--help")).ok().prints("Usage");
    }
  }

  @Test
  void templateMakesAScriptThatCompilesAloneAndFailsInTwoLines() throws IOException {
    jbang.run("init", "-t", site.alias("script"), "mine.java").ok();
    api.next(new Script("From a script.[1]", "https://example.org/a"));
    jbang.run("mine.java", "jdk?").ok().prints("From a script.[1]", "https://example.org/a");
    assertEquals(
        Set.of("mine.jar", jar(site.folder).getFileName().toString()),
        Set.copyOf(cached(".jar").stream().map(file -> file.getFileName().toString()).toList()));
    pplx.env.remove("PERPLEXITY_API_KEY");
    var failed = jbang.run("mine.java").expect(2).says("jbang " + site.alias("pplx") + " login");
    assertEquals(2, failed.err().lines().count(), failed::toString);
  }

  @Test
  void updateSurvivesABadHostAndThenInstallsTheNextRelease() throws IOException {
    var file = pplx.root.resolve("my bin/px");
    var old =
        Installer.install(pplx.host(), file, "app.pplx", List.of(jar(site.folder)), null, _ -> {})
            .launcher();
    var before = jar(site.folder);
    var changed = Files.copy(before, pplx.root.resolve("changed.jar"));
    try (var zip = FileSystems.newFileSystem(changed)) {
      Files.writeString(zip.getPath("new-in-this-release"), "");
    }
    release(changed, site.folder.toString(), site.url()).ok();
    assertNotEquals(before, jar(site.folder));
    assertTrue(Files.exists(before), "a cached catalog or a script may still name it");

    for (var state : List.of(CatalogHost.State.DOWN, CatalogHost.State.CUTS_JARS)) {
      site.state = state;
      run(old.command("update"))
          .expect(3)
          .says(
              state == CatalogHost.State.DOWN ? "could not fetch" : "incomplete",
              site.url(),
              "The launcher is unchanged.");
      assertEquals(old, Launcher.at(file).orElseThrow());
      run(old.command("version")).ok();
    }

    site.state = CatalogHost.State.UP;
    var updated = run(old.command("update")).ok().prints("Installed " + file);
    assertFalse(updated.err().contains("training failed"), updated::toString);
    var launcher = Launcher.at(file).orElseThrow();
    try (var zip = FileSystems.newFileSystem(launcher.jar())) {
      assertTrue(Files.exists(zip.getPath("new-in-this-release")));
    }
    assertEquals(site.url(), launcher.origin().orElseThrow().place());
    run(launcher.command("history", "show", "none")).expect(2).says("'" + file + "' history");
    startsWhateverTheEnvironmentSets(launcher);
  }

  private void startsWhateverTheEnvironmentSets(Launcher launcher) {
    pplx.write("options", "-Xshare:off");
    for (var setting :
        List.of(
            "JAVA_TOOL_OPTIONS=-XX:+UseG1GC",
            "JAVA_TOOL_OPTIONS=-XX:+UseZGC -XX:+PrintCommandLineFlags -Xlog:gc",
            "JAVA_TOOL_OPTIONS=-Xshare:off",
            "JDK_JAVA_OPTIONS=-XX:+UseParallelGC -XX:SharedArchiveFile=none.jsa",
            "JDK_JAVA_OPTIONS=@options",
            "_JAVA_OPTIONS=-XX:+UseG1GC -XX:MinHeapSize=64m")) {
      var command = new ArrayList<>(List.of("env", setting));
      command.addAll(launcher.command("version"));
      assertTrue(run(command).ok().out().matches("pplx version \\S+\n"), setting);
    }
  }

  @Test
  void branchOnGitHubGetsItsShortNameAndBadArgumentsWriteNothing() throws IOException {
    var code = jar(site.folder);
    // Only written into the files: nothing here connects to that address.
    release(code, "out", "https://raw.githubusercontent.com/OWNER/REPO/catalog")
        .ok()
        .says("jbang pplx@OWNER/REPO/catalog");
    for (var url :
        List.of("site", "https://user:secret@example.org/a", "https://example.org/\"a")) {
      release(code, "refused", url).expect(2).says("not a plain http or https URL");
    }
    assertFalse(Files.exists(pplx.root.resolve("refused")));
    pplx.write("clone/pplx.java", "");
    release(code, "clone", site.url()).expect(2).says("is a clone");
  }
}
