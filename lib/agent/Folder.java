package lib.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import lib.core.Failure;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/**
 * The start folder as a model may see it, and the only way to its files. An {@link Entry} can be
 * had only by passing every rule at every step down from the top. Make one for each use, since it
 * remembers the ignore rules that it has read.
 */
public final class Folder {
  static final int MAX_FILE_BYTES = 8 << 20;

  /**
   * A plain file or a folder that may be shown.
   *
   * @param path as the model spells it, from the start folder, which is {@code .}
   * @param real where it is, with every link resolved
   */
  record Entry(String path, Path real, boolean isFolder, boolean isLink, long size) {
    String name() {
      return path.substring(path.lastIndexOf('/') + 1);
    }

    /** With a slash if it is a folder. */
    String marked(String spelling) {
      return isFolder ? spelling + "/" : spelling;
    }
  }

  private final Host host;
  private final Runnable pace;
  private final Path root;
  private final Path state;
  private final Map<Path, Ignores> ignores = new HashMap<>();

  public Folder(Host host) {
    this(host, () -> {});
  }

  /** {@code pace} runs before each name of a listing, and may throw to end it. */
  Folder(Host host, Runnable pace) {
    this.host = host;
    this.pace = pace;
    root = resolved(host.directory());
    state = resolved(host.home());
  }

  /** Refuses the places that hold far more than a project. */
  void checkFitForAgent() {
    String hint = "Start it in a project's folder.";
    if (root.getParent() == null || resolved(host.userHome()).startsWith(root)) {
      throw Failure.usage("Agent mode does not start in /, your home folder or above it.", hint);
    }
    try {
      top();
    } catch (Refused refused) {
      throw Failure.usage("Agent mode does not start here: " + refused.getMessage() + ".", hint);
    }
  }

  /** The paths that start with what was typed, up to their next slash. */
  public List<String> completions(String typed) {
    String parent = typed.substring(0, typed.lastIndexOf('/') + 1);
    try {
      return list(find(parent)).stream()
          .map(entry -> entry.marked(parent + entry.name()))
          .filter(path -> path.startsWith(typed))
          .toList();
    } catch (Refused refused) {
      return List.of();
    }
  }

  Entry top() {
    if (!ignores.containsKey(root)) {
      Path repository = root;
      while (repository != null && !Files.exists(repository.resolve(".git"))) {
        repository = repository.getParent();
      }
      Path first = repository == null ? root : repository;
      Ignores rules = Ignores.at(first, host);
      Path at = Objects.requireNonNull(root.getRoot());
      for (Path name : root) {
        at = at.resolve(name);
        if (at.equals(state) || Secrets.isNamed(at, true)) {
          throw new Refused("this folder is a place for secrets");
        }
        if (at.getNameCount() > first.getNameCount()) {
          if (rules.ignores(at, true)) {
            throw new Refused("git ignores this folder");
          }
          rules = rules.inside(at);
        }
      }
      ignores.put(root, rules);
    }
    return new Entry(".", root, true, false, 0);
  }

  /** Every reason gets the same words, so that a refusal does not tell what is there. */
  Entry find(String typed) {
    Entry entry;
    try {
      Path path = root.resolve(typed).normalize();
      Path start = path.startsWith(root) ? root : host.directory();
      entry = path.startsWith(start) ? descend(start.relativize(path), true) : null;
    } catch (InvalidPathException e) {
      entry = null;
    }
    if (entry == null) {
      throw new Refused(
          Text.brief(typed, 200)
              + " is not available: it is missing, outside this folder, secret, git-ignored or"
              + " not a plain file");
    }
    return entry;
  }

  /** What may be shown of a folder, by name. Nothing for a file. */
  List<Entry> list(Entry folder) {
    List<Entry> entries = new ArrayList<>();
    if (!folder.isFolder()) {
      return entries;
    }
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder.real())) {
      for (Path path : paths) {
        pace.run();
        Entry entry = child(folder, path, true);
        if (entry != null) {
          entries.add(entry);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      throw new Refused(folder.path() + " cannot be listed");
    }
    entries.sort(Comparator.comparing(Entry::path));
    return entries;
  }

  /** The text with plain line ends, or null for a binary file. */
  @Nullable String read(Entry file) {
    if (file.isFolder()) {
      throw new Refused(file.path() + " is a folder");
    }
    if (file.size() > MAX_FILE_BYTES) {
      throw new Refused(file.path() + " is over 8 MiB");
    }
    String text;
    try (InputStream in = Files.newInputStream(file.real(), LinkOption.NOFOLLOW_LINKS)) {
      text = decode(in.readNBytes((int) file.size()));
    } catch (IOException e) {
      throw new Refused(file.path() + " cannot be read: " + Disk.reason(e));
    }
    if (Secrets.holdsKey(text)) {
      throw new Refused(file.path() + " holds a private key");
    }
    // Hidden before anything is matched, or grep could spell the key out.
    return text.indexOf('\0') >= 0
        ? null
        : ApiKey.hide(text.replace("\r\n", "\n"), ApiKey.cleaned(host));
  }

  static String decode(byte[] content) {
    String text = new String(content, UTF_8);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private @Nullable Entry descend(Path relative, boolean followsLinks) {
    Entry entry = top();
    for (Path name : relative) {
      if (entry != null && !name.toString().isEmpty()) {
        entry = entry.isFolder() ? named(entry, name, followsLinks) : null;
      }
    }
    return entry;
  }

  /** A file system may take other spellings of a name, so the rules get the one on disk. */
  private @Nullable Entry named(Entry folder, Path name, boolean followsLinks) {
    try {
      Path path = folder.real().resolve(name).toRealPath(LinkOption.NOFOLLOW_LINKS);
      return child(folder, path, followsLinks);
    } catch (IOException e) {
      return null;
    }
  }

  private @Nullable Entry child(Entry folder, Path path, boolean followsLinks) {
    String name = String.valueOf(path.getFileName());
    String shown = folder.path().equals(".") ? name : folder.path() + "/" + name;
    try {
      BasicFileAttributes facts =
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      boolean isFolder = facts.isDirectory() || (facts.isSymbolicLink() && Files.isDirectory(path));
      if (facts.isOther()
          || path.equals(state)
          || name.chars().anyMatch(Character::isISOControl)
          || Secrets.isNamed(path, isFolder)
          || rulesIn(folder.real()).ignores(path, isFolder)) {
        return null;
      }
      if (!facts.isSymbolicLink()) {
        return new Entry(shown, path, isFolder, false, facts.size());
      }
      Path real = path.toRealPath();
      Entry target =
          followsLinks && real.startsWith(root) ? descend(root.relativize(real), false) : null;
      return target == null
          ? null
          : new Entry(shown, target.real(), target.isFolder(), true, target.size());
    } catch (IOException e) {
      return null;
    }
  }

  private Ignores rulesIn(Path folder) {
    Ignores rules = ignores.get(folder);
    if (rules == null) {
      rules = rulesIn(Objects.requireNonNull(folder.getParent())).inside(folder);
      ignores.put(folder, rules);
    }
    return rules;
  }

  private static Path resolved(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }
}
