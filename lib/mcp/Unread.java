package lib.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import lib.client.Client;
import lib.core.Failure;
import lib.core.Run;
import lib.host.Disk;
import lib.store.Runs;
import lib.store.Setting;

/**
 * The research that no client has had yet, on disk, so that the next server joins it instead of
 * paying again: some clients start a server for each call. Each file is named after a run and holds
 * a digest of its question. They are only hints, so trouble with one never fails a call.
 */
final class Unread {
  /** How long a run that nobody has read stands for the same question. */
  static final Duration FRESH = Duration.ofHours(1);

  private final Client client;
  private final Path folder;

  Unread(Client client, Path home) {
    this.client = client;
    folder = home.resolve("unread");
  }

  void add(String key, Run run) {
    try {
      // Even a digest would confirm a guess at the question.
      if (client.settings().isOn(Setting.HISTORY, true)) {
        Disk.write(folder.resolve(run.id()), digest(key).getBytes(UTF_8));
      }
    } catch (IOException | Failure e) {
      return;
    }
  }

  /** The id of the run that stands for this question. Clears away what is too old. */
  Optional<String> find(String key) {
    long oldest = System.currentTimeMillis() - FRESH.toMillis();
    String found = null;
    for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      if (file.lastModified() < oldest) {
        var _ = file.delete();
      } else if (standsFor(file, key)) {
        found = file.getName();
      }
    }
    return Optional.ofNullable(found);
  }

  void remove(String id) {
    var _ = Runs.isId(id) && folder.resolve(id).toFile().delete();
  }

  private boolean standsFor(File file, String key) {
    try {
      return Files.readString(file.toPath()).equals(digest(key))
          && client
              .runs()
              .find(file.getName())
              .filter(run -> run.state() == Run.State.RUNNING || run.answer() != null)
              .isPresent();
    } catch (IOException | Failure e) {
      return false;
    }
  }

  private static String digest(String key) {
    return UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString();
  }
}
