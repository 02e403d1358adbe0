package lib.mac;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Disk;
import lib.host.Json;
import lib.host.Subprocess;
import lib.host.Terminal;

/**
 * Whether the Mac asks for a password after sleep or the screen saver. A setting is {@code off},
 * {@code immediate} or a number of seconds. The password never passes through pplx.
 */
public final class ScreenLock {
  public static final String OFF = "off";
  private static final Pattern STATUS =
      Pattern.compile("screenLock (?:delay )?is (off|immediate|\\d+)");

  private final MacOs mac;
  private final Path record;

  public ScreenLock(MacOs mac) {
    this.mac = mac;
    this.record = mac.host().home().resolve("screen-lock.json");
  }

  /** A setting in words. */
  public static String describe(String setting) {
    return switch (setting) {
      case OFF -> OFF;
      case "immediate" -> "on, at once";
      default -> "on, after " + setting + " s";
    };
  }

  public String setting() {
    Subprocess status = mac.run("sysadminctl", "-screenLock", "status");
    Matcher said = STATUS.matcher(status.err() + status.out());
    if (!said.find()) {
      throw Failure.failed(
          "sysadminctl did not tell the screen lock's setting: " + Text.brief(status.err(), 200),
          "See and change it under System Settings > Lock Screen.");
    }
    return said.group(1);
  }

  /** The setting from before pplx turned the lock off, if it did. */
  public Optional<String> saved() {
    if (!Files.exists(record)) {
      return Optional.empty();
    }
    String setting = Json.parseOrAbsent(Disk.read(record, 1 << 20)).get("screen_lock").text();
    if (!setting.matches("immediate|\\d+")) {
      throw Failure.setup(
          record + " no longer says how the screen lock was set.",
          "Set the lock under System Settings > Lock Screen, and delete that file.");
    }
    return Optional.of(setting);
  }

  /** Records the setting first, so that there is a way back whatever happens next. */
  public void turnOff() {
    String before = setting();
    if (!before.equals(OFF)) {
      try {
        Disk.write(record, Json.bytes(Json.object("version", 1, "screen_lock", before)));
      } catch (IOException e) {
        throw cannotKeep(e);
      }
      set(OFF);
    }
  }

  /** Puts back the saved setting, unless the user has turned the lock on again since. */
  public void restore() {
    Optional<String> saved = saved();
    if (saved.isPresent() && setting().equals(OFF)) {
      set(saved.get());
    }
    try {
      Files.deleteIfExists(record);
    } catch (IOException e) {
      throw cannotKeep(e);
    }
  }

  private void set(String wanted) {
    String hint = "Run this again in a terminal (over SSH, with `ssh -t`) and type your password.";
    if (!mac.host().terminal().isAttached(Terminal.Stream.IN)) {
      throw Failure.setup("macOS needs a terminal to ask for your password.", hint);
    }
    mac.host().out().flush();
    try {
      Subprocess.builder(
              mac.host(), mac.command("sysadminctl", "-screenLock", wanted, "-password", "-"))
          .inheritIO()
          .start()
          .waitFor();
    } catch (IOException e) {
      throw Failure.setup("Cannot run sysadminctl: " + e.getMessage(), hint).causedBy(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.interrupted();
    }
    // It can exit with 0 having changed nothing.
    String now = setting();
    if (!now.equals(wanted)) {
      throw Failure.failed("The screen lock is still " + describe(now) + ".", hint);
    }
  }

  private Failure cannotKeep(IOException e) {
    return Failure.setup(
            "Cannot change " + record + ": " + Disk.reason(e) + ".", "Check PPLX_HOME.")
        .causedBy(e);
  }
}
