package lib.web;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import lib.host.Json;

/**
 * Tells other processes how to join the browser that holds the profile. It outlives that browser,
 * until the next holder withdraws it.
 *
 * @param holder the id of the holder's {@link Workspace}
 * @param endpoint the path of Playwright's socket, or on Windows the name of its pipe; empty if
 *     there is none
 * @param release the versions of pplx and of Playwright, which both sides must share
 * @param options what the browser was started with, such as a proxy
 */
record Invitation(long holder, String endpoint, String release, List<String> options) {
  private static final int VERSION = 1;

  static Optional<Invitation> read(Profile profile) {
    Json saved = Profile.read(profile.invitation());
    return saved.get("version").number(0) == VERSION
        ? Optional.of(
            new Invitation(
                saved.get("holder").number(0),
                saved.get("endpoint").text(),
                saved.get("release").text(),
                saved.get("options").texts()))
        : Optional.empty();
  }

  static void withdraw(Profile profile) {
    try {
      Files.deleteIfExists(profile.invitation());
    } catch (IOException e) {
      throw profile.unwritable(e);
    }
  }

  void publish(Profile profile) {
    profile.write(
        profile.invitation(),
        Json.bytes(
            Json.with("version", VERSION)
                .with("holder", holder)
                .with("endpoint", endpoint)
                .with("release", release)
                .with("options", options)));
  }

  /** A guest that wants a proxy or a window must not be given a browser without one. */
  boolean suits(String guestRelease, List<String> wanted) {
    return !endpoint.isEmpty() && release.equals(guestRelease) && options.containsAll(wanted);
  }
}
