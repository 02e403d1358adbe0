package lib.store;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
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

  private Path output(String pathDigest) {
    return folder.resolve("output-" + pathDigest + ".json");
  }
}
