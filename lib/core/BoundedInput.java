package lib.core;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Reads a user's file or stream, up to a limit. It is in core so that a question can take a file.
 */
public final class BoundedInput {
  private BoundedInput() {}

  /** Reads a file that a user named. Any trouble is a usage error. */
  public static byte[] read(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, maxBytes, file.toString());
    } catch (IOException e) {
      throw Failure.usage("Cannot read " + file + ": " + reason(e) + ".", "Check the path.");
    }
  }

  /** Reads to the end, but refuses as soon as there is too much, even from an endless pipe. */
  public static byte[] read(InputStream in, int maxBytes, String what) {
    try {
      byte[] content = in.readNBytes(maxBytes + 1);
      if (content.length > maxBytes) {
        throw Failure.usage(what + " is over " + (maxBytes >> 20) + " MiB.", "Send less.");
      }
      return content;
    } catch (IOException e) {
      throw Failure.usage(
          "Cannot read " + what + ": " + reason(e) + ".", "Check where it comes from.");
    }
  }

  /** Why a file operation failed, without the path that Java puts in its messages. */
  public static String reason(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> "no such file or folder";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "a file is in the way";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> String.valueOf(e.getMessage());
    };
  }
}
