package lib.install;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.host.Host;

/** How Java is started for pplx when JBang is not there to read the directives. */
public final class Jvm {
  /**
   * The {@code JAVA_OPTIONS} directives under lib/, except those for JBang's class archive. A test
   * compares the two.
   */
  public static final List<String> OPTIONS =
      List.of(
          // The JVM must keep off stdout, and a later JDK may retire one of the options below.
          "-Xlog:disable",
          "-XX:+DisplayVMOutputToStderr",
          "-XX:-PrintWarnings",
          "-XX:+IgnoreUnrecognizedVMOptions",
          // The serial collector and a small heap, as defaults. Java would refuse to start if we
          // named them outright and the user's environment named others.
          "-XX:+NeverActAsServerClassMachine",
          "-XX:InitialRAMPercentage=0",
          "-Xmn8m",
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          // Compile sooner and inline less, since most of our code runs once for each request.
          "-XX:Tier3InvocationThreshold=128",
          "-XX:Tier0InvokeNotifyFreqLog=7",
          "-XX:Tier3MinInvocationThreshold=2",
          "-XX:Tier3CompileThreshold=500",
          "-XX:Tier3BackEdgeThreshold=3000",
          "-XX:C1MaxInlineSize=6",
          // The cache holds no method profiles, and the thread that replays them still takes time.
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-AOTReplayTraining",
          "--enable-native-access=ALL-UNNAMED",
          "-Djdk.reflect.useNativeAccessorOnly=true");

  private Jvm() {}

  /** A program of the running JDK. */
  static Path tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name + (Host.isWindows() ? ".exe" : ""));
  }

  /** The jars of the running program. */
  public static List<Path> classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }

  /** The running JDK's {@code java} with our options, this class path, and then the rest. */
  public static List<String> command(List<Path> classPath, String... rest) {
    List<String> command = new ArrayList<>(List.of(tool("java").toString()));
    command.addAll(OPTIONS);
    command.add("-cp");
    command.add(
        classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    command.addAll(List.of(rest));
    return command;
  }
}
