package lib.mcpconfig;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import lib.host.Address;
import lib.host.ApiKey;
import lib.host.Host;

/**
 * How a client is to start the server, whatever its spelling. Clients start servers with next to no
 * environment, so the variables that pplx is being run with now go along.
 *
 * @param command an absolute program, then its arguments
 * @param values variables that are written out
 * @param secrets variables that only the client's own environment may supply
 */
public record Server(List<String> command, Map<String, String> values, List<String> secrets) {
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

  /** With {@code withKey} the key, and a proxy's password, are written out like the rest. */
  public static Server of(Host host, List<String> command, boolean withKey) {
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
    return new Server(command, values, secrets);
  }

  /** Whether it holds the key's value. */
  boolean holdsKey() {
    return values.containsKey(ApiKey.VARIABLE);
  }
}
