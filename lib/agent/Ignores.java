package lib.agent;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** What git ignores inside one folder: the rules of that folder, then those from above it. */
final class Ignores {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_RULE_CHARS = 2000;

  private record Rule(List<Glob> pattern, boolean anchored, boolean foldersOnly, boolean keeps) {}

  private final @Nullable Ignores outer;
  private final Path base;
  private final List<Rule> rules = new ArrayList<>();
  private final boolean anyCase;

  private Ignores(@Nullable Ignores outer, Path base, boolean anyCase, List<String> lines) {
    this.outer = outer;
    this.base = base;
    this.anyCase = anyCase;
    lines.forEach(line -> add(anyCase ? line.toLowerCase(Locale.ROOT) : line));
  }

  /** The rules at the top of a repository, or of a folder that is in none. */
  static Ignores at(Path top, Host host) {
    String xdg = host.env("XDG_CONFIG_HOME");
    Path shared =
        (xdg == null ? host.userHome().resolve(".config") : host.path(xdg)).resolve("git");
    Path excludes = shared.resolve("ignore");
    boolean anyCase = false;
    List<String> config = new ArrayList<>();
    String global = host.env("GIT_CONFIG_GLOBAL");
    for (Path file :
        List.of(
            shared.resolve("config"),
            host.userHome().resolve(".gitconfig"),
            host.path(global == null ? "~/.gitconfig" : global),
            gitFolder(top).resolve("config"))) {
      config.addAll(config(file, host, 0));
    }
    for (String line : config) {
      String file = value(line, "excludesfile");
      excludes = file == null ? excludes : place(top, file, host);
      anyCase |= "true".equalsIgnoreCase(value(line, "ignorecase"));
    }
    return new Ignores(null, top, anyCase, lines(excludes)).inside(top);
  }

  /** The rules inside a folder that these rules do not ignore. */
  Ignores inside(Path folder) {
    List<String> lines = new ArrayList<>(lines(gitFolder(folder).resolve("info/exclude")));
    lines.addAll(lines(folder.resolve(".gitignore")));
    return lines.isEmpty() ? this : new Ignores(this, folder, anyCase, lines);
  }

  boolean ignores(Path path, boolean isFolder) {
    if (!rules.isEmpty()) {
      List<String> names = new ArrayList<>();
      for (int i = base.getNameCount(); i < path.getNameCount(); i++) {
        String name = path.getName(i).toString();
        names.add(anyCase ? name.toLowerCase(Locale.ROOT) : name);
      }
      for (Rule rule : rules.reversed()) {
        if ((isFolder || !rule.foldersOnly())
            && (rule.anchored()
                ? Glob.matches(rule.pattern(), names)
                : rule.pattern().getFirst().matches(names.getLast()))) {
          return !rule.keeps();
        }
      }
    }
    return outer != null && outer.ignores(path, isFolder);
  }

  private void add(String line) {
    if (line.length() > MAX_RULE_CHARS && !line.startsWith("#")) {
      throw new Refused("one of git's ignore rules is too long to follow");
    }
    int end = line.length();
    while (end > 0 && line.charAt(end - 1) == ' ' && !line.startsWith("\\", end - 2)) {
      end--;
    }
    boolean keeps = line.startsWith("!");
    String pattern = line.substring(keeps ? 1 : 0, end);
    boolean foldersOnly = pattern.endsWith("/");
    pattern = foldersOnly ? pattern.substring(0, pattern.length() - 1) : pattern;
    if (!line.startsWith("#") && !pattern.isEmpty()) {
      List<Glob> parts =
          Stream.of(pattern.substring(pattern.startsWith("/") ? 1 : 0).split("/", -1))
              .map(Glob::new)
              .toList();
      rules.add(new Rule(parts, pattern.contains("/"), foldersOnly, keeps));
    }
  }

  /** In a worktree or a submodule, {@code .git} is a file that says where the real one is. */
  private static Path gitFolder(Path folder) {
    Path git = folder.resolve(".git");
    for (String line : lines(git)) {
      if (line.startsWith("gitdir:")) {
        Path own = folder.resolve(line.substring("gitdir:".length()).strip());
        return lines(own.resolve("commondir")).stream().findFirst().map(own::resolve).orElse(own);
      }
    }
    return git;
  }

  /** A config's lines, with those of the files that it includes, whatever their conditions. */
  private static List<String> config(Path file, Host host, int depth) {
    List<String> all = new ArrayList<>();
    for (String line : lines(file)) {
      String included = value(line, "path");
      all.addAll(
          included == null || depth > 2
              ? List.of(line)
              : config(place(file.resolveSibling(""), included, host), host, depth + 1));
    }
    return all;
  }

  private static @Nullable String value(String line, String key) {
    int equals = line.indexOf('=');
    String name = line.substring(0, Math.max(0, equals));
    if (!name.substring(name.indexOf(']') + 1).strip().equalsIgnoreCase(key)) {
      return null;
    }
    String value = line.substring(equals + 1).strip();
    return value.startsWith("\"") ? value.split("\"", -1)[1] : value.split("[#;]", -1)[0].strip();
  }

  private static Path place(Path from, String named, Host host) {
    return named.startsWith("~/") ? host.path(named) : from.resolve(named);
  }

  /** Rules that are there but cannot be read might hide anything, so they stop the command. */
  private static List<String> lines(Path file) {
    if (!Files.isRegularFile(file)) {
      return List.of();
    }
    try {
      return Folder.decode(Disk.read(file, MAX_BYTES)).lines().toList();
    } catch (Failure e) {
      throw new Refused("git's ignore rules in " + file.getFileName() + " cannot be read");
    }
  }
}
