package lib.batch;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Digest;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import lib.store.Batches;
import lib.store.Batches.Written;
import org.jspecify.annotations.Nullable;

/** The file that {@code -o} names. It is replaced in one step, and only if that loses nothing. */
final class OutputFile {
  /** Writes the whole table, and gives the digests of the questions that it answers. */
  interface Content {
    Set<String> writeTo(OutputStream out) throws IOException;
  }

  private final String name;
  private final Path path;
  private final Batches records;
  private final boolean force;

  /** The file's digest when the command began; null if there was nothing in it. */
  private final @Nullable String found;

  /** Refuses, before anything is paid for, an output that could not or should not be written. */
  OutputFile(Host host, String typed, boolean force, InputSheet input, Set<String> questions) {
    name = typed;
    records = new Batches(host.home());
    this.force = force;
    try {
      Path given = host.path(typed);
      // A link is followed, so that it still leads to the output afterwards.
      path =
          Files.exists(given)
              ? given.toRealPath()
              : folderOf(given).toRealPath().resolve(given.getFileName());
      Path source = Objects.requireNonNullElse(input.file(), Path.of("/dev/stdin"));
      if (Files.exists(path) && Files.exists(source) && Files.isSameFile(path, source)) {
        throw Failure.usage(
            typed + " is the input, which a batch never overwrites.", "Give -o another name.");
      }
      if (Files.exists(path) && !Files.isRegularFile(path)) {
        throw Failure.usage(typed + " is not a file.", "Give -o another name.");
      }
      Files.delete(Files.createFile(draft()));
      found = digestOf(path);
    } catch (IOException e) {
      throw Failure.usage(
              "Cannot write " + typed + ": " + Disk.reason(e) + ".",
              "Give -o a name in a folder that you can write to.")
          .causedBy(e);
    }
    String loss = loss(found, questions);
    if (loss != null && !force) {
      throw Failure.usage(
          name + loss + ".",
          "Give -o another name, or overwrite it with --force. Either way, answered questions are"
              + " not paid for again.");
    }
  }

  static SheetFormat formatOf(String typed) {
    SheetFormat format = SheetFormat.of(typed);
    if (format == SheetFormat.LINES) {
      throw Failure.usage(
          "-o " + typed + " names no format that a batch writes.",
          "End it with .csv, .tsv, .xlsx or .jsonl.");
    }
    return format;
  }

  SheetFormat format() {
    return formatOf(name);
  }

  /** What replacing a file of this digest by these answers would lose, if anything. */
  private @Nullable String loss(@Nullable String digest, Set<String> answers) {
    if (digest == null) {
      return null;
    }
    Optional<Written> version = version(digest);
    if (version.isEmpty()) {
      return records.written(key(path)).isEmpty()
          ? " exists, and no batch wrote it"
          : " has been edited since a batch wrote it";
    }
    long dropped =
        version.get().answers().stream().filter(answer -> !answers.contains(answer)).count();
    return dropped == 0
        ? null
        : " holds " + BatchSummary.count(dropped, "answer") + " that this command would drop";
  }

  private Optional<Written> version(@Nullable String digest) {
    return records.written(key(path)).stream()
        .filter(written -> written.sha256().equals(digest))
        .findFirst();
  }

  /**
   * Where the table went.
   *
   * @param why is set if that is not where {@code -o} said
   */
  record Saved(String name, @Nullable String why) {}

  /**
   * Writes the table. If the file has meanwhile come to hold what would be lost, it goes beside it.
   */
  Saved write(Content content) {
    Path draft = draft();
    try {
      try {
        Set<String> answers = fill(draft, content);
        String now = digestOf(path);
        String loss = force && Objects.equals(now, found) ? null : loss(now, answers);
        Path target = loss == null ? path : unusedSibling();
        // Both versions are on record, so that a kill on either side of the rename leaves a known
        // file.
        List<Written> versions = new ArrayList<>();
        versions.add(new Written(Objects.requireNonNullElse(digestOf(draft), ""), answers));
        version(loss == null ? now : null).ifPresent(versions::add);
        records.remember(key(target), versions);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        return loss == null
            ? new Saved(name, null)
            : new Saved(target.toString(), name + loss + ", so it is left as it is.");
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw Failure.setup(
              "Cannot write " + name + ": " + Disk.reason(e) + ".",
              "Close it or free some space, and run the command again. Answered questions are"
                  + " not paid for again.")
          .causedBy(e);
    }
  }

  private Set<String> fill(Path draft, Content content) throws IOException {
    try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
      if (Files.exists(path) && !Host.isWindows()) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(path));
      }
      OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
      Set<String> answers = content.writeTo(out);
      out.flush();
      channel.force(false);
      return answers;
    }
  }

  private Path draft() {
    return path.resolveSibling(
        ".pplx-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
  }

  private Path unusedSibling() {
    String file = String.valueOf(path.getFileName());
    for (int number = 2; ; number++) {
      Path sibling = path.resolveSibling(file.replaceFirst("(\\.[^.]*)?$", "-" + number + "$1"));
      if (!Files.exists(sibling)) {
        return sibling;
      }
    }
  }

  private static Path folderOf(Path file) {
    return Objects.requireNonNull(file.toAbsolutePath().getParent());
  }

  private static String key(Path file) {
    return Digest.of(file.toString());
  }

  /** Null for a file that is missing or empty. */
  private static @Nullable String digestOf(Path file) throws IOException {
    if (!Files.exists(file)) {
      return null;
    }
    MessageDigest digest = Digest.sha256();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      return in.transferTo(OutputStream.nullOutputStream()) == 0
          ? null
          : HexFormat.of().formatHex(digest.digest());
    }
  }
}
