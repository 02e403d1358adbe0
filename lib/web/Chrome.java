package lib.web;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Address;
import lib.host.Host;
import lib.host.Subprocess;
import org.jspecify.annotations.Nullable;

/** Finds the user's browser, and says how it is started. */
final class Chrome {
  /** Among the {@link #options}, stands for a browser that is not headless. */
  static final String VISIBLE = "visible";

  private static final List<String> ON_PATH =
      List.of(
          "google-chrome",
          "google-chrome-stable",
          "chromium",
          "chromium-browser",
          "microsoft-edge",
          "microsoft-edge-stable",
          "brave-browser",
          "brave");
  private static final List<String> ON_MAC =
      List.of("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser");
  private static final List<String> ON_WINDOWS =
      List.of(
          "Google/Chrome/Application/chrome.exe",
          "Chromium/Application/chrome.exe",
          "Microsoft/Edge/Application/msedge.exe",
          "BraveSoftware/Brave-Browser/Application/brave.exe");

  private Chrome() {}

  /** The address of a browser that the user runs themselves, if they gave one. */
  static @Nullable String attachTo(Host host) {
    String variable = "PPLX_BROWSER_CDP";
    return host.env(variable) == null
        ? null
        : Address.base(host, variable, "http://127.0.0.1:9222");
  }

  static Path find(Host host) {
    String named = host.env("PPLX_BROWSER");
    if (named != null) {
      Path path = host.path(named);
      boolean bare = !named.contains("/") && !named.contains(File.separator);
      return (bare ? Subprocess.find(host, named) : Optional.of(path).filter(Chrome::isProgram))
          .orElseThrow(() ->
              Failure.setup(
                  "PPLX_BROWSER names no program: " + Text.brief(named, 200),
                  "Give the path of the browser's executable, or unset it."));
    }
    return Stream.concat(
            installed(host).stream().filter(Chrome::isProgram),
            ON_PATH.stream().flatMap(name -> Subprocess.find(host, name).stream()))
        .findFirst()
        .orElseThrow(() ->
            Failure.setup(
                "No Chrome, Chromium, Edge or Brave was found.",
                "Install one, or set PPLX_BROWSER to its executable."));
  }

  /** What the sign-in window and the driven browser share, so that both read the same cookies. */
  static List<String> arguments(Host host) {
    List<String> arguments = new ArrayList<>();
    Profile profile = Profile.of(host);
    arguments.add("--user-data-dir=" + profile.browserData());
    // For a profile in certain folders, Chrome would keep the cache where no logout finds it.
    arguments.add("--disk-cache-dir=" + profile.browserData());
    arguments.add("--no-first-run");
    arguments.add("--no-default-browser-check");
    if (Host.isMac()) {
      if (!profile.usesKeychain()) {
        // Over SSH the Keychain is locked, and with it would be the cookies.
        arguments.add("--use-mock-keychain");
      }
    } else if (!Host.isWindows()) {
      // Chrome picks a keyring by desktop variables that MCP clients, cron and SSH do not pass on.
      arguments.add("--password-store=basic");
      if (isRoot()) {
        arguments.add("--no-sandbox");
      }
    }
    arguments.addAll(options(host, false));
    return arguments;
  }

  /** What this process has been told to ask of the browser, which another's may lack. */
  static List<String> options(Host host, boolean visible) {
    List<String> options = new ArrayList<>(proxy(host));
    String extra = host.env("PPLX_BROWSER_ARGS");
    if (extra != null) {
      options.addAll(List.of(extra.split("\\s+", -1)));
    }
    if (visible) {
      options.add(VISIBLE);
    }
    return options;
  }

  /** Chrome reads these variables only on some desktops, and takes no password as an argument. */
  private static List<String> proxy(Host host) {
    return Address.PROXY_VARIABLES.stream()
        .map(host::env)
        .filter(Objects::nonNull)
        .findFirst()
        .map(address ->
            List.of(
                "--proxy-server=" + address.replaceFirst("^(\\w+://)?(?:.*@)?([^/]*).*", "$1$2"),
                "--proxy-bypass-list=" + bypassed(host)))
        .orElse(List.of());
  }

  /** In NO_PROXY a name covers its subdomains too. */
  private static String bypassed(Host host) {
    return Address.unproxied(host)
        .map(name -> name + ";*." + name)
        .collect(Collectors.joining(";"));
  }

  private static List<Path> installed(Host host) {
    List<Path> places = new ArrayList<>();
    if (Host.isMac()) {
      for (String app : ON_MAC) {
        String inside = "Applications/" + app + ".app/Contents/MacOS/" + app;
        places.add(Path.of("/", inside));
        places.add(host.userHome().resolve(inside));
      }
    } else if (Host.isWindows()) {
      for (String program : ON_WINDOWS) {
        for (String root : List.of("ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA")) {
          String folder = host.env(root);
          if (folder != null) {
            places.add(Path.of(folder, program));
          }
        }
      }
    }
    return places;
  }

  private static boolean isProgram(Path path) {
    return Files.isRegularFile(path) && Files.isExecutable(path);
  }

  private static boolean isRoot() {
    try {
      return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
    } catch (IOException e) {
      return "root".equals(System.getProperty("user.name"));
    }
  }
}
