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
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lib.core.Deadline;
import lib.core.Failure;
import lib.host.Host;
import lib.host.Subprocess;
import org.jspecify.annotations.Nullable;

/** Gets this process a browser: the user's, else another pplx's, else a new one. */
final class BrowserLaunch implements AutoCloseable {
  private static final Duration JOIN = Duration.ofSeconds(10);

  /** The browser of a process that has just died takes a moment to follow it. */
  private static final Duration LEFT_OVER = Duration.ofSeconds(10);

  private final Host host;
  private final boolean visible;
  private final Caller caller;
  private final Profile profile;
  private final Deque<Runnable> toClose = new ArrayDeque<>();
  private @Nullable Playwright playwright;

  BrowserLaunch(Host host, boolean visible, Caller caller) {
    this.host = host;
    this.visible = visible;
    this.caller = caller;
    profile = Profile.of(host);
  }

  /** What {@link #open} gives. */
  record Opened(BrowserLink link, Workspace workspace) {}

  /** Opens a browser. Whatever was opened on the way, {@link #close} closes. */
  Opened open() {
    String theirs = Chrome.attachTo(host);
    LockFile locks = new LockFile(profile);
    // Closing the driver closes a browser that it started, and only then is the profile free.
    ProfileLock lock = new ProfileLock(profile, caller);
    toClose.push(lock::close);
    Workspace workspace = new Workspace(profile, locks);
    toClose.push(workspace::close);
    BrowserLink link =
        theirs == null
            ? joinOrStart(lock, locks, workspace)
            : new AttachedBrowser(driver(workspace), theirs);
    toClose.push(link::close);
    return new Opened(link, workspace);
  }

  private BrowserLink joinOrStart(ProfileLock lock, LockFile locks, Workspace workspace) {
    String release = Host.VERSION + " on Playwright " + PlaywrightDriver.version();
    List<String> options = Chrome.options(host, visible);
    boolean joinHasFailed = false;
    while (true) {
      caller.check();
      Optional<Invitation> invitation =
          Invitation.read(profile).filter(open -> open.suits(release, options));
      if (invitation.isPresent() && Workspace.isInUse(locks, invitation.get().holder())) {
        // A place in line asks an idle holder to close, which is right only if we cannot join it.
        if (!joinHasFailed) {
          lock.leaveLine();
        }
        BrowserContext shared = join(invitation.get().endpoint(), workspace);
        if (shared != null) {
          lock.leaveLine();
          return new GuestBrowser(shared, invitation.get(), locks, workspace.id);
        }
        joinHasFailed = true;
      }
      if (lock.tryTake()) {
        // A missing browser is reported before a driver is fetched for it.
        Path program = Chrome.find(host);
        BrowserContext own = start(driver(workspace), program);
        HeldBrowser held = new HeldBrowser(own, profile, host.ticker(), visible);
        new Invitation(workspace.id, held.listen(), release, options).publish(profile);
        return held;
      }
      lock.pause();
    }
  }

  /** Null if the holder has ended or does not answer, or if its socket is out of our reach. */
  private @Nullable BrowserContext join(String endpoint, Workspace workspace) {
    try {
      if (Host.isWindows()) {
        // There the endpoint is a named pipe, on which Java cannot read and write at once.
        return driver(workspace)
            .chromium()
            .connect(
                endpoint, new BrowserType.ConnectOptions().setTimeout((double) JOIN.toMillis()))
            .contexts()
            .getFirst();
      }
      HolderSocket socket = new HolderSocket(endpoint);
      try {
        BrowserContext shared = socket.context(caller.in(JOIN));
        toClose.push(socket::close);
        return shared;
      } catch (PlaywrightException e) {
        socket.close();
        return null;
      }
    } catch (IOException | PlaywrightException e) {
      return null;
    }
  }

  /** Starts the driver at its first use, since a guest needs none. */
  private Playwright driver(Workspace workspace) {
    if (playwright != null) {
      return playwright;
    }
    PlaywrightDriver driver = PlaywrightDriver.install(host, caller.events, caller.stop);
    caller.check();
    caller.events.progress("Starting the browser");
    Path sockets = workspace.sockets();
    Map<String, String> environment =
        driver.environment(
            workspace.folder, sockets, CleanUpScript.write(profile, workspace, sockets));
    // Playwright takes the driver's folder from a system property.
    synchronized (BrowserLaunch.class) {
      System.setProperty("playwright.cli.dir", driver.folder().toString());
      try {
        // Playwright.create would keep the first folder and Node for the life of the JVM.
        playwright =
            PlaywrightImpl.createImpl(new Playwright.CreateOptions().setEnv(environment), true);
      } catch (RuntimeException e) {
        throw Failure.setup(
                "Playwright's driver did not start: " + PlaywrightErrors.reason(e),
                "Remove " + driver.folder() + " and try again.")
            .causedBy(e);
      }
    }
    toClose.push(playwright::close);
    return playwright;
  }

  /** In reverse order. One that throws does not keep the rest open. */
  @Override
  public void close() {
    if (!toClose.isEmpty()) {
      try {
        toClose.pop().run();
      } finally {
        close();
      }
    }
  }

  /** Over a pipe: a debugging port would open the login to every user of the machine. */
  private BrowserContext start(Playwright driver, Path program) {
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
        return driver.chromium().launchPersistentContext(profile.browserData(), options);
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
