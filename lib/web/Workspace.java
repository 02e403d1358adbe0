package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static lib.web.LockFile.Region.WORKSPACES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.Stream;
import lib.host.Disk;
import lib.host.Host;

/**
 * The private folder of one process's use of the browser, for its socket and its uploads. Its id
 * also tells other processes whether that use goes on. If pplx is killed, its driver removes the
 * folder, or else the holder or the next process does.
 */
final class Workspace implements AutoCloseable {
  /** On macOS, Java connects to a socket path of at most 102 bytes. Playwright adds 28 to ours. */
  private static final int LONGEST_SOCKET_FOLDER = 74;

  /** The name of a link to the socket's folder, where that had to be made somewhere else. */
  private static final String SOCKETS_LINK = "sockets";

  final long id;
  final Path folder;

  private final Profile profile;
  private final LockFile locks;
  private final LockFile.Held inUse;

  Workspace(Profile profile, LockFile locks) {
    this.profile = profile;
    this.locks = locks;
    long chosen;
    LockFile.Held lock;
    do {
      chosen = WORKSPACES.anyByte();
      lock = locks.tryLock(WORKSPACES, chosen);
    } while (lock == null);
    id = chosen;
    inUse = lock;
    folder = profile.workspaces().resolve(Long.toString(id));
    try {
      Disk.makeFolder(folder);
    } catch (IOException e) {
      lock.close();
      throw profile.unwritable(e);
    }
    sweep(profile, locks);
  }

  /** Where the socket goes: in this folder, or if its path is too long, in a new private one. */
  Path sockets() {
    if (folder.toString().getBytes(UTF_8).length > LONGEST_SOCKET_FOLDER && !Host.isWindows()) {
      try {
        Path elsewhere = Files.createTempDirectory("pplx");
        Files.createSymbolicLink(folder.resolve(SOCKETS_LINK), elsewhere);
        return elsewhere;
      } catch (IOException _) {
        // Then there is no socket, and other processes wait their turn.
      }
    }
    return folder;
  }

  static boolean isInUse(LockFile locks, long id) {
    return locks.isTaken(WORKSPACES, id, 1);
  }

  /** Removes what killed processes have left. */
  static void sweep(Profile profile, LockFile locks) {
    try (Stream<Path> folders = Files.list(profile.workspaces())) {
      for (Path folder : folders.toList()) {
        String name = String.valueOf(folder.getFileName());
        if (name.matches("\\d{1,10}") && !isInUse(locks, Long.parseLong(name))) {
          remove(folder);
        }
      }
    } catch (IOException _) {
      // Nothing has been left where there is no such folder.
    }
  }

  private static void remove(Path workspace) {
    try {
      Path sockets = Files.readSymbolicLink(workspace.resolve(SOCKETS_LINK));
      // Once that folder has gone, any user can make another of the same name.
      if (Files.getOwner(sockets, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(workspace))) {
        discard(sockets);
      }
    } catch (IOException _) {
      // The socket was in the workspace itself, or its folder has gone already.
    }
    discard(workspace);
  }

  /** Deletes what it can. A question may be out, and its answer matters more than a left file. */
  static void discard(Path tree) {
    try {
      Disk.deleteTree(tree);
    } catch (IOException _) {
      // Another process is at it too, or the next sweep will be.
    }
  }

  @Override
  public void close() {
    remove(folder);
    inUse.close();
    sweep(profile, locks);
  }
}
