package lib.mcpconfig;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lib.core.Failure;
import lib.host.Address;
import lib.host.ApiKey;
import lib.host.Disk;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** How a client is to reach the server, whatever that client's spelling. */
public sealed interface ServerAccess {
  /** Whether an entry for it holds the value of the key or the token. */
  boolean holdsSecret();

  /**
   * A server that the client starts.
   *
   * @param values variables that are written out
   * @param secrets variables that only the client's own environment may supply
   * @param shared whether the entry is for a whole team, and so holds nothing of this machine
   */
  record ByCommand(
      List<String> command, Map<String, String> values, List<String> secrets, boolean shared)
      implements ServerAccess {
    private static final String SUFFIX = "PPLX_PROMPT_SUFFIX";
    private static final List<String> PATHS = List.of("PPLX_HOME", "SSL_CERT_FILE");
    private static final List<String> PLAIN =
        List.of(
            "PERPLEXITY_BASE_URL",
            "PERPLEXITY_USER_AGENT",
            "PPLX_WEB_URL",
            "PPLX_BROWSER",
            "PPLX_BROWSER_ARGS",
            "PPLX_BROWSER_CDP",
            SUFFIX,
            "PLAYWRIGHT_NODEJS_PATH",
            "NO_PROXY",
            "no_proxy");

    /**
     * Clients start servers with next to no environment, so the variables that pplx is being run
     * with now go along. With {@code withKey} so do the key and a proxy's password.
     */
    public static ByCommand onThisMachine(Host host, List<String> command, boolean withKey) {
      Map<String, String> values = new LinkedHashMap<>();
      List<String> secrets = new ArrayList<>();
      if (withKey) {
        values.put(ApiKey.VARIABLE, ApiKey.require(host));
      } else {
        secrets.add(ApiKey.VARIABLE);
      }
      for (String name :
          Stream.of(PATHS, PLAIN, Address.PROXY_VARIABLES).flatMap(List::stream).toList()) {
        // An empty suffix turns the usual one off.
        String value = name.equals(SUFFIX) ? host.environment().get(name) : host.env(name);
        if (value != null
            && !withKey
            && Address.PROXY_VARIABLES.contains(name)
            && value.contains("@")) {
          secrets.add(name);
        } else if (value != null) {
          values.put(name, PATHS.contains(name) ? host.path(value).toString() : value);
        }
      }
      return new ByCommand(command, values, secrets, false);
    }

    /** {@code jbang ALIAS mcp}, which is the same on every machine. */
    public static ByCommand throughJbang(String alias, List<String> flags) {
      boolean isAlias = alias.matches("\\w[\\w-]*(@(?![~./]|file:|\\w:)[^\\s@?\\\\]+)?");
      if (!isAlias && !alias.matches("https?://[^\\s@?]+")) {
        throw Failure.usage(
            "--jbang takes a catalog's alias, with no local path and no login in it.",
            "Write it like pplx@OWNER/REPO/catalog.");
      }
      List<String> command = new ArrayList<>(List.of("jbang", alias, "mcp"));
      command.addAll(flags);
      return new ByCommand(command, Map.of(), List.of(ApiKey.VARIABLE), true);
    }

    @Override
    public boolean holdsSecret() {
      return values.containsKey(ApiKey.VARIABLE);
    }
  }

  /**
   * A server that is already running, at an address.
   *
   * @param holdsSecret whether the token is written out, and not named by its variable
   */
  record ByUrl(URI url, @Nullable String token, boolean holdsSecret) implements ServerAccess {
    public static final String TOKEN_VARIABLE = "PPLX_MCP_TOKEN";

    public static ByUrl of(Host host, String typed, boolean withToken) {
      URI url = Address.parse(typed);
      if (url == null
          || !typed.matches("https?://[^?#]+")
          || url.getHost() == null
          || url.getPort() > 0xFFFF
          || url.getRawUserInfo() != null) {
        throw Failure.usage(
            "--url takes a plain http or https address, with no login or query in it.",
            "Write it like http://127.0.0.1:8080/mcp");
      }
      String token = host.env(TOKEN_VARIABLE);
      Path file = host.home().resolve("mcp-token");
      // The stored token opens this machine's server, and no other machine may learn it.
      if (token == null && Address.isLoopback(url.getHost()) && Files.exists(file)) {
        token = Disk.text(Disk.read(file, 1 << 20), file.toString()).strip();
      }
      ByUrl access =
          new ByUrl(url.getPath().matches("/?") ? url.resolve("/mcp") : url, token, withToken);
      if (withToken) {
        var _ = access.authorization();
      }
      return access;
    }

    /** The header's value, with the token itself. */
    String authorization() {
      if (token == null || !token.matches("[!-~]+")) {
        throw Failure.setup(
            TOKEN_VARIABLE + " is not set to a usable token.",
            "Set it to the server's token, which is in PPLX_HOME/mcp-token where the server runs.");
      }
      return "Bearer " + token;
    }
  }
}
