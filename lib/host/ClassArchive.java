package lib.host;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;

/**
 * Looks after the class archive of a published jar. JBang has Java write one at the end of a run
 * that finds none, and read it from then on, so deleting it is how we ask for a new one.
 */
public final class ClassArchive {
  private static final String WRITE = "-XX:ArchiveClassesAtExit=";
  private static final String READ = "-XX:SharedArchiveFile=";

  /** A run that loads this many times the classes of any before it is worth a new archive. */
  private static final double MUCH_MORE = 1.2;

  private ClassArchive() {}

  /** For a program's {@code main}. Does nothing unless the program is a published jar. */
  public static void maintain() {
    String jar = System.getProperty("java.class.path", "");
    if (System.getProperty(Invocation.LAUNCHER) == null && !jar.contains(File.pathSeparator)) {
      Future<List<String>> options =
          Threads.start(() -> ManagementFactory.getRuntimeMXBean().getInputArguments());
      var _ = Shutdown.onExit(() -> atExit(new File(jar), Threads.await(options)));
    }
  }

  private static void atExit(File jar, List<String> options) {
    for (String option : options) {
      boolean writes = option.startsWith(WRITE);
      if ((writes || option.startsWith(READ)) && option.contains(jar.getName())) {
        try {
          update(jar, Path.of(option.substring(option.indexOf('=') + 1)), writes);
        } catch (IOException e) {
          // An archive only saves time, so the command's own result stands.
          return;
        }
      }
    }
  }

  private static void update(File jar, Path archive, boolean writes) throws IOException {
    // JBang makes no folder for a jar's archive, and Java would then end with an error.
    Files.createDirectories(archive.getParent());
    Path mostLoaded = archive.resolveSibling("most-classes");
    // Java ignores an archive after the JDK has changed, or the jar's time has. JBang sets that
    // time whenever it asks the host for the jar again.
    File jdk = new File(System.getProperty("java.home"), "lib/modules");
    long written = archive.toFile().lastModified();
    if (!writes && written < Math.max(jar.lastModified(), jdk.lastModified())) {
      Files.deleteIfExists(archive);
      Files.deleteIfExists(mostLoaded);
      return;
    }
    // An archive that "version" wrote lacks most of what a question needs.
    int loaded = ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
    byte[] before = Files.exists(mostLoaded) ? Files.readAllBytes(mostLoaded) : new byte[0];
    if (loaded > MUCH_MORE * Json.parseOrAbsent(before).number(0)) {
      Files.write(mostLoaded, Json.bytes(loaded));
      Files.deleteIfExists(archive);
    }
  }
}
