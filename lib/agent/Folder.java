package lib.agent;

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
import java.util.Optional;
import lib.core.Attachment;
import lib.core.Attachments;
import lib.core.Failure;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/**
 * The start folder as a model may see it, and the only way to its files. A {@link VisiblePath} can
 * be had only by passing every rule at every step down from the top. Make one for each use, since
 * it remembers the ignore rules that it has read.
 */
public final class Folder {
  static final int MAX_FILE_BYTES = 8 << 20;

  /**
   * A plain file or a folder that may be shown.
   *
   * @param path as the model spells it, from the start folder, which is {@code .}
   * @param real where it is, with every link resolved
   */
  record VisiblePath(String path, Path real, boolean isFolder, boolean isLink, long size) {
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
  private final List<String> ownKeys;
  private final Map<Path, IgnoreRules> ignores = new HashMap<>();

  public Folder(Host host) {
    this(host, () -> {});
  }

  /** {@code pace} runs all through a listing or a read, and may throw to end it. */
  Folder(Host host, Runnable pace) {
    this.host = host;
    this.pace = pace;
    root = resolved(host.directory());
    state = resolved(host.home());
    ownKeys = ApiKey.known(host);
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

  VisiblePath top() {
    if (!ignores.containsKey(root)) {
      Path repository = root;
      while (repository != null && !Files.exists(repository.resolve(".git"))) {
        repository = repository.getParent();
      }
      Path first = repository == null ? root : repository;
      IgnoreRules rules = IgnoreRules.at(first, host);
      Path at = Objects.requireNonNull(root.getRoot());
      for (Path name : root) {
        at = at.resolve(name);
        if (at.equals(state) || SecretFiles.isNamed(at, true)) {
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
    return new VisiblePath(".", root, true, false, 0);
  }

  /** Every reason gets the same words, so that a refusal does not tell what is there. */
  VisiblePath find(String typed) {
    VisiblePath entry;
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
  List<VisiblePath> list(VisiblePath folder) {
    List<VisiblePath> entries = new ArrayList<>();
    if (!folder.isFolder()) {
      return entries;
    }
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder.real())) {
      for (Path path : paths) {
        pace.run();
        VisiblePath entry = child(folder, path, true);
        if (entry != null) {
          entries.add(entry);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      throw new Refused(folder.path() + " cannot be listed");
    }
    entries.sort(Comparator.comparing(VisiblePath::path));
    return entries;
  }

  /**
   * The text with plain line ends and without credentials, or null for a binary file. They are
   * blanked here, before anything is matched, or grep could spell one out letter by letter.
   */
  @Nullable String read(VisiblePath file) {
    byte[] content = content(file);
    for (byte b : content) {
      if (b == 0) {
        return null;
      }
    }
    String text;
    try {
      text = Disk.text(content, file.path()).replace("\r\n", "\n");
    } catch (Failure e) {
      throw new Refused(file.path() + " is not UTF-8 text");
    }
    if (SecretFiles.holdsKey(text)) {
      throw new Refused(file.path() + " holds a private key");
    }
    for (String key : ownKeys) {
      text = ApiKey.hide(text, key);
    }
    return Credentials.blank(String.valueOf(file.real().getFileName()), text, pace);
  }

  /** The file if it is an image or a document, in which nothing can be blanked. */
  Optional<Attachment> document(VisiblePath file) {
    return Attachments.document(file.name(), content(file))
        .filter(document -> !document.mediaType().equals(Attachments.RTF));
  }

  private static byte[] content(VisiblePath file) {
    if (file.isFolder()) {
      throw new Refused(file.path() + " is a folder");
    }
    if (file.size() > MAX_FILE_BYTES) {
      throw new Refused(file.path() + " is over 8 MiB");
    }
    try (InputStream in = Files.newInputStream(file.real(), LinkOption.NOFOLLOW_LINKS)) {
      return in.readNBytes((int) file.size());
    } catch (IOException e) {
      throw new Refused(file.path() + " cannot be read: " + Disk.reason(e));
    }
  }

  private @Nullable VisiblePath descend(Path relative, boolean followsLinks) {
    VisiblePath entry = top();
    for (Path name : relative) {
      if (entry != null && !name.toString().isEmpty()) {
        entry = entry.isFolder() ? named(entry, name, followsLinks) : null;
      }
    }
    return entry;
  }

  /** A file system may take other spellings of a name, so the rules get the one on disk. */
  private @Nullable VisiblePath named(VisiblePath folder, Path name, boolean followsLinks) {
    try {
      Path path = folder.real().resolve(name).toRealPath(LinkOption.NOFOLLOW_LINKS);
      return child(folder, path, followsLinks);
    } catch (IOException e) {
      return null;
    }
  }

  private @Nullable VisiblePath child(VisiblePath folder, Path path, boolean followsLinks) {
    String name = String.valueOf(path.getFileName());
    String shown = folder.path().equals(".") ? name : folder.path() + "/" + name;
    try {
      BasicFileAttributes facts =
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      boolean isFolder = facts.isDirectory() || (facts.isSymbolicLink() && Files.isDirectory(path));
      if (facts.isOther()
          || path.equals(state)
          || name.chars().anyMatch(Character::isISOControl)
          || SecretFiles.isNamed(path, isFolder)
          || rulesIn(folder.real()).ignores(path, facts.isDirectory())) {
        return null;
      }
      if (!facts.isSymbolicLink()) {
        return new VisiblePath(shown, path, isFolder, false, facts.size());
      }
      Path real = path.toRealPath();
      VisiblePath target =
          followsLinks && real.startsWith(root) ? descend(root.relativize(real), false) : null;
      return target == null
          ? null
          : new VisiblePath(shown, target.real(), target.isFolder(), true, target.size());
    } catch (IOException e) {
      return null;
    }
  }

  private IgnoreRules rulesIn(Path folder) {
    IgnoreRules rules = ignores.get(folder);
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
