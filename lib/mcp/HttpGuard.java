package lib.mcp;

import com.sun.net.httpserver.HttpExchange;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;
import lib.host.Address;
import lib.mcp.ListenAddress.Authority;

/**
 * Decides from its headers whether a request may be read at all. The checks of {@code Host} and
 * {@code Origin} keep out web pages, even those that point a name of their own at this machine.
 */
final class HttpGuard {
  /** What Docker and Podman call the machine. Nobody can register a name under .internal. */
  private static final Set<String> FROM_CONTAINERS =
      Set.of("host.docker.internal", "host.containers.internal");

  private final ListenAddress address;
  private final BearerToken token;

  HttpGuard(ListenAddress address, BearerToken token) {
    this.address = address;
    this.token = token;
  }

  void check(HttpExchange exchange) throws HttpRefusal {
    List<String> hosts = exchange.getRequestHeaders().getOrDefault("Host", List.of());
    Authority host = hosts.size() == 1 ? Authority.parse(hosts.getFirst()) : null;
    // Any port will do, since a tunnel or a container's port mapping changes it.
    if (host == null || !isOwn(host.host(), exchange)) {
      throw new HttpRefusal(
          421, "The Host is not this server's. Start it with --allow-host NAME to add a name.");
    }
    for (String origin : exchange.getRequestHeaders().getOrDefault("Origin", List.of())) {
      if (!isOwnOrigin(origin, host, exchange)) {
        throw new HttpRefusal(403, "The Origin is not this server's.");
      }
    }
    if (!token.isIn(exchange.getRequestHeaders().getFirst("Authorization"))) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer realm=\"pplx\"");
      throw new HttpRefusal(401, "Send the server's token as Authorization: Bearer TOKEN.");
    }
  }

  /** A page on another port of this machine is another program's, and so is foreign. */
  private boolean isOwnOrigin(String origin, Authority host, HttpExchange exchange) {
    String rest = origin.replaceFirst("^(?i)https?://", "");
    Authority page = rest.equals(origin) ? null : Authority.parse(rest);
    return page != null
        && (page.equals(host)
            || (page.port() == exchange.getLocalAddress().getPort()
                && isOwn(page.host(), exchange)));
  }

  private boolean isOwn(String name, HttpExchange exchange) {
    return Address.isLoopback(name)
        || name.equals(address.host())
        || address.aliases().contains(name)
        || FROM_CONTAINERS.contains(name)
        || isLiteral(name, exchange.getLocalAddress().getAddress());
  }

  private static boolean isLiteral(String name, InetAddress local) {
    try {
      return InetAddress.ofLiteral(name).equals(local);
    } catch (IllegalArgumentException noAddress) {
      return false;
    }
  }
}
