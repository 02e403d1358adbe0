package lib.store;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Run;
import lib.core.Text;
import lib.host.Json;

/** Saved runs, one file each, so that asking never reads more than its own thread. */
public final class Runs {
  private static final String ENDING = ".json";

  private static final int MOST_UNSAVED = 100;

  private record Dated(long modified, File file) {}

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
      Stored.write(file, Json.bytes(RunFormat.write(run)), run.state() != Run.State.RUNNING);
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
    try {
      return find(id);
    } catch (Failure damaged) {
      return Optional.empty();
    }
  }

  /** Makes this the run that {@code -c} follows up. */
  public void markLast(String id) {
    try {
      Stored.write(lastFile, Json.bytes(Json.object("format", Stored.FORMAT, "id", id)));
    } catch (Failure failure) {
      // Or -c would follow up an older answer without a word. A full disk still allows this.
      var _ = lastFile.toFile().delete();
      throw failure;
    }
  }

  public Optional<Run> last() {
    return Optional.ofNullable(Stored.read(lastFile).get("id").textOrNull()).flatMap(this::find);
  }

  /**
   * The latest to change first, each read only when reached. Damaged files are reported and
   * skipped.
   */
  public Stream<Run> recent(Consumer<Failure> onDamage) {
    List<Dated> files = new ArrayList<>();
    for (File file : Stored.list(folder, ENDING)) {
      files.add(new Dated(file.lastModified(), file));
    }
    files.sort(Comparator.comparingLong(Dated::modified).reversed());
    return files.stream()
        .flatMap(dated -> {
          try {
            return read(dated.file().toPath()).stream();
          } catch (Failure damage) {
            onDamage.accept(damage);
            return Stream.empty();
          }
        });
  }

  /** Where the chat keeps the lines typed into it, while history is on. */
  public Path typedLines() {
    return folder.resolveSibling("chat-history");
  }

  public void delete(String id) {
    try {
      Files.deleteIfExists(file(id));
    } catch (IOException e) {
      throw Stored.unwritable(file(id), e);
    }
  }

  /**
   * Removes the other places that hold questions: the chat's typed lines, the MCP server's digests,
   * and killed writers' drafts.
   */
  public void deleteLeftovers() {
    var _ = typedLines().toFile().delete();
    Stored.list(folder.resolveSibling("unread"), "").forEach(File::delete);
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
