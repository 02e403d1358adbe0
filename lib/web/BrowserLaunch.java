package lib.web;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.TimeoutError;
import com.microsoft.playwright.impl.PlaywrightImpl;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import lib.core.Deadline;
import lib.core.Failure;
import lib.host.Host;
import lib.host.Subprocess;

/** Gets this process a browser: the user's, else another pplx's, else a new one. */
final class BrowserLaunch {
  /** The browser of a process that has just died takes a moment to follow it. */
  private static final Duration LEFT_OVER = Duration.ofSeconds(10);

  private final Host host;
  private final boolean visible;
  private final Caller caller;
  private final Profile profile;

  BrowserLaunch(Host host, boolean visible, Caller caller) {
    this.host = host;
    this.visible = visible;
    this.caller = caller;
    profile = Profile.of(host);
  }

  /** What {@link #with} hands over. */
  record Opened(BrowserLink link, Workspace workspace) {}

  /** Runs the work, and then closes all that was opened for it. */
  void with(Consumer<Opened> work) {
    String theirs = Chrome.attachTo(host);
    if (theirs == null) {
      // A missing browser is reported before a driver is fetched for it.
      Chrome.find(host);
    }
    PlaywrightDriver driver = PlaywrightDriver.install(host, caller.events, caller.stop);
    caller.check();
    caller.events.progress("Starting the browser");
    LockFile locks = new LockFile(profile);
    // Closing the driver closes a browser that it started, and only then is the profile free.
    try (ProfileLock lock = new ProfileLock(profile, caller);
        Workspace workspace = new Workspace(profile, locks);
        Playwright playwright = startDriver(driver, workspace);
        BrowserLink link =
            theirs == null
                ? joinOrStart(playwright, lock, locks, workspace)
                : new AttachedBrowser(playwright, theirs)) {
      work.accept(new Opened(link, workspace));
    }
  }

  private Playwright startDriver(PlaywrightDriver driver, Workspace workspace) {
    Map<String, String> environment =
        driver.environment(workspace, CleanUpScript.write(profile, workspace));
    // Playwright takes the driver's folder from a system property.
    synchronized (BrowserLaunch.class) {
      System.setProperty("playwright.cli.dir", driver.folder().toString());
      try {
        // Playwright.create would keep the first folder and Node for the life of the JVM.
        return PlaywrightImpl.createImpl(new Playwright.CreateOptions().setEnv(environment), true);
      } catch (RuntimeException e) {
        throw Failure.setup(
                "Playwright's driver did not start: " + PlaywrightErrors.reason(e),
                "Remove " + driver.folder() + " and try again.")
            .causedBy(e);
      }
    }
  }

  private BrowserLink joinOrStart(
      Playwright playwright, ProfileLock lock, LockFile locks, Workspace workspace) {
    String release = Host.VERSION + " on Playwright " + PlaywrightDriver.version();
    List<String> options = Chrome.options(host, visible);
    while (true) {
      caller.check();
      Optional<Invitation> invitation =
          Invitation.read(profile).filter(open -> open.suits(release, options));
      if (invitation.isPresent() && Workspace.isInUse(locks, invitation.get().holder())) {
        // A place in line would ask the holder to close.
        lock.leaveLine();
        Optional<GuestBrowser> guest =
            GuestBrowser.join(playwright, invitation.get(), locks, workspace);
        if (guest.isPresent()) {
          return guest.get();
        }
      } else if (lock.tryTake()) {
        HeldBrowser held = new HeldBrowser(start(playwright), profile, host.ticker(), visible);
        try {
          new Invitation(workspace.id, held.listen(), release, options).publish(profile);
        } catch (IOException e) {
          throw profile.unwritable(e);
        }
        return held;
      }
      lock.pause();
    }
  }

  /** Over a pipe: a debugging port would open the login to every user of the machine. */
  private BrowserContext start(Playwright playwright) {
    Path program = Chrome.find(host);
    List<String> arguments = Chrome.arguments(host);
    arguments.add("--remote-debugging-pipe");
    if (!visible) {
      arguments.add("--headless=new");
    }
    arguments.add("about:blank");
    BrowserType.LaunchPersistentContextOptions options =
        new BrowserType.LaunchPersistentContextOptions()
            .setExecutablePath(program)
            .setIgnoreAllDefaultArgs(true)
            .setArgs(arguments)
            .setHeadless(!visible)
            .setViewportSize(null)
            .setEnv(new HashMap<>(Subprocess.builder(host, List.of()).environment()))
            // Ctrl-C reaches the driver too, and we still need the page to stop the run.
            .setHandleSIGINT(false)
            .setTimeout(40_000);
    Deadline leftOver = caller.in(LEFT_OVER);
    boolean hasDied = false;
    while (true) {
      try {
        return playwright.chromium().launchPersistentContext(profile.browserData(), options);
      } catch (PlaywrightException e) {
        String said = String.valueOf(e.getMessage());
        if (said.contains("already in use") || said.contains("existing browser session")) {
          if (leftOver.passed()) {
            throw Failure.setup(
                "Another browser has pplx's profile open.", "Close that browser and try again.");
          }
        } else if (hasDied || e instanceof TimeoutError) {
          throw Failure.setup(
                  program + " did not start: " + PlaywrightErrors.reason(e),
                  visible
                      ? "A visible browser needs a display. Or run `pplx config unset"
                          + " browser-visible`."
                      : "Check that it runs and the disk has room, or set PPLX_BROWSER.")
              .causedBy(e);
        } else {
          // One death while starting may be a kill, and says nothing of the next start.
          hasDied = true;
        }
        caller.stop.pause(Duration.ofMillis(100));
      }
    }
  }
}
