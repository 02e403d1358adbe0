package lib.web;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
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

  Path invitation() {
    return folder.resolve("browser.json");
  }

  Path workspaces() {
    return folder.resolve("live");
  }

  /** While it exists, the browser's data may hold a question that must not be kept. */
  Path forgetMark() {
    return folder.resolve("forget");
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
    write(
        loginMark(),
        Json.bytes(Json.with("version", 1).with("at", Instant.now()).with("keychain", false)));
  }

  /** A login from before that field existed has its cookies' key in the Keychain, on a Mac. */
  boolean usesKeychain() {
    return hasLogin() && !read(loginMark()).get("keychain").isPresent();
  }

  /** Has {@link CleanUpScript} remove the browser's history and caches when it next closes. */
  void forgetAtClose() {
    if (!Files.exists(forgetMark())) {
      write(forgetMark(), new byte[0]);
    }
  }

  /** Absent if the file is missing or damaged. */
  static Json read(Path file) {
    try {
      return Json.parseOrAbsent(Files.readAllBytes(file));
    } catch (IOException e) {
      return Json.ABSENT;
    }
  }

  void write(Path file, byte[] content) {
    try {
      Disk.write(file, content);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Returns whether there was anything to remove. */
  boolean remove() {
    try {
      boolean marked = Files.deleteIfExists(loginMark());
      boolean existed = Files.exists(browserData());
      Disk.deleteTree(browserData());
      Files.deleteIfExists(forgetMark());
      return existed || marked;
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  Failure unwritable(IOException e) {
    return Failure.setup(
            "Cannot write in " + folder + ": " + Disk.reason(e) + ".",
            "Mend that folder, or set PPLX_HOME to another.")
        .causedBy(e);
  }
}
