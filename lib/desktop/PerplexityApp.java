package lib.desktop;

import java.util.Comparator;
import java.util.Optional;
import lib.core.Failure;
import lib.mac.AppBundle;
import lib.mac.MacOs;

/** An installed Perplexity app. The two have one name, and differ in nearly everything else. */
record PerplexityApp(AppBundle bundle) {
  private static final String CURRENT = "ai.perplexity.macv3";
  private static final String LEGACY = "ai.perplexity.mac";

  /** The current app if it is installed, else the one it replaced. */
  static Optional<PerplexityApp> find(MacOs mac) {
    return AppBundle.installed(mac, "Perplexity").stream()
        .filter(bundle -> bundle.id().equals(CURRENT) || bundle.id().equals(LEGACY))
        .map(PerplexityApp::new)
        .min(Comparator.comparing(PerplexityApp::isLegacy));
  }

  static PerplexityApp require(MacOs mac) {
    return find(mac)
        .orElseThrow(() ->
            Failure.setup(
                "The Perplexity app is not in /Applications or ~/Applications.",
                "Install it and sign in, or run `pplx login` to use the web app instead."));
  }

  String id() {
    return bundle.id();
  }

  boolean isLegacy() {
    return id().equals(LEGACY);
  }

  String name() {
    return isLegacy() ? "legacy" : "current";
  }
}
