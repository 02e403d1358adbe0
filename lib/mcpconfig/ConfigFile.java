package lib.mcpconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** A client's config as it is now, and as it would be with our entry. */
public final class ConfigFile {
  private static final int MAX_BYTES = 64 << 20;
  private static final List<String> INPUTS = List.of("inputs");

  private final Path file;
  private final Server server;
  private final byte[] before;
  private final Entry entry;
  private final Document after;
  private final boolean changes;

  /** The file was left alone, since adding to it would lose something or cannot be done. */
  public static final class Untouchable extends Exception {
    private static final long serialVersionUID = 1;

    Untouchable(Path file, @Nullable String why) {
      super(file + " was not changed: " + why + ".");
    }
  }

  private ConfigFile(McpClient named, Server server, Path file, byte[] before) {
    this.file = file;
    this.server = server;
    this.before = before;
    String text = Disk.text(before, file.toString());
    Document document = named == McpClient.CODEX ? new TomlDocument(text) : new JsonDocument(text);
    McpClient client =
        named == McpClient.OPENCODE && isOpenCode2(document) ? McpClient.OPENCODE_2 : named;
    entry = new Entry(client, server, document.get(client.place()));
    document = document.with(client.place(), entry.fields());
    after = entry.promptsForKey() ? withKeyInput(document) : document;
    changes = !after.text().equals(text);
  }

  /** The client's whole config, as it would be with our entry alone. */
  public static String example(McpClient client, Server server) {
    return new ConfigFile(client, server, Path.of(""), new byte[0]).after.text();
  }

  public static ConfigFile read(McpClient client, Server server, Path file) throws Untouchable {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(file)) {
      throw new Untouchable(file, "it is not a file");
    }
    try {
      return new ConfigFile(
          client, server, file, Files.exists(file) ? Disk.read(file, MAX_BYTES) : new byte[0]);
    } catch (Document.Unfit | Json.Malformed e) {
      throw new Untouchable(file, e.getMessage());
    }
  }

  public Entry entry() {
    return entry;
  }

  /** Whether it is JSON without comments or trailing commas, which not every client reads. */
  public boolean isStrictJson() {
    return Json.parseOrAbsent(after.text().getBytes(UTF_8)).isObject();
  }

  /** False if it has this very entry already. */
  public boolean changes() {
    return changes;
  }

  /** Replaces the file in one step, and returns the copy of the old one, if there was one. */
  public Optional<Path> write() throws Untouchable {
    try {
      if (!Files.exists(file)) {
        Disk.write(file, after.text().getBytes(UTF_8));
        return Optional.empty();
      }
      // A link, as into a folder of dotfiles, must stay a link.
      Path real = file.toRealPath();
      if (changes && !Files.isWritable(real)) {
        throw new Untouchable(file, "it is read-only");
      }
      Set<PosixFilePermission> mode =
          Host.isWindows() || server.holdsKey()
              ? PosixFilePermissions.fromString("rw-------")
              : Files.getPosixFilePermissions(real);
      Optional<Path> backup = changes ? Optional.of(freeBackup()) : Optional.empty();
      if (backup.isPresent()) {
        Disk.write(backup.get(), before);
        Disk.write(real, after.text().getBytes(UTF_8));
      }
      if (!Host.isWindows() && !Files.getPosixFilePermissions(real).equals(mode)) {
        Files.setPosixFilePermissions(real, mode);
      }
      return backup;
    } catch (IOException e) {
      throw new Untouchable(file, Disk.reason(e));
    }
  }

  private Path freeBackup() {
    for (int number = 1; ; number++) {
      Path backup = file.resolveSibling(file.getFileName() + ".pplx-" + number + ".bak");
      if (!Files.exists(backup, LinkOption.NOFOLLOW_LINKS)) {
        return backup;
      }
    }
  }

  /** In version 1 "servers" could only be a server of that name, which would have a type. */
  private static boolean isOpenCode2(Document document) {
    Json servers = document.get(List.of("mcp", "servers"));
    return servers.isObject() && servers.get("type").textOrNull() == null;
  }

  private static Document withKeyInput(Document document) {
    Json old = document.get(INPUTS);
    if (old.isPresent() && !old.isArray()) {
      throw new Document.Unfit("its inputs is not a JSON array");
    }
    if (old.items().stream().anyMatch(input -> input.get("id").text().equals(Entry.KEY_INPUT))) {
      return document;
    }
    List<Object> inputs = new ArrayList<>(old.items());
    inputs.add(
        Json.object(
            "type",
            "promptString",
            "id",
            Entry.KEY_INPUT,
            "description",
            "Perplexity API key (leave empty to use your subscription)",
            "password",
            true));
    return document.with(INPUTS, inputs);
  }
}
