package lib.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import lib.core.BoundedInput;
import lib.core.Failure;

/** Bounded reads of what users give us, and private, atomic writes of what we keep. */
public final class Disk {
  private Disk() {}

  /** Makes the folder and any missing parents, for the owner only. */
  public static Path makeFolder(Path folder) throws IOException {
    return Files.isDirectory(folder) ? folder : Files.createDirectories(folder, mode("rwx------"));
  }

  /** Replaces the file in one step, for the owner only. A reader sees the old or the new. */
  public static void write(Path file, byte[] content) throws IOException {
    replace(file, content, false);
  }

  /** As {@link #write}, and a power cut too leaves the old or the new. Takes milliseconds more. */
  public static void writeDurably(Path file, byte[] content) throws IOException {
    replace(file, content, true);
  }

  private static void replace(Path file, byte[] content, boolean sync) throws IOException {
    Path folder = makeFolder(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    // Not createTempFile: seeding its SecureRandom costs more than the rest of saving a run.
    Path draft =
        folder.resolve("." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    try {
      // Opened once: truncating a file makes ext4 flush it at the close, which takes a millisecond.
      try (FileChannel out =
          FileChannel.open(
              draft,
              Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
              mode("rw-------"))) {
        Channels.newOutputStream(out).write(content);
        if (sync) {
          out.force(false);
        }
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
  }

  /** Deletes a folder with all that it holds, if it exists. Links are not followed. */
  public static void deleteTree(Path root) throws IOException {
    if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }
  }

  /** Reads a file that a user named. Any trouble is a usage error. */
  public static byte[] read(Path file, int maxBytes) {
    return BoundedInput.read(file, maxBytes);
  }

  /** Reads to the end, but refuses as soon as there is too much, even from an endless pipe. */
  public static byte[] read(InputStream in, int maxBytes, String what) {
    return BoundedInput.read(in, maxBytes, what);
  }

  /** Decodes UTF-8, without its byte order mark. */
  public static String text(byte[] content, String what) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw Failure.usage(what + " is not UTF-8 text.", "Save it as UTF-8.");
    }
  }

  /** Why a file operation failed, without the path that Java puts in its messages. */
  public static String reason(IOException e) {
    return BoundedInput.reason(e);
  }

  private static FileAttribute<?>[] mode(String permissions) {
    return Host.isWindows()
        ? new FileAttribute<?>[0]
        : new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        };
  }
}
