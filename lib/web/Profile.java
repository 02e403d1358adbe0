package lib.web;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Json;

/** What the web backend keeps under {@code PPLX_HOME}. */
record Profile(Path folder) {
  static Profile of(Host host) {
    return new Profile(host.home().resolve("web"));
  }

  /** The browser's own data, with the login's cookies. */
  Path browserData() {
    return folder.resolve("profile");
  }

  Path lock() {
    return folder.resolve("profile.lock");
  }

  Path driver() {
    return folder.resolve("driver");
  }

  private Path loginMark() {
    return folder.resolve("login.json");
  }

  boolean hasLogin() {
    return Files.exists(loginMark());
  }

  void markLogin() {
    try {
      Disk.write(loginMark(), Json.bytes(Json.object("version", 1, "at", Instant.now())));
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Returns whether there was anything to remove. */
  boolean remove() {
    try {
      boolean marked = Files.deleteIfExists(loginMark());
      return delete(browserData()) || marked;
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  Failure unwritable(IOException e) {
    return Failure.setup(
        "Cannot write in " + folder + ": " + Disk.reason(e) + ".",
        "Mend that folder, or set PPLX_HOME to another.");
  }

  /** Follows no link: Chrome keeps some that lead out of its folder. */
  static boolean delete(Path tree) throws IOException {
    if (!Files.exists(tree)) {
      return false;
    }
    try (Stream<Path> files = Files.walk(tree)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
    return true;
  }
}
