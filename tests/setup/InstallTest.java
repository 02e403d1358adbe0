package tests.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import lib.core.Failure;
import lib.host.CodeOrigin;
import lib.install.AppJar;
import lib.install.Installer;
import lib.install.Jvm;
import lib.install.Launcher;
import org.junit.jupiter.api.Test;
import tests.support.Child;
import tests.support.Needs;
import tests.support.Result;
import tests.support.WithApi;

/** Installing, without the seconds that training takes: see {@link NewcomerTest} for that. */
class InstallTest extends WithApi {
  private Path jar(String name, String... namesAndTexts) throws IOException {
    var file = pplx.root.resolve(name);
    try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (int i = 0; i < namesAndTexts.length; i += 2) {
        zip.putNextEntry(new ZipEntry(namesAndTexts[i]));
        zip.write(namesAndTexts[i + 1].getBytes(UTF_8));
      }
    }
    return file;
  }

  private Launcher install(String code) throws IOException {
    return Installer.install(
            pplx.host(),
            pplx.root.resolve("bin/pplx"),
            "app.pplx",
            List.of(jar("code.jar", "code", code)),
            null,
            launcher -> Files.writeString(launcher.cache(), "trained"))
        .launcher();
  }

  private Result start(Path launcher, String... arguments) {
    var command = Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments)).toList();
    return new Child(pplx.builder(command)).finish();
  }

  @Test
  void launcherHasExactlyTheOptionsOfTheDirectives() throws IOException {
    var directives = new TreeSet<String>();
    try (var files = Files.walk(Needs.checkout().resolve("lib"))) {
      for (var index : files.filter(file -> file.endsWith("package-info.java")).toList()) {
        Files.readAllLines(index).stream()
            .filter(line -> line.startsWith("//JAVA_OPTIONS ") && !line.contains("Archiv"))
            .forEach(line -> Stream.of(line.split(" +")).skip(1).forEach(directives::add));
      }
    }
    assertEquals(directives, new TreeSet<>(Jvm.OPTIONS));
  }

  @Test
  void newCodeNeverMeetsAnOldCache() throws IOException {
    var first = install("one");
    var second = install("two");
    assertNotEquals(first.cache(), second.cache());
    assertEquals(Optional.of(second), Launcher.at(second.file()));
    assertFalse(Files.exists(first.cache()));
    assertTrue(Files.exists(first.jar()), "a running server may still read it");
    install("three");
    assertFalse(Files.exists(first.jar()));
  }

  @Test
  void anotherProgramIsNeitherReplacedNorRemoved() throws IOException {
    var theirs = pplx.write(".local/bin/pplx", "#!/bin/sh\necho theirs\n");
    pplx.run("install").expect(2).says("another program", "--name");
    pplx.run("uninstall").expect(2).says("another program");
    assertEquals("#!/bin/sh\necho theirs\n", Files.readString(theirs));
    Files.createSymbolicLink(theirs.resolveSibling("link"), Path.of("nowhere"));
    pplx.run("install", "--name", "link").expect(2).says("another program");
    pplx.run("install", "--name", "../up").expect(2).says("cannot be a command's name");
    pplx.run("install", "--dir", "a:b").expect(2).says("--dir");
    pplx.run("install", "--dir", theirs + "/under").expect(2).says("Cannot install");
  }

  @Test
  void uninstallFindsTheLauncherAndKeepsTheData() throws IOException {
    install("one");
    pplx.run("config", "set", "backend", "api").ok();
    pplx.run("uninstall").ok().prints("Removed");
    assertEquals(List.of(), List.of(pplx.root.resolve("bin").toFile().list()));
    pplx.run("config", "get", "backend").ok().prints("api");
    pplx.run("uninstall").ok().says("nothing was removed");
  }

  @Test
  void untrainedLauncherWorksAndOutlivesItsJdk() throws IOException {
    var installed =
        Installer.install(
            pplx.host(),
            pplx.root.resolve("it's $HOME/perplexity"),
            "app.api",
            Jvm.classPath(),
            CodeOrigin.catalog("https://example.org/it's"),
            _ -> {
              throw new IOException("no room");
            });
    assertEquals("no room", installed.untrained());
    var launcher = installed.launcher();
    Files.writeString(launcher.file(), launcher.shellScript(Path.of("/gone/java"), true));
    pplx.env.put("JAVA_HOME", System.getProperty("java.home"));
    start(launcher.file(), "search", "jdk").ok().prints("results");
    Files.delete(launcher.jar());
    start(launcher.file(), "version")
        .expect(2)
        .says("jbang 'api@https://example.org/it'\\''s' install --dir", "--name perplexity");
  }

  @Test
  void copyThatDoesNotStartLeavesTheOldLauncher() throws IOException {
    var old = install("one");
    var broken = List.of(jar("broken.jar", "code", "two"));
    Installer.Trainer failing =
        _ -> {
          throw new IOException("no main class");
        };
    assertThrows(
        Failure.class,
        () -> Installer.install(pplx.host(), old.file(), "app.pplx", broken, null, failing));
    assertEquals(Optional.of(old), Launcher.at(old.file()));
    assertTrue(Files.exists(old.cache()));
  }

  @Test
  void mergedJarKeepsResourcesAndAddsUpServicesAndLicences() throws IOException {
    var merged = pplx.root.resolve("merged.jar");
    var service = "META-INF/services/a.B";
    var pom = "META-INF/maven/a/pom.properties";
    AppJar.of(
            List.of(
                jar(
                    "a.jar",
                    service,
                    "a.One",
                    "same",
                    "first",
                    "META-INF/A.SF",
                    "",
                    "META-INF/NOTICE",
                    "of a"),
                jar(
                    "b.jar",
                    service,
                    "a.Two",
                    "same",
                    "second",
                    pom,
                    "version=1",
                    "META-INF/NOTICE",
                    "of b")))
        .write(merged);
    var texts = new HashMap<String, String>();
    try (var jar = new JarFile(merged.toFile())) {
      for (var entry : jar.stream().toList()) {
        texts.put(entry.getName(), new String(jar.getInputStream(entry).readAllBytes(), UTF_8));
      }
    }
    assertEquals(
        Map.of(
            service,
            "a.One\na.Two",
            "same",
            "first",
            pom,
            "version=1",
            "META-INF/NOTICE",
            "of a\nof b"),
        texts);
  }

  @Test
  void batchScriptLeavesTheUsersFoldersToCmd() throws IOException {
    var launcher = new Launcher(pplx.root.resolve("zoë/pplx.cmd"), "app.pplx", "ab-cd");
    var text = launcher.batchScript(pplx.root.resolve("zoë/100%/java"), pplx.root.resolve("zoë"));
    assertTrue(text.contains("=%USERPROFILE%\\100%%/java\"\r\n"), text);
    assertTrue(text.endsWith("\"%~dp0.pplx.cmd-files\\ab-cd\\app.jar\" app.pplx %*\r\n"), text);
    assertEquals(Optional.of(launcher), Launcher.at(pplx.write("zoë/pplx.cmd", text)));
  }
}
