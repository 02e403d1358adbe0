package tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The formatter and Checkstyle on all code, and Error Prone with NullAway on the source. */
public final class Checks {
  private static final String FORMATTER = "com.google.googlejavaformat:google-java-format:2.0.0";
  private static final String CHECKSTYLE = "com.puppycrawl.tools:checkstyle:14.4.0";
  private static final String ERROR_PRONE = "com.google.errorprone:error_prone_core:2.53.0";
  private static final String NULLAWAY = "com.uber.nullaway:nullaway:0.14.4";
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  private Checks() {}

  public static int run(String[] args) throws Exception {
    var all = javaFiles("lib", "tests", "examples");
    // The formatter would rewrite JBang's directives as comments.
    var plain = all.stream().filter(file -> !hasDirectives(file)).toList();
    var format =
        List.of(args).contains("--fix")
            ? List.of("--replace")
            : List.of("--dry-run", "--set-exit-if-changed");
    var passed =
        step("format", List.of("./jbang", "run", "-R" + QUICK_START, FORMATTER), format, plain);
    passed &=
        step(
            "style",
            List.of(
                "./jbang",
                "run",
                "-R" + QUICK_START,
                "--main",
                "com.puppycrawl.tools.checkstyle.Main",
                CHECKSTYLE),
            List.of("-c", "tests/checkstyle.xml"),
            all,
            scripts());
    passed &= types();
    return passed ? 0 : 1;
  }

  private static boolean types() throws Exception {
    var javac =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "javac").toString(),
                "-J" + QUICK_START));
    for (var part : "api code comp file main model parser processing tree util".split(" ")) {
      javac.add("-J--add-opens=jdk.compiler/com.sun.tools.javac." + part + "=ALL-UNNAMED");
    }
    var classes = Files.createTempDirectory("pplx-check");
    var libraries = output("./jbang", "info", "classpath", "--deps-only", "tests/run.java");
    var options =
        List.of(
            "-d",
            classes.toString(),
            "-cp",
            libraries,
            "-processorpath",
            output("./jbang", "info", "classpath", "--deps", NULLAWAY, ERROR_PRONE),
            "-proc:none",
            "-XDignore.symbol.file",
            "-XDcompilePolicy=simple",
            "--should-stop=ifError=FLOW",
            "-XDaddTypeAnnotationsToSymbol=true",
            "-Xplugin:ErrorProne -Xep:NullAway:ERROR -Xep:IfChainToSwitch:OFF"
                + " -Xep:LoopOverCharArray:OFF -Xep:StringConcatToTextBlock:OFF"
                + " -XepOpt:NullAway:AnnotatedPackages=lib,app -XepOpt:NullAway:JSpecifyMode=true");
    try {
      Stream.of(options, javaFiles("lib"), scripts()).forEach(javac::addAll);
      // Any word from the compiler fails the step; -Werror would stop it at the first file.
      var process = new ProcessBuilder(javac).redirectErrorStream(true).start();
      var said = new String(process.getInputStream().readAllBytes(), UTF_8);
      System.out.print(said);
      return report("types", process.waitFor() == 0 && said.isBlank());
    } finally {
      try (var files = Files.walk(classes)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  @SafeVarargs
  private static boolean step(String name, List<String>... parts) throws Exception {
    var command = new ArrayList<String>();
    for (var part : parts) {
      command.addAll(part);
    }
    return report(name, new ProcessBuilder(command).inheritIO().start().waitFor() == 0);
  }

  private static boolean report(String name, boolean passed) {
    System.out.println(name + (passed ? ": ok" : ": FAILED"));
    return passed;
  }

  private static String output(String... command) throws IOException {
    var process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
  }

  private static List<String> scripts() {
    return Stream.of(new File(".").list()).filter(name -> name.endsWith(".java")).toList();
  }

  private static List<String> javaFiles(String... folders) throws IOException {
    var found = new ArrayList<String>();
    for (var folder : Stream.of(folders).map(Path::of).filter(Files::exists).toList()) {
      try (var files = Files.walk(folder)) {
        files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(found::add);
      }
    }
    return found;
  }

  private static boolean hasDirectives(String file) {
    try {
      return Files.readAllLines(Path.of(file)).stream()
          .anyMatch(line -> line.matches("//[A-Z_]+ .*"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
