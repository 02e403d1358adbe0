package lib.host;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Future;

/**
 * Looks after the class archive that JBang has Java write at the end of a first run, and read from
 * then on. JBang neither makes its folder for a published jar, nor notices when it is stale.
 */
public final class ClassArchive {
  private static final String WRITE = "-XX:ArchiveClassesAtExit=";
  private static final String READ = "-XX:SharedArchiveFile=";

  private ClassArchive() {}

  /** Does its work beside the command, and holds the exit back until that is done. */
  public static void maintain() {
    String jar = System.getProperty("java.class.path", "");
    if (System.getProperty(Invocation.LAUNCHER) == null && !jar.contains(File.pathSeparator)) {
      Future<Boolean> work = Threads.start(() -> maintain(new File(jar)));
      var _ = Shutdown.onExit(() -> Threads.await(work));
    }
  }

  private static boolean maintain(File jar) {
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments().reversed()) {
      File archive = new File(option.substring(option.indexOf('=') + 1));
      if (option.startsWith(WRITE)) {
        // Without the folder, Java would end with an error.
        return archive.getParentFile().mkdirs();
      } else if (option.startsWith(READ)) {
        // Java ignores an archive once the jar's time has changed, as it does whenever JBang asks
        // the host for it again. With the archive gone, JBang has a new one written.
        File classes = new File(System.getProperty("java.home"), "lib/modules");
        return archive.lastModified() < Math.max(jar.lastModified(), classes.lastModified())
            && archive.delete();
      }
    }
    return false;
  }
}
