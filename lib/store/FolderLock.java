package lib.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import lib.host.Disk;

/**
 * Keeps other threads and other processes out of a read-then-write. The system frees it on a kill.
 */
final class FolderLock {
  /** A step that needs the lock. */
  interface Work<T> {
    T run() throws IOException;
  }

  private FolderLock() {}

  /** One monitor for all folders, since a JVM may not lock one file twice. */
  static synchronized <T> T hold(Path folder, Work<T> work) throws IOException {
    Path file = Disk.makeFolder(folder).resolve(".lock");
    try (FileChannel channel =
            FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        var _ = channel.lock()) {
      return work.run();
    }
  }
}
