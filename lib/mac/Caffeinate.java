package lib.mac;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import lib.core.Deadline;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Disk;
import lib.host.Subprocess;
import org.jspecify.annotations.Nullable;

/** The LaunchAgent that keeps a Mac and its display awake while its user is logged in. */
public final class Caffeinate {
  public static final String LABEL = "com.pplx.caffeinate";
  private static final int NOT_LOADED = 3;
  private static final int STILL_STOPPING = 5;
  private static final int UNKNOWN_JOB = 113;
  private static final int NO_GUI_LOGIN = 125;
  private static final byte[] PLIST =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" \
      "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
      <plist version="1.0">
      <dict>
        <key>Label</key>
        <string>com.pplx.caffeinate</string>
        <key>ProgramArguments</key>
        <array>
          <string>/usr/bin/caffeinate</string>
          <string>-dimsu</string>
        </array>
        <key>RunAtLoad</key>
        <true/>
        <key>KeepAlive</key>
        <true/>
      </dict>
      </plist>
      """
          .getBytes(UTF_8);

  private final MacOs mac;
  private @Nullable String domain;

  public Caffeinate(MacOs mac) {
    this.mac = mac;
  }

  public Path file() {
    return mac.host().userHome().resolve("Library/LaunchAgents/" + LABEL + ".plist");
  }

  public boolean isInstalled() {
    return Files.exists(file());
  }

  /** Whether launchd knows the job, running or not. */
  public boolean isLoaded() {
    return print().exitCode() == 0;
  }

  /** Whether our own job runs. Another program's {@code caffeinate} may end at any moment. */
  public boolean isRunning() {
    Subprocess job = print();
    // Apple promises nothing about this output, and launchd keeps a loaded job alive.
    return job.exitCode() == 0
        && job.out()
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith("state = "))
            .limit(1)
            .allMatch("state = running"::equals);
  }

  /** Whether {@link #install} has nothing to do. */
  public boolean isUpToDate() {
    try {
      return Arrays.equals(Files.readAllBytes(file()), PLIST) && isRunning();
    } catch (IOException e) {
      return false;
    }
  }

  public void install() {
    try {
      Disk.write(file(), PLIST);
      Files.setPosixFilePermissions(file(), PosixFilePermissions.fromString("rw-r--r--"));
    } catch (IOException e) {
      throw cannot("write", e);
    }
    unload();
    StopSignal never = new StopSignal();
    Deadline end = mac.host().ticker().in(Duration.ofSeconds(10));
    Subprocess load = bootstrap();
    while (load.exitCode() == STILL_STOPPING && !end.passed()) {
      end.pause(Duration.ofMillis(100), never);
      load = bootstrap();
    }
    if (load.exitCode() == NO_GUI_LOGIN) {
      throw Failure.setup(
          "The LaunchAgent is installed, but cannot start: nobody is logged in at the screen.",
          "Log in there, or through Screen Sharing, and it starts by itself.");
    }
    if (load.exitCode() != 0) {
      throw refused("start", load);
    }
    while (!isRunning()) {
      if (end.passed()) {
        throw Failure.failed(
            "launchd took the LaunchAgent, but caffeinate is not running.",
            "See why with: launchctl print " + job());
      }
      end.pause(Duration.ofMillis(100), never);
    }
  }

  public void remove() {
    unload();
    try {
      Files.deleteIfExists(file());
    } catch (IOException e) {
      throw cannot("delete", e);
    }
  }

  private void unload() {
    if (isLoaded()) {
      Subprocess unload = mac.run("launchctl", "bootout", job());
      if (!Set.of(0, NOT_LOADED, UNKNOWN_JOB).contains(unload.exitCode()) && isLoaded()) {
        throw refused("stop", unload);
      }
    }
  }

  private Subprocess bootstrap() {
    return mac.run("launchctl", "bootstrap", domain(), file().toString());
  }

  private Subprocess print() {
    return mac.run("launchctl", "print", job());
  }

  private String job() {
    return domain() + "/" + LABEL;
  }

  private String domain() {
    if (domain == null) {
      domain = "gui/" + mac.run("id", "-u").out().strip();
    }
    return domain;
  }

  private Failure refused(String verb, Subprocess launchctl) {
    return Failure.failed(
        "launchctl could not " + verb + " the LaunchAgent: " + Text.brief(launchctl.err(), 200),
        "Check that it is allowed under System Settings > General > Login Items.");
  }

  private Failure cannot(String verb, IOException e) {
    return Failure.setup(
            "Cannot " + verb + " " + file() + ": " + Disk.reason(e) + ".",
            "Check that the folder is yours.")
        .causedBy(e);
  }
}
