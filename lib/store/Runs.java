package lib.store;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Run;
import lib.core.Text;
import lib.host.Json;

/** Saved runs, one file each, so that asking never reads more than its own thread. */
public final class Runs {
  private static final String ENDING = ".json";

  private static final int MOST_UNSAVED = 100;

  private record Dated(long modified, String id) {}

  private final Path folder;
  private final Path lastFile;

  /** The latest runs that the disk refused, so that this process can still follow them up. */
  private final SequencedMap<String, Run> unsaved = new LinkedHashMap<>();

  public Runs(Path home) {
    folder = home.resolve("runs");
    lastFile = home.resolve("last.json");
  }

  /** Whether the id is safe as a file name and in a URL. */
  public static boolean isId(String id) {
    for (int i = 0; i < id.length(); i++) {
      char c = id.charAt(i);
      if (c > 'z'
          || !(Character.isLetterOrDigit(c) || c == '_' || (i > 0 && (c == '-' || c == '.')))) {
        return false;
      }
    }
    return !id.isEmpty() && id.length() <= 200;
  }

  public static Failure unknown(String id) {
    return Failure.usage("No saved run has the id " + id + ".", "pplx history lists the ids.");
  }

  /** A run that has ended is synced, so that a power cut cannot leave its file empty. */
  public void save(Run run) {
    Path file = file(run.id());
    try {
      // Only an end is worth the wait for the disk: before that, a request would be held up.
      Stored.write(
          file,
          Json.bytes(RunFormat.write(run)),
          run.state() != Run.State.RUNNING && !run.gotNoReply());
    } catch (Failure failure) {
      synchronized (unsaved) {
        unsaved.putLast(run.id(), run);
        if (unsaved.size() > MOST_UNSAVED) {
          unsaved.pollFirstEntry();
        }
      }
      throw failure;
    }
    synchronized (unsaved) {
      unsaved.remove(run.id());
    }
  }

  public Optional<Run> find(String id) {
    synchronized (unsaved) {
      if (unsaved.containsKey(id)) {
        return Optional.of(unsaved.get(id));
      }
    }
    return read(file(id));
  }

  /** As {@link #find}, for a caller that can do without a run whose file is damaged. */
  public Optional<Run> findIntact(String id) {
    return find(id, _ -> {});
  }

  Optional<Run> find(String id, Consumer<Failure> onDamage) {
    try {
      return find(id);
    } catch (Failure damage) {
      onDamage.accept(damage);
      return Optional.empty();
    }
  }

  /** Makes this the run that {@code -c} follows up. */
  public void markLast(String id) {
    try {
      Stored.write(lastFile, Json.bytes(Json.object("format", Stored.FORMAT, "id", id)));
    } catch (Failure failure) {
      // The old record would make -c follow up an older answer. Deleting works on a full disk.
      var _ = lastFile.toFile().delete();
      throw failure;
    }
  }

  /** The run that was last marked, which may have been deleted since. */
  Optional<String> lastId() {
    return Optional.ofNullable(Stored.read(lastFile).get("id").textOrNull());
  }

  /** Whether the run has a file, even a damaged one. */
  public boolean has(String id) {
    return file(id).toFile().exists();
  }

  /**
   * The latest to change first, each read only when reached. Damaged files are reported and
   * skipped.
   */
  public Stream<Run> recent(Consumer<Failure> onDamage) {
    return latestFirst(_ -> true).stream().flatMap(id -> find(id, onDamage).stream());
  }

  List<String> ids() {
    return Stored.list(folder, ENDING).stream()
        .map(File::getName)
        .map(name -> name.substring(0, name.length() - ENDING.length()))
        .toList();
  }

  List<String> latestFirst(Predicate<String> wanted) {
    File directory = folder.toFile();
    return ids().stream()
        .filter(wanted)
        .map(id -> new Dated(new File(directory, id + ENDING).lastModified(), id))
        .sorted(Comparator.comparingLong(Dated::modified).reversed())
        .map(Dated::id)
        .toList();
  }

  /**
   * Some of a run's texts by their keys, without reading its sources, which are most of the file.
   * Empty if the file cannot be read.
   */
  Map<String, String> peek(String id, Set<String> keys) {
    try (InputStream in = new FileInputStream(new File(folder.toFile(), id + ENDING))) {
      return Json.firstTexts(in, keys);
    } catch (IOException | Json.Malformed e) {
      return Map.of();
    }
  }

  /** Where the chat keeps the lines typed into it, while history is on. */
  public Path typedLines() {
    return folder.resolveSibling("chat-history");
  }

  /** Holds a digest, under its run's id, for each research that no MCP client has had yet. */
  public Path undelivered() {
    return folder.resolveSibling("unread");
  }

  public void delete(String id) {
    try {
      Files.deleteIfExists(file(id));
      Files.deleteIfExists(undelivered().resolve(id));
    } catch (IOException e) {
      throw Stored.unwritable(file(id), e);
    }
  }

  /**
   * Removes the other places that hold questions: the chat's typed lines, the digests of MCP and
   * batches, and killed writers' drafts.
   */
  public void deleteLeftovers() {
    var _ = typedLines().toFile().delete();
    Stored.list(undelivered(), "").forEach(File::delete);
    Stored.list(folder.resolveSibling("batches"), ENDING).forEach(File::delete);
    long aMinuteAgo = System.currentTimeMillis() - 60_000;
    Stored.list(folder, ".tmp").stream()
        .filter(draft -> draft.lastModified() < aMinuteAgo)
        .forEach(File::delete);
  }

  private Path file(String id) {
    if (!isId(id)) {
      throw Failure.usage(
          "\"" + Text.brief(id, 60) + "\" is not a run id.", "pplx history lists the ids.");
    }
    return folder.resolve(id + ENDING);
  }

  private static Optional<Run> read(Path file) {
    Json json = Stored.read(file);
    if (!json.isPresent()) {
      return Optional.empty();
    }
    if (!file.toFile().getName().equalsIgnoreCase(json.get("id").text() + ENDING)) {
      throw Stored.damaged(file, "it does not hold the run that it is named after");
    }
    try {
      return Optional.of(RunFormat.read(json));
    } catch (Failure | DateTimeException e) {
      throw Stored.damaged(file, "it has an unknown mode, state, origin or option").causedBy(e);
    }
  }
}
