package tests.layout;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.host.Json;
import org.junit.jupiter.api.Test;
import tests.support.Needs;

/** The shape of the project: who may use whom, and indexes that work over HTTP. */
class LayoutTest {
  private static final Path ROOT = Needs.checkout();

  /** What each package may use besides core and host. The commands may use all. */
  private static final Map<String, String> ARROWS =
      Map.ofEntries(
          Map.entry("store", ""),
          Map.entry("api", ""),
          Map.entry("web", ""),
          Map.entry("mac", ""),
          Map.entry("desktop", "mac"),
          Map.entry("render", ""),
          Map.entry("install", ""),
          Map.entry("release", "install render"),
          Map.entry("mcpconfig", ""),
          Map.entry("columns", ""),
          Map.entry("client", "api store"),
          Map.entry("batch", "client store columns render"),
          Map.entry("agent", "client"),
          Map.entry("backends", "store web desktop"),
          Map.entry("script", "client api backends"),
          Map.entry("chat", "client store agent render verify"),
          Map.entry("verify", "client render"),
          Map.entry("mcp", "client store"));

  private static List<Path> sources() throws IOException {
    try (var files = Files.walk(ROOT.resolve("lib"))) {
      return files.filter(file -> file.toString().endsWith(".java")).toList();
    }
  }

  private static List<String> directive(Path file, String name) throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> line.startsWith("//" + name + " "))
        .flatMap(line -> Stream.of(line.split(" +")).skip(1))
        .toList();
  }

  /**
   * JBang does not see that two relative paths lead to one file, and reads it again for each. With
   * every package naming all that it uses, that came to thousands of reads at each start.
   */
  private static Set<Path> reach(Path file, Set<Path> found) throws IOException {
    assertTrue(found.add(file), "one script reaches " + file + " by two paths");
    for (var source : directive(file, "SOURCES")) {
      reach(file.resolveSibling(source).normalize(), found);
    }
    return found;
  }

  private static Set<String> packagesUsedBy(Path file) throws IOException {
    return Pattern.compile("\\blib((?:\\.[a-z]+)+)\\.[A-Z]")
        .matcher(Files.readString(file))
        .results()
        .map(use -> use.group(1).substring(1))
        .collect(Collectors.toSet());
  }

  private static Map<String, Json> aliases() throws IOException {
    return Json.parse(Files.readAllBytes(ROOT.resolve("jbang-catalog.json")))
        .get("aliases")
        .fields();
  }

  @Test
  void dependenciesFollowTheArrows() throws IOException {
    for (var file : sources()) {
      var own = ROOT.relativize(file).getName(1).toString();
      var allowed =
          own.equals("core") ? "" : own.equals("host") ? "core" : "core host " + ARROWS.get(own);
      for (var used : packagesUsedBy(file)) {
        var top = used.split("\\.")[0];
        assertTrue(
            own.equals("cli") || top.equals(own) || List.of(allowed.split(" ")).contains(top),
            file + " uses " + used);
      }
      assertFalse(
          own.equals("core")
              && Pattern.compile("(?m)^import (?!(static )?java\\.|org\\.jspecify)")
                  .matcher(Files.readString(file))
                  .find(),
          file::toString);
    }
  }

  @Test
  void everyFileIsInItsIndexAndNoIndexHasAGlob() throws IOException {
    for (var file : sources()) {
      var listed = directive(file.resolveSibling("package-info.java"), "SOURCES");
      assertTrue(
          file.endsWith("package-info.java") || listed.contains(file.getFileName().toString()),
          file + " is not in its index");
      listed.forEach(
          source -> assertTrue(Files.isRegularFile(file.resolveSibling(source)), source));
    }
  }

  @Test
  void eachOfTheSixScriptsReachesAllThatItUsesOnce() throws IOException {
    assertEquals(Set.of("pplx", "api", "ui", "mcp", "caffeinate", "dump"), aliases().keySet());
    var entries =
        new ArrayList<>(
            aliases().values().stream().map(alias -> alias.get("script-ref").text()).toList());
    entries.add("lib/script/package-info.java");
    for (var entry : entries) {
      var reached = reach(ROOT.resolve(entry), new HashSet<>());
      for (var file : reached) {
        for (var used : packagesUsedBy(file)) {
          assertTrue(
              reached.contains(
                  ROOT.resolve("lib/" + used.replace('.', '/') + "/package-info.java")),
              entry + " lacks " + used + " for " + file);
        }
      }
    }
  }

  @Test
  void apiScriptPullsInNoOtherBackendOrFrontEnd() throws IOException {
    for (var file : reach(ROOT.resolve("api.java"), new HashSet<>())) {
      assertFalse(
          ROOT.relativize(file)
              .toString()
              .matches("lib/(cli/)?(web|ui|mac|desktop|mcp|chat|agent)/.*"),
          file::toString);
    }
  }

  @Test
  void noTwoClassesShareAName() throws IOException {
    var declaration =
        Pattern.compile("(?m)^ *(?:[a-z]+ )*(?:class|record|enum|interface) ([A-Z]\\w+)");
    var seen = new HashSet<String>();
    for (var file : sources()) {
      declaration
          .matcher(Files.readString(file))
          .results()
          .map(found -> found.group(1))
          // A builder is always called by the name of what it builds.
          .filter(name -> !name.equals("Builder"))
          .forEach(name -> assertTrue(seen.add(name), () -> name + " again, in " + file));
    }
    assertTrue(seen.contains("Client"));
  }

  @Test
  void eachLibraryIsNamedOnce() throws IOException {
    var seen = new HashSet<String>();
    for (var file : sources()) {
      directive(file, "DEPS")
          .forEach(library ->
              assertTrue(seen.add(library.substring(0, library.lastIndexOf(':'))), library));
    }
    assertTrue(seen.contains("info.picocli:picocli"));
  }
}
