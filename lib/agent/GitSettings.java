package lib.agent;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Subprocess;

/**
 * The two settings of git that decide what it ignores.
 *
 * @param excludes the global excludes file, or without git every file that could be it
 * @param certain whether git itself gave these
 */
record GitSettings(List<Path> excludes, boolean anyCase, boolean certain) {
  private static final Duration LIMIT = Duration.ofSeconds(5);
  private static final int DEEPEST_INCLUDE = 10;
  private static final Pattern LINE =
      Pattern.compile(
          "\\s*(?:\\[(\\w+)[^]]*]\\s*)?(?:(\\w+)\\s*(?:=\\s*(?:\"([^\"]*)\"|([^#;]*)))?)?");

  /** For the repository whose top this is, or for a folder that is in none. */
  static GitSettings at(Path top, Host host) {
    String xdg = host.env("XDG_CONFIG_HOME");
    Path shared =
        (xdg == null ? host.userHome().resolve(".config") : host.path(xdg)).resolve("git");
    Optional<String> file = ask(top, host, "--path", "core.excludesFile", shared + "/ignore");
    Optional<String> anyCase = file.flatMap(_ -> ask(top, host, "--bool", "core.ignoreCase", "no"));
    if (anyCase.isPresent()) {
      return new GitSettings(
          List.of(top.resolve(file.orElseThrow())), anyCase.get().equals("true"), true);
    }
    List<Path> named = new ArrayList<>(List.of(shared.resolve("ignore")));
    boolean folds = false;
    for (Path config :
        List.of(
            host.path(Objects.requireNonNullElse(host.env("GIT_CONFIG_SYSTEM"), "/etc/gitconfig")),
            host.path(Objects.requireNonNullElse(host.env("GIT_CONFIG_GLOBAL"), "~/.gitconfig")),
            shared.resolve("config"),
            gitFolder(top).resolve("config"))) {
      folds |= scan(config, top, host, named, 0);
    }
    return new GitSettings(named, folds, false);
  }

  /**
   * {@code git config} only reads. Other commands, such as {@code check-ignore}, can run programs
   * that a repository's config names.
   */
  private static Optional<String> ask(Path top, Host host, String type, String key, String unset) {
    Optional<Path> git = Subprocess.find(host, "git");
    if (git.isEmpty()) {
      return Optional.empty();
    }
    List<String> command = new ArrayList<>(List.of(git.get().toString(), "-C", top.toString()));
    // Otherwise git skips the config of a repository that another user owns, as in a container.
    command.addAll(List.of("-c", "safe.directory=*", "config", "--null", type));
    command.addAll(List.of("--default", unset, "--get", key));
    try {
      Subprocess answer = Subprocess.run(host, LIMIT, command);
      return answer.exitCode() == 0
          ? Optional.of(answer.out().replace("\0", ""))
          : Optional.empty();
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.INTERRUPTED) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  /** Collects excludes files under every condition, and says whether letter case may not count. */
  private static boolean scan(Path config, Path top, Host host, List<Path> named, int depth) {
    boolean folds = false;
    String section = "";
    for (String text : lines(config)) {
      Matcher line = LINE.matcher(text);
      if (line.lookingAt()) {
        section = Objects.requireNonNullElse(line.group(1), section);
        String key = section + "." + line.group(2);
        String value =
            Objects.requireNonNullElse(line.group(line.start(3) < 0 ? 4 : 3), "true").strip();
        boolean isHomePath = value.startsWith("~/");
        if (key.equalsIgnoreCase("core.excludesFile")) {
          named.add(isHomePath ? host.path(value) : top.resolve(value));
        } else if (key.equalsIgnoreCase("core.ignoreCase")) {
          folds |= !value.matches("(?i)false|no|off|0|");
        } else if (key.matches("(?i)include(if)?\\.path") && depth < DEEPEST_INCLUDE) {
          Path included = isHomePath ? host.path(value) : config.resolveSibling(value);
          folds |= !included.equals(config) && scan(included, top, host, named, depth + 1);
        }
      }
    }
    return folds;
  }

  /** In a worktree or a submodule, {@code .git} is a file that says where the real one is. */
  static Path gitFolder(Path top) {
    Path git = top.resolve(".git");
    for (String line : lines(git)) {
      if (line.startsWith("gitdir:")) {
        Path own = top.resolve(line.substring("gitdir:".length()).strip());
        return lines(own.resolve("commondir")).stream().findFirst().map(own::resolve).orElse(own);
      }
    }
    return git;
  }

  private static List<String> lines(Path file) {
    try {
      return Disk.text(content(file), file.toString()).lines().toList();
    } catch (Failure e) {
      throw new Refused("git's " + file.getFileName() + " is not UTF-8 text");
    }
  }

  /** A file of git's that is there but cannot be read might hide anything, so it stops the work. */
  static byte[] content(Path file) {
    try {
      return Files.isRegularFile(file) ? Disk.read(file, 1 << 20) : new byte[0];
    } catch (Failure e) {
      throw new Refused("git's ignore rules in " + file.getFileName() + " cannot be read");
    }
  }
}
