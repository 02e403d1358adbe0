package lib.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.text.Normalizer.Form.NFC;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/**
 * What git ignores inside one folder: the rules of that folder, then those from above it. Where git
 * could read a rule in two ways, the reading that hides more counts.
 */
final class IgnoreRules {
  private static final int MAX_RULE_CHARS = 2000;

  private record Rule(List<Glob> readings, boolean anchored, boolean foldersOnly, boolean keeps) {
    boolean matches(String path) {
      for (Glob reading : readings) {
        if (reading.matches(path) != keeps) {
          return !keeps;
        }
      }
      return keeps;
    }
  }

  private final Host host;
  private final Path base;
  private final boolean anyCase;
  private final List<Rule> rules = new ArrayList<>();

  /** The rules that decide where none of these matches. */
  private final @Nullable IgnoreRules outer;

  /** The rules of a repository that this one lies in. Nothing in this one can undo them. */
  private final @Nullable IgnoreRules enclosing;

  private IgnoreRules(
      Host host,
      Path base,
      boolean anyCase,
      @Nullable IgnoreRules outer,
      @Nullable IgnoreRules enclosing) {
    this.host = host;
    this.base = base;
    this.anyCase = anyCase;
    this.outer = outer;
    this.enclosing = enclosing;
  }

  /** The rules at the top of a repository, or of a folder that is in none. */
  static IgnoreRules at(Path top, Host host) {
    return at(top, host, null);
  }

  private static IgnoreRules at(Path top, Host host, @Nullable IgnoreRules enclosing) {
    GitSettings git = GitSettings.at(top, host);
    IgnoreRules all = new IgnoreRules(host, top, git.anyCase(), null, enclosing);
    git.excludes().forEach(file -> all.read(file, git.certain()));
    all.read(GitSettings.gitFolder(top).resolve("info/exclude"), true);
    return all.withGitignore();
  }

  /** The rules inside a folder that these rules do not ignore. */
  IgnoreRules inside(Path folder) {
    if (Files.exists(folder.resolve(".git"))) {
      return at(folder, host, this);
    }
    IgnoreRules inner = new IgnoreRules(host, folder, anyCase, this, enclosing).withGitignore();
    return inner.rules.isEmpty() ? this : inner;
  }

  private IgnoreRules withGitignore() {
    Path file = base.resolve(".gitignore");
    // Git stopped following such a link in version 2.32.
    read(file, !Files.isSymbolicLink(file));
    return this;
  }

  boolean ignores(Path path, boolean isFolder) {
    return matches(path, isFolder, false)
        // On a Mac, git composes a name's accents before it matches.
        || (!Normalizer.isNormalized(path.toString(), NFC) && matches(path, isFolder, true))
        || (enclosing != null && enclosing.ignores(path, isFolder));
  }

  private boolean matches(Path path, boolean isFolder, boolean composed) {
    String below = path.subpath(base.getNameCount(), path.getNameCount()).toString();
    String relative = bytes(composed ? Normalizer.normalize(below, NFC) : below);
    String name = relative.substring(relative.lastIndexOf('/') + 1);
    for (Rule rule : rules.reversed()) {
      if ((isFolder || !rule.foldersOnly()) && rule.matches(rule.anchored() ? relative : name)) {
        return !rule.keeps();
      }
    }
    return outer != null && outer.matches(path, isFolder, composed);
  }

  /** Git matches bytes, so that {@code ?} is half of an é. Here each byte is one character. */
  private static String bytes(String path) {
    return new String(path.replace(File.separatorChar, '/').getBytes(UTF_8), ISO_8859_1);
  }

  /** Unless it is {@code certain} that git reads the file, its {@code !} rules are left out. */
  private void read(Path file, boolean certain) {
    String text = new String(GitSettings.content(file), ISO_8859_1);
    for (String line : text.replaceFirst("^\u00ef\u00bb\u00bf", "").split("\r?\n|\r\\z", -1)) {
      if (!line.startsWith("#") && (certain || !line.startsWith("!"))) {
        add(line);
      }
    }
  }

  private void add(String line) {
    if (line.length() > MAX_RULE_CHARS) {
      throw new Refused("one of git's ignore rules is too long to follow");
    }
    int end = 0;
    for (int at = 0; at < line.length(); at++) {
      if (line.charAt(at) != ' ') {
        at += line.charAt(at) == '\\' ? 1 : 0;
        end = Math.min(at + 1, line.length());
      }
    }
    boolean keeps = line.startsWith("!");
    String pattern = line.substring(keeps ? 1 : 0, end);
    boolean foldersOnly = pattern.endsWith("/");
    pattern = foldersOnly ? pattern.substring(0, pattern.length() - 1) : pattern;
    boolean anchored = pattern.contains("/");
    pattern = pattern.substring(pattern.startsWith("/") ? 1 : 0);
    Glob glob = new Glob(pattern, anyCase, 0);
    if (!pattern.isEmpty() && glob.isWellFormed()) {
      // Older versions of git cut off the plain start first, so a ** after it crosses folders.
      int plain = pattern.split("[*?\\[\\\\]", -1)[0].length();
      List<Glob> readings =
          anchored && pattern.startsWith("**", plain)
              ? List.of(glob, new Glob(pattern, anyCase, plain))
              : List.of(glob);
      rules.add(new Rule(readings, anchored, foldersOnly, keeps));
    }
  }
}
