package lib.mcpconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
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

  private final Path file;
  private final McpClient client;
  private final ServerAccess server;
  private final byte[] before;
  private final ConfigEntry entry;
  private final ConfigDocument after;
  private final boolean changes;

  /** The file was left alone, since adding to it would lose something or cannot be done. */
  public static final class Untouchable extends Exception {
    private static final long serialVersionUID = 1;

    Untouchable(Path file, @Nullable String why, @Nullable Exception cause) {
      super(file + " was not changed: " + why + ".", cause);
    }
  }

  private ConfigFile(McpClient named, String name, ServerAccess server, Path file, byte[] before) {
    this.file = file;
    this.server = server;
    this.before = before;
    String text = Disk.text(before, file.toString());
    ConfigDocument document =
        named == McpClient.CODEX ? new TomlDocument(text) : new JsonDocument(text);
    client = named == McpClient.OPENCODE && isOpenCode2(document) ? McpClient.OPENCODE_2 : named;
    entry = new ConfigEntry(client, server, document.get(client.place(name)));
    after = document.with(client.place(name), entry.fields());
    changes = !after.text().equals(text);
  }

  /** The client's whole config, as it would be with our entry alone. */
  public static String example(McpClient client, String name, ServerAccess server) {
    return new ConfigFile(client, name, server, Path.of(""), new byte[0]).after.text();
  }

  public static ConfigFile read(McpClient client, String name, ServerAccess server, Path file)
      throws Untouchable {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(file)) {
      throw new Untouchable(file, "it is not a file", null);
    }
    try {
      return new ConfigFile(
          client,
          name,
          server,
          file,
          Files.exists(file) ? Disk.read(file, MAX_BYTES) : new byte[0]);
    } catch (ConfigDocument.Unfit | Json.Malformed e) {
      throw new Untouchable(file, e.getMessage(), e);
    }
  }

  public ConfigEntry entry() {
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

  /**
   * Replaces the file in one step, and returns the copy of the old one, if there was one. That goes
   * under {@code home}: it may hold other servers' tokens, and beside a project's file it would be
   * committed.
   */
  public Optional<Path> write(Path home) throws Untouchable {
    try {
      if (!Files.exists(file)) {
        Disk.writeDurably(file, after.text().getBytes(UTF_8));
        return Optional.empty();
      }
      // A link, as into a folder of dotfiles, must stay a link.
      Path real = file.toRealPath();
      if (changes && !Files.isWritable(real)) {
        throw new Untouchable(file, "it is read-only", null);
      }
      Set<PosixFilePermission> mode =
          Host.isWindows() || server.holdsSecret()
              ? PosixFilePermissions.fromString("rw-------")
              : Files.getPosixFilePermissions(real);
      Optional<Path> backup = changes ? Optional.of(freeBackup(home)) : Optional.empty();
      if (backup.isPresent()) {
        keep(backup.get());
        Disk.writeDurably(real, after.text().getBytes(UTF_8));
      }
      if (!Host.isWindows() && !Files.getPosixFilePermissions(real).equals(mode)) {
        Files.setPosixFilePermissions(real, mode);
      }
      return backup;
    } catch (IOException e) {
      throw new Untouchable(file, Disk.reason(e), e);
    }
  }

  private void keep(Path backup) throws Untouchable {
    try {
      Disk.writeDurably(backup, before);
    } catch (IOException e) {
      throw new Untouchable(
          file, "its backup " + backup + " cannot be written: " + Disk.reason(e), e);
    }
  }

  private Path freeBackup(Path home) {
    for (int number = 1; ; number++) {
      Path backup =
          home.resolve("backups").resolve(client + "-" + number + "-" + file.getFileName());
      if (!Files.exists(backup, LinkOption.NOFOLLOW_LINKS)) {
        return backup;
      }
    }
  }

  /** In version 1 "servers" could only be a server of that name, which would have a type. */
  private static boolean isOpenCode2(ConfigDocument document) {
    Json servers = document.get(List.of("mcp", "servers"));
    return servers.isObject() && servers.get("type").textOrNull() == null;
  }
}
