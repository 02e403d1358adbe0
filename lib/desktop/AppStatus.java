package lib.desktop;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lib.core.Check;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.mac.MacOs;

/** What can be told about the app and the Mac without starting or pressing anything. */
final class AppStatus {
  private final MacOs mac;
  private final AppTimeouts timeouts;

  AppStatus(MacOs mac, AppTimeouts timeouts) {
    this.mac = mac;
    this.timeouts = timeouts;
  }

  Map<String, String> status() {
    PerplexityApp app = PerplexityApp.require(mac);
    AppPreferences preferences = new AppPreferences(mac, app);
    Optional<ProcessHandle> process = app.bundle().process();
    Map<String, String> status = new LinkedHashMap<>();
    status.put("mode", preferences.mode().orElse(AppPreferences.UNKNOWN));
    status.put(
        "model",
        preferences
            .model()
            .or(() -> process.flatMap(p -> modelOnScreen(app, p)))
            .orElse(AppPreferences.UNKNOWN));
    status.put("app", app.id());
    status.put("running", process.isPresent() ? "yes" : "no");
    if (!preferences.plan().isEmpty()) {
      status.put("plan", preferences.plan());
    }
    preferences.quota().forEach((mode, left) -> status.put(mode + "_left", left));
    return status;
  }

  private Optional<String> modelOnScreen(PerplexityApp app, ProcessHandle process) {
    try {
      return peek(app, process, timeouts).glance(s -> Optional.of(CurrentSettings.model(s)));
    } catch (Failure e) {
      // The rest of the status needs no grant.
      return Optional.empty();
    }
  }

  /** A window for looking only, which needs no lock. */
  private AppWindow peek(PerplexityApp app, ProcessHandle process, AppTimeouts limits) {
    return new AppWindow(mac, app, new Labels(app, mac.host()), limits, process, new StopSignal());
  }

  List<Check> diagnose() {
    Check installed = Check.of("desktop app", () -> PerplexityApp.require(mac).id());
    if (installed.state() != Check.Standing.OK) {
      return List.of(installed);
    }
    Check grant =
        Check.of(
            "accessibility",
            () -> {
              mac.requireGrant();
              return "granted";
            });
    Check lock =
        Check.of(
            "screen lock",
            () -> {
              mac.requireUnlocked();
              return "unlocked";
            });
    boolean canLook = grant.state() == Check.Standing.OK && lock.state() == Check.Standing.OK;
    return List.of(
        installed,
        grant,
        lock,
        canLook ? display() : Check.untested("display", "needs the grant and an unlocked screen"));
  }

  private Check display() {
    PerplexityApp app = PerplexityApp.find(mac).orElse(null);
    ProcessHandle process = app == null ? null : app.bundle().process().orElse(null);
    if (app == null || process == null) {
      return Check.untested("display", "the app is not running");
    }
    AppTimeouts brief =
        new AppTimeouts(
            timeouts.step(),
            timeouts.step(),
            timeouts.settle(),
            timeouts.still(),
            timeouts.silence());
    return Check.of(
        "display",
        () -> {
          if (peek(app, process, brief).read(ScreenContents::isSignedOut)) {
            throw AppFailures.signedOut();
          }
          return "the app has a window";
        });
  }
}
