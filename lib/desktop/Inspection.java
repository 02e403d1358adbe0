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
final class Inspection {
  private final MacOs mac;
  private final Patience patience;

  Inspection(MacOs mac, Patience patience) {
    this.mac = mac;
    this.patience = patience;
  }

  Map<String, String> status() {
    App app = App.require(mac);
    Preferences preferences = new Preferences(mac, app);
    Optional<ProcessHandle> process = app.bundle().process();
    Map<String, String> status = new LinkedHashMap<>();
    status.put("mode", preferences.mode().orElse(Preferences.UNKNOWN));
    status.put(
        "model",
        preferences
            .model()
            .or(() -> process.flatMap(p -> modelOnScreen(app, p)))
            .orElse(Preferences.UNKNOWN));
    status.put("app", app.id());
    status.put("running", process.isPresent() ? "yes" : "no");
    if (!preferences.plan().isEmpty()) {
      status.put("plan", preferences.plan());
    }
    preferences.quota().forEach((mode, left) -> status.put(mode + "_left", left));
    return status;
  }

  private Optional<String> modelOnScreen(App app, ProcessHandle process) {
    try {
      return peek(app, process, patience).glance(s -> Optional.of(CurrentSettings.model(s)));
    } catch (Failure e) {
      // The rest of the status needs no grant.
      return Optional.empty();
    }
  }

  /** A window for looking only, which needs no lock. */
  private Window peek(App app, ProcessHandle process, Patience limits) {
    return new Window(mac, app, new Labels(app, mac.host()), limits, process, new StopSignal());
  }

  List<Check> diagnose() {
    Check installed = Check.of("desktop app", () -> App.require(mac).id());
    if (installed.state() != Check.State.OK) {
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
    boolean canLook = grant.state() == Check.State.OK && lock.state() == Check.State.OK;
    return List.of(
        installed,
        grant,
        lock,
        canLook ? display() : Check.untested("display", "needs the grant and an unlocked screen"));
  }

  private Check display() {
    App app = App.find(mac).orElse(null);
    ProcessHandle process = app == null ? null : app.bundle().process().orElse(null);
    if (app == null || process == null) {
      return Check.untested("display", "the app is not running");
    }
    Patience brief =
        new Patience(
            patience.step(),
            patience.step(),
            patience.settle(),
            patience.still(),
            patience.silence());
    return Check.of(
        "display",
        () -> {
          if (peek(app, process, brief).read(Screen::isSignedOut)) {
            throw Trouble.signedOut();
          }
          return "the app has a window";
        });
  }
}
