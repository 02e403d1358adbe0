package lib.backends;

import java.util.List;
import java.util.function.Supplier;
import lib.core.Backend;
import lib.core.Events;
import lib.desktop.DesktopBackend;
import lib.host.Host;
import lib.store.Setting;
import lib.store.Settings;
import lib.web.BrowserSettings;
import lib.web.WebBackend;
import lib.web.WebTimeouts;

/**
 * The one place that makes the backends other than the API, for commands and scripts alike. It is
 * apart from the client so that {@code api.java} needs neither Playwright nor JNA.
 */
public final class SubscriptionBackends {
  private SubscriptionBackends() {}

  /**
   * In order of preference. Nothing starts until one is used, and the caller closes them.
   *
   * @param lookUps is told the progress of calls that take no events of their own
   */
  public static List<Backend> open(Host host, Events lookUps) {
    Settings settings = new Settings(host.home());
    Supplier<BrowserSettings> browser =
        () ->
            new BrowserSettings(
                settings.isOn(Setting.BROWSER_VISIBLE, false),
                settings.isOn(Setting.HISTORY, true));
    return List.of(
        new WebBackend(host, browser, WebTimeouts.STANDARD, lookUps), new DesktopBackend(host));
  }
}
