package lib.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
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
final class UndeliveredRuns {
  /** How long a run that nobody has read stands for the same question. */
  static final Duration FRESH = Duration.ofHours(1);

  private final Client client;
  private final Path folder;

  UndeliveredRuns(Client client) {
    this.client = client;
    folder = client.runs().undelivered();
  }

  void add(String digest, Run run) {
    try {
      // With history off not even a digest is kept, since it could confirm a guessed question.
      if (client.settings().isOn(Setting.HISTORY, true)) {
        Disk.write(folder.resolve(run.id()), digest.getBytes(UTF_8));
      }
    } catch (IOException | Failure e) {
      return;
    }
  }

  /** The id of the run that stands for this question. Clears away what is too old. */
  Optional<String> find(String digest) {
    long oldest = System.currentTimeMillis() - FRESH.toMillis();
    String found = null;
    for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      if (file.lastModified() < oldest) {
        var _ = file.delete();
      } else if (standsFor(file, digest)) {
        found = file.getName();
        // The hour counts from the last time that anyone asked, so an outage cannot use it up.
        var _ = file.setLastModified(System.currentTimeMillis());
      }
    }
    return Optional.ofNullable(found);
  }

  void remove(String id) {
    var _ = Runs.isId(id) && folder.resolve(id).toFile().delete();
  }

  private boolean standsFor(File file, String digest) {
    try {
      return Files.readString(file.toPath()).equals(digest)
          && client
              .runs()
              .find(file.getName())
              .filter(run -> run.state() == Run.State.RUNNING || run.answer() != null)
              .isPresent();
    } catch (IOException | Failure e) {
      return false;
    }
  }
}
