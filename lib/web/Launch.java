package lib.web;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.impl.PlaywrightImpl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Subprocess;

/** Starts Playwright's driver, and through it our browser or a connection to the user's. */
final class Launch {
  private Launch() {}

  /** Synchronized because Playwright takes the driver's folder from a system property. */
  static synchronized Playwright driver(Driver driver) {
    System.setProperty("playwright.cli.dir", driver.folder().toString());
    Map<String, String> environment =
        Map.of(
            "PLAYWRIGHT_NODEJS_PATH",
            driver.node().toString(),
            "NODE_COMPILE_CACHE",
            driver.folder().resolve("compiled").toString(),
            "NODE_OPTIONS",
            driver.nodeOptions(),
            ApiKey.VARIABLE,
            "",
            // With these, Playwright would log the page's traffic or stop in its inspector.
            "DEBUG",
            "",
            "PWDEBUG",
            "");
    try {
      // Playwright.create would keep the first folder and Node for the life of the JVM.
      return PlaywrightImpl.createImpl(new Playwright.CreateOptions().setEnv(environment), true);
    } catch (RuntimeException e) {
      throw Failure.setup(
          "Playwright's driver did not start: " + reason(e),
          "Remove " + driver.folder() + " and try again.");
    }
  }

  static BrowserContext attach(Playwright playwright, String address) {
    try {
      return playwright
          .chromium()
          .connectOverCDP(address, new BrowserType.ConnectOverCDPOptions().setNoDefaults(true))
          .contexts()
          .getFirst();
    } catch (PlaywrightException e) {
      throw Failure.setup(
          "No browser answers at PPLX_BROWSER_CDP: " + reason(e),
          "Start Chrome with --remote-debugging-port and its own --user-data-dir, or unset it.");
    }
  }

  /** Over a pipe: a debugging port would open the login to every user of the machine. */
  static BrowserContext start(
      Playwright playwright, Host host, Path program, boolean visible, StopSignal stop) {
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
    // The browser of a process that has just died takes a moment to follow it.
    Deadline leftOver = Deadline.in(Duration.ofSeconds(4));
    while (true) {
      try {
        return playwright
            .chromium()
            .launchPersistentContext(Profile.of(host).browserData(), options);
      } catch (PlaywrightException e) {
        String said = String.valueOf(e.getMessage());
        if (!said.contains("already in use") && !said.contains("existing browser session")) {
          throw Failure.setup(
              program + " did not start: " + reason(e),
              visible
                  ? "A visible browser needs a display. Or run `pplx config unset browser-visible`."
                  : "Check that it runs and the disk has room, or set PPLX_BROWSER.");
        }
        if (leftOver.passed()) {
          throw Failure.setup(
              "Another browser has pplx's profile open.", "Close that browser and try again.");
        }
        stop.pause(Duration.ofMillis(100));
      }
    }
  }

  /** The first line of Playwright's message. The rest is a stack, and a log of our arguments. */
  static String reason(Throwable thrown) {
    String said = String.valueOf(thrown.getMessage());
    Matcher message = Pattern.compile("message='(.*)").matcher(said);
    return Text.brief(message.find() ? message.group(1) : said.lines().findFirst().orElse(""), 200);
  }
}
