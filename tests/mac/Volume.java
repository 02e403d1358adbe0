package tests.mac;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import lib.host.Host;
import tests.support.Child;
import tests.support.Needs;

/** The files of a stand-in Mac: its frameworks and system programs, built from frameworks.c. */
final class Volume {
  private static Path built;

  private Volume() {}

  private static synchronized Path build() throws IOException {
    if (built == null) {
      var cc = Needs.program("cc").toString();
      var source = Needs.checkout().resolve("tests/mac/frameworks.c").toString();
      var folder = Files.createTempDirectory("pplx-mac");
      folder.toFile().deleteOnExit();
      // Several copies share one JVM, and on Linux each would call the functions of the first.
      var ownSymbols = Host.isMac() ? "-Wall" : "-Wl,-Bsymbolic";
      var builds = new ArrayList<Child>();
      for (var kind : List.of(List.of("library", "-shared"), List.of("program", "-DPROGRAM"))) {
        var output = folder.resolve(kind.getFirst());
        output.toFile().deleteOnExit();
        builds.add(
            new Child(
                new ProcessBuilder(
                    cc,
                    "-std=gnu11",
                    "-Wall",
                    "-fPIC",
                    ownSymbols,
                    "-pthread",
                    kind.getLast(),
                    "-o",
                    output.toString(),
                    source,
                    "-ldl")));
      }
      builds.forEach(build -> build.finish().ok());
      built = folder;
    }
    return built;
  }

  /**
   * The library is copied, since its state belongs to its file. Programs are linked: a fresh copy
   * cannot be run while a process that another test is starting still has it open for writing.
   */
  static void create(Path root, Path socket) throws IOException {
    var own = Files.createDirectories(root.resolve("private"));
    Files.copy(build().resolve("library"), library(root), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createLink(own.resolve("program"), build().resolve("program"));
    Files.createSymbolicLink(own.resolve("socket"), socket);
    for (var name : List.of("CoreFoundation", "ApplicationServices", "CoreGraphics")) {
      link(root.resolve("System/Library/Frameworks/" + name + ".framework/" + name), library(root));
      link(root.resolve("usr/lib").resolve(System.mapLibraryName(name)), library(root));
    }
    link(root.resolve("usr/lib/libSystem.B.dylib"), library(root));
    for (var name :
        List.of("open", "defaults", "launchctl", "sysadminctl", "ioreg", "id", "misuse")) {
      link(programs(root).resolve(name), own.resolve("program"));
    }
  }

  static Path library(Path root) {
    return root.resolve("private/library");
  }

  static Path programs(Path root) {
    return root.resolve("usr/bin");
  }

  /** Returns the app's executable. */
  static Path installApp(Path bundle, byte[] info) throws IOException {
    var executable =
        Files.createDirectories(bundle.resolve("Contents/MacOS")).resolve("Perplexity");
    Files.write(bundle.resolve("Contents/Info.plist"), info);
    return Files.createLink(executable, build().resolve("program"));
  }

  /** JNA would look for its own native library among those for macOS. */
  static Path unpackJna(Path root) throws IOException {
    var name = System.mapLibraryName("jnidispatch");
    var resource = "/com/sun/jna/" + com.sun.jna.Platform.RESOURCE_PREFIX + "/" + name;
    try (var in = com.sun.jna.Native.class.getResourceAsStream(resource)) {
      Files.copy(in, root.resolve("private").resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
    return root.resolve("private");
  }

  private static void link(Path link, Path target) throws IOException {
    Files.createDirectories(link.getParent());
    Files.createSymbolicLink(link, target);
  }
}
