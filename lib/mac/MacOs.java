package lib.mac;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.core.Text;
import lib.host.Host;
import lib.host.Subprocess;
import org.jspecify.annotations.Nullable;

/** A Mac: its programs, its grant and its lock. No native code loads until a method needs it. */
public final class MacOs {
  private static final Duration LIMIT = Duration.ofSeconds(15);
  private static final Pattern LOCKED = Pattern.compile("\"CGSSessionScreenIsLocked\"\\s*=\\s*Yes");

  private final Host host;
  private final Path root;
  private @Nullable Frameworks frameworks;

  /** The system whose folders, such as {@code System} and {@code Applications}, are in root. */
  public MacOs(Host host, Path root) {
    this.host = host;
    this.root = root;
  }

  /** The machine that this runs on, or a set-up failure saying that {@code what} needs a Mac. */
  public static MacOs local(Host host, String what) {
    if (!Host.isMac()) {
      throw Failure.setup(
          what + " needs macOS, and this is " + System.getProperty("os.name") + ".",
          "To use a subscription here, run `pplx login`; for the API, run `pplx login --api`.");
    }
    return new MacOs(host, Path.of("/"));
  }

  public Host host() {
    return host;
  }

  /** Where apps are installed. */
  public List<Path> applicationFolders() {
    return List.of(host.userHome().resolve("Applications"), root.resolve("Applications"));
  }

  public synchronized Frameworks frameworks() {
    if (frameworks == null) {
      try {
        frameworks = new Frameworks(root);
      } catch (LinkageError e) {
        throw Failure.setup(
                "Cannot load the macOS frameworks: " + Text.brief("" + e.getMessage(), 200),
                "Check that Java is built for this Mac's processor, and report this if it is.")
            .causedBy(e);
      }
    }
    return frameworks;
  }

  /** A system program's command line. MCP clients give a PATH that may lack its folder. */
  List<String> command(String program, String... arguments) {
    Path found =
        Subprocess.find(host, program)
            .or(() ->
                Stream.of("usr/bin", "bin", "usr/sbin")
                    .map(folder -> root.resolve(folder).resolve(program))
                    .filter(Files::isExecutable)
                    .findFirst())
            .orElseThrow(
                () -> Failure.setup("Cannot find " + program + ".", "Put it on the PATH."));
    return Stream.concat(Stream.of(found.toString()), Stream.of(arguments)).toList();
  }

  public Subprocess run(String program, String... arguments) {
    return Subprocess.run(host, LIMIT, command(program, arguments));
  }

  /** One named text preference. Never a whole domain, which can hold a login token. */
  public Optional<String> preference(String domain, String key) {
    return Optional.of(Text.brief(output("defaults", "read", domain, key), 200))
        .filter(value -> !value.isEmpty());
  }

  /** One named preference that holds data or text; no bytes if it cannot be read whole. */
  public byte[] data(String domain, String key) {
    try {
      return frameworks().preference(domain, key);
    } catch (UnsatisfiedLinkError e) {
      // The fallback is `defaults`, which prints data as hexadecimal and may cut it short.
      String printed = output("defaults", "read", domain, key).strip();
      String hex = printed.replaceAll("^\\{length = \\d+, bytes = 0x|^<|[\\s>}]", "");
      return hex.length() % 2 == 0 && hex.chars().allMatch(HexFormat::isHexDigit)
          ? HexFormat.of().parseHex(hex)
          : printed.getBytes(UTF_8);
    }
  }

  /** The output of a program that is optional; empty if it is missing, fails or hangs. */
  private String output(String program, String... arguments) {
    try {
      // A sandboxed app's preferences can sit behind a consent prompt that nobody answers.
      Subprocess run = Subprocess.run(host, Duration.ofSeconds(3), command(program, arguments));
      return run.exitCode() == 0 ? run.out() : "";
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.INTERRUPTED) {
        throw failure;
      }
      return "";
    }
  }

  public void requireGrant() {
    if (!frameworks().isTrusted()) {
      throw noGrant();
    }
  }

  Failure noGrant() {
    return Failure.setup(
        "Accessibility access is off for " + grantee() + ".",
        "Allow it under System Settings > Privacy & Security > Accessibility, then restart it.");
  }

  /** The program that the Accessibility grant must go to. */
  public String grantee() {
    if (host.env("SSH_CONNECTION") != null) {
      return "/usr/libexec/sshd-keygen-wrapper";
    }
    String terminal = host.env("TERM_PROGRAM");
    return frameworks()
        .responsibleProgram()
        .map(program -> program.replaceFirst("(\\.app)/Contents/.*", "$1"))
        .orElse(
            terminal != null
                ? "your terminal (" + Text.brief(terminal, 40) + ")"
                : Path.of(System.getProperty("java.home"), "bin", "java").toString());
  }

  public void requireUnlocked() {
    if (frameworks()
        .isScreenLocked()
        .orElseGet(() -> LOCKED.matcher(output("ioreg", "-n", "Root", "-d1")).find())) {
      throw Failure.setup(
          "The Mac's screen is locked, which hides the app's window.",
          "Unlock it. For an unattended Mac, see `pplx caffeinate setup`.");
    }
  }
}
