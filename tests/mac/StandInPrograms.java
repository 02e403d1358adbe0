package tests.mac;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What launchctl, sysadminctl and id print and return, quirks included. */
public final class StandInPrograms {
  /** How a program ended. */
  record Exit(int code, String out, String err) {}

  private static final String JOB = "gui/501/com.pplx.caffeinate";

  public volatile boolean agentLoaded;
  public volatile boolean guiLogin = true;

  /** How many bootstraps after a bootout find the job still stopping. */
  public volatile int slowToStop;

  public volatile String screenLock = "300";
  public volatile boolean passwordAccepted = true;
  public volatile int passwordPrompts;
  private int stopping;

  Exit launchctl(List<String> words) {
    var verb = words.getFirst();
    if (!guiLogin) {
      return new Exit(125, "", "Could not find domain for\n");
    }
    if (verb.equals("bootstrap") && words.size() == 3 && words.get(1).equals("gui/501")) {
      if (agentLoaded || stopping-- > 0 || !isAgent(Path.of(words.get(2)))) {
        return new Exit(5, "", "Bootstrap failed: 5: Input/output error\n");
      }
      agentLoaded = true;
      return new Exit(0, "", "");
    }
    if (words.equals(List.of("bootout", JOB))) {
      var code = agentLoaded ? 0 : 3;
      agentLoaded = false;
      stopping = slowToStop;
      return new Exit(code, "", "");
    }
    if (words.equals(List.of("print", JOB))) {
      return agentLoaded
          ? new Exit(0, JOB + " = {\n\tactive count = 1\n\tstate = running\n}\n", "")
          : new Exit(113, "", "Could not find service\n");
    }
    throw new AssertionError("launchctl " + words);
  }

  private static boolean isAgent(Path plist) {
    try {
      var xml = Files.readString(plist).replaceAll(">\\s+<", "><");
      return !Files.getPosixFilePermissions(plist).toString().matches(".*(GROUP|OTHERS)_WRITE.*")
          && Stream.of(
                  "<key>Label</key><string>com.pplx.caffeinate</string>",
                  "<key>ProgramArguments</key><array><string>/usr/bin/caffeinate</string><string>-dimsu</string></array>",
                  "<key>RunAtLoad</key><true/>",
                  "<key>KeepAlive</key><true/>")
              .allMatch(xml::contains);
    } catch (IOException e) {
      return false;
    }
  }

  Exit sysadminctl(List<String> words) {
    if (words.equals(List.of("-screenLock", "status"))) {
      var said =
          switch (screenLock) {
            case "off" -> "screenLock is off";
            case "immediate" -> "screenLock delay is immediate";
            default -> "screenLock delay is " + screenLock + " seconds";
          };
      return new Exit(0, "", "2026-03-12 09:41:00.123 sysadminctl[812:20417] " + said + "\n");
    }
    if (!String.join(" ", words).matches("-screenLock (off|immediate|\\d+) -password -")) {
      throw new AssertionError("sysadminctl " + words);
    }
    passwordPrompts++;
    if (passwordAccepted) {
      screenLock = words.get(1);
    }
    return new Exit(0, "", "");
  }
}
