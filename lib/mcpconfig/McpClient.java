package lib.mcpconfig;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lib.core.Names;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** A program that starts MCP servers: where it keeps its config, and how that is spelt. */
public enum McpClient {
  CLAUDE_DESKTOP(null, "mcpServers"),
  CLAUDE_CODE("${NAME:-}", "mcpServers"),
  CURSOR("${env:NAME}", "mcpServers"),
  VSCODE("${env:NAME}", "servers"),
  COPILOT("${NAME:-}", "mcpServers"),
  ZED(null, "context_servers"),
  CODEX("$NAME", "mcp_servers"),
  OPENCODE("{env:NAME}", "mcp"),
  OPENCODE_2("{env:NAME}", "mcp.servers"),
  GEMINI("$NAME", "mcpServers"),
  MCPORTER("${NAME:-}", "mcpServers");

  private final @Nullable String reference;
  private final String section;

  McpClient(@Nullable String reference, String section) {
    this.reference = reference;
    this.section = section;
  }

  public static Optional<McpClient> named(String word) {
    return Stream.of(values())
        .filter(client -> client.toString().equalsIgnoreCase(word))
        .findFirst();
  }

  /** The keys that lead from the file's root to the entry of this name. */
  List<String> place(String name) {
    return Stream.concat(Stream.of(section.split("\\.")), Stream.of(name)).toList();
  }

  /** Whether it can pass on a variable of its own environment. */
  public boolean takesReferences() {
    return reference != null;
  }

  String reference(String variable) {
    return Objects.requireNonNull(reference).replace("NAME", variable);
  }

  /** Whether it looks for variables in the entry's texts. Codex has a field for their names. */
  boolean expandsVariables() {
    return takesReferences() && this != CODEX;
  }

  /** Whether its entries have a {@code type} of {@code stdio} or {@code http}. */
  boolean namesTransport() {
    return this == CLAUDE_CODE || this == VSCODE || this == COPILOT;
  }

  String urlField() {
    return switch (this) {
      case GEMINI -> "httpUrl";
      case MCPORTER -> "baseUrl";
      default -> "url";
    };
  }

  String headersField() {
    return this == CODEX ? "http_headers" : "headers";
  }

  boolean isOpenCode() {
    return this == OPENCODE || this == OPENCODE_2;
  }

  /** The entry's field for variables. */
  String environmentField() {
    return isOpenCode() ? "environment" : "env";
  }

  /** The user's own config, which applies in every project. It may not exist yet. */
  public Path file(Host host) {
    Path home = host.userHome();
    Path xdg = folder(host, "XDG_CONFIG_HOME", home.resolve(".config"));
    Path apps =
        Host.isWindows()
            ? folder(host, "APPDATA", home.resolve("AppData/Roaming"))
            : Host.isMac() ? home.resolve("Library/Application Support") : xdg;
    return switch (this) {
      case CLAUDE_DESKTOP -> claudeFolder(host, apps).resolve("claude_desktop_config.json");
      case CLAUDE_CODE -> folder(host, "CLAUDE_CONFIG_DIR", home).resolve(".claude.json");
      case CURSOR -> home.resolve(".cursor/mcp.json");
      case VSCODE -> apps.resolve("Code/User/mcp.json");
      case COPILOT ->
          folder(host, "COPILOT_HOME", home.resolve(".copilot")).resolve("mcp-config.json");
      case ZED ->
          (Host.isWindows()
                  ? apps.resolve("Zed")
                  : (Host.isMac() ? home.resolve(".config") : xdg).resolve("zed"))
              .resolve("settings.json");
      case CODEX -> folder(host, "CODEX_HOME", home.resolve(".codex")).resolve("config.toml");
      case OPENCODE, OPENCODE_2 -> jsonIn("opencode", List.of(xdg.resolve("opencode")));
      case GEMINI -> folder(host, "GEMINI_CLI_HOME", home).resolve(".gemini/settings.json");
      case MCPORTER ->
          jsonIn(
              "mcporter",
              host.env("XDG_CONFIG_HOME") == null
                  ? List.of(home.resolve(".mcporter"))
                  : List.of(xdg.resolve("mcporter"), home.resolve(".mcporter")));
    };
  }

  /** The Windows Store's build reads a copy of its own. */
  private static Path claudeFolder(Host host, Path apps) {
    Path store =
        folder(host, "LOCALAPPDATA", host.userHome().resolve("AppData/Local"))
            .resolve("Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude");
    return Host.isWindows() && Files.isDirectory(store) ? store : apps.resolve("Claude");
  }

  private static Path jsonIn(String name, List<Path> folders) {
    return folders.stream()
        .flatMap(
            folder -> Stream.of(folder.resolve(name + ".json"), folder.resolve(name + ".jsonc")))
        .filter(Files::exists)
        .findFirst()
        .orElse(folders.getFirst().resolve(name + ".json"));
  }

  private static Path folder(Host host, String variable, Path otherwise) {
    String named = host.env(variable);
    return named == null ? otherwise : host.path(named);
  }

  @Override
  public String toString() {
    return Names.of(this).replace('_', '-');
  }
}
