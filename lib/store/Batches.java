package lib.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import lib.core.StopSignal;
import lib.host.Disk;
import lib.host.Json;

/** What batches remember besides their runs. It is all digests, so it holds no text. */
public final class Batches {
  /**
   * An output file as a batch wrote it.
   *
   * @param answers the digest of each question that it answers
   */
  public record Written(String sha256, Set<String> answers) {}

  private final Path folder;

  public Batches(Path home) {
    folder = home.resolve("batches");
  }

  /** What a batch last wrote to the path of this digest, and what it was replacing. */
  public List<Written> written(String pathDigest) {
    return Stored.read(output(pathDigest)).get("versions").items().stream()
        .map(version ->
            new Written(version.get("sha256").text(), Set.copyOf(version.get("answers").texts())))
        .toList();
  }

  public void remember(String pathDigest, List<Written> versions) {
    List<Json.Fields> stored =
        versions.stream()
            .map(
                version -> Json.with("sha256", version.sha256()).with("answers", version.answers()))
            .toList();
    Stored.write(
        output(pathDigest),
        Json.bytes(Json.with("format", Stored.FORMAT).with("versions", stored)));
  }

  /** When the {@code --fresh} of this digest began, if it has not finished. */
  public Optional<Instant> freshSince(String digest) {
    long millis = Stored.read(fresh(digest)).get("started_at").number(-1);
    return millis < 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
  }

  public void beginFresh(String digest, Instant at) {
    Stored.write(
        fresh(digest),
        Json.bytes(Json.with("format", Stored.FORMAT).with("started_at", at.toEpochMilli())));
  }

  public void endFresh(String digest) {
    try {
      Files.deleteIfExists(fresh(digest));
    } catch (IOException e) {
      throw Stored.unwritable(fresh(digest), e);
    }
  }

  public Claims claims() {
    Path file = folder.resolve(".lock");
    try {
      Disk.makeFolder(folder);
      return new Claims(
          file, FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
    } catch (IOException e) {
      throw Stored.unwritable(file, e);
    }
  }

  /**
   * Keeps two processes from paying for one question at the same time. Each question has its own
   * byte of one empty file to lock, and the system frees it on a kill.
   */
  public record Claims(Path file, FileChannel channel) implements AutoCloseable {
    private static final Duration LOOK_AGAIN = Duration.ofMillis(50);

    /** Waits until no other process works on the question of this digest. */
    public FileLock claim(String digest, StopSignal stop) {
      long position = HexFormat.fromHexDigitsToLong(digest, 0, 15);
      try {
        FileLock lock = channel.tryLock(position, 1, false);
        for (; lock == null; lock = channel.tryLock(position, 1, false)) {
          stop.pause(LOOK_AGAIN);
        }
        return lock;
      } catch (IOException e) {
        throw Stored.unwritable(file, e);
      }
    }

    @Override
    public void close() {
      try {
        channel.close();
      } catch (IOException e) {
        throw Stored.unwritable(file, e);
      }
    }
  }

  private Path fresh(String digest) {
    return folder.resolve("fresh-" + digest + ".json");
  }

  private Path output(String pathDigest) {
    return folder.resolve("output-" + pathDigest + ".json");
  }
}
