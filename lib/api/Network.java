package lib.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.Address;
import lib.host.Host;
import lib.host.Threads;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** The way to the API: its address, the proxy, and whom to trust. */
final class Network {
  /** The proxy would not open a tunnel. */
  static final class ProxyRefusal extends IOException {
    private static final long serialVersionUID = 1;

    final int status;

    ProxyRefusal(int status) {
      super("the proxy answered with HTTP " + status);
      this.status = status;
    }
  }

  private final String base;
  private final URI target;
  private final @Nullable URI proxy;
  private final @Nullable Trust trust;

  Network(Host host) {
    base = Address.base(host, "PERPLEXITY_BASE_URL", "https://api.perplexity.ai");
    target = URI.create(base);
    boolean secure = "https".equalsIgnoreCase(target.getScheme());
    // Plain HTTP is only ever to this machine, and a proxy would see the key.
    proxy = secure ? findProxy(host, target) : null;
    trust = secure ? Trust.of(host) : null;
  }

  String base() {
    return base;
  }

  /** The proxy's address without its password. */
  Optional<String> proxy() {
    return Optional.ofNullable(proxy).map(uri -> uri.getHost() + ":" + port(uri));
  }

  /** Equal for two networks that can use each other's connections. */
  String identity() {
    return String.join(" ", base, String.valueOf(proxy), trust == null ? "" : trust.source());
  }

  /** A request for this path under the base address. */
  ClassicHttpRequest request(String method, String path) {
    return request(method, target.getRawPath() + path, target.getRawAuthority());
  }

  private static ClassicHttpRequest request(String method, String path, String authority) {
    ClassicHttpRequest request = new BasicClassicHttpRequest(method, null, null, path);
    request.addHeader("Host", authority);
    return request;
  }

  /** Opens a connection, through the proxy and with TLS where they apply. No request is sent. */
  Connection connect(Duration timeout, StopSignal stop) throws IOException {
    URI first = proxy == null ? target : proxy;
    // Nothing can end a look-up, so a stop leaves it behind on another thread.
    InetSocketAddress address =
        Threads.call(stop, () -> new InetSocketAddress(first.getHost(), port(first)));
    if (address.isUnresolved()) {
      throw new UnknownHostException("unknown host");
    }
    // A channel's socket also closes when a script interrupts the thread that waits on it.
    Socket tcp = SocketChannel.open().socket();
    try (var _ = stop.onRequest(() -> Connection.close(tcp))) {
      tcp.setTcpNoDelay(true);
      tcp.setSoTimeout(Connection.millis(timeout));
      tcp.connect(address, Connection.millis(timeout));
      if (proxy != null) {
        tunnel(tcp, proxy.getUserInfo(), timeout);
      }
      return new Connection(
          tcp, trust == null ? tcp : trust.secure(tcp, target.getHost(), port(target)));
    } catch (IOException | RuntimeException e) {
      Connection.close(tcp);
      throw e;
    }
  }

  /** Loads what {@link #connect} is slow to load the first time, without using the network. */
  void preload() {
    if (trust != null) {
      trust.preload();
    }
  }

  private void tunnel(Socket tcp, @Nullable String login, Duration timeout) throws IOException {
    String authority = target.getHost() + ":" + port(target);
    ClassicHttpRequest request = request("CONNECT", authority, authority);
    if (login != null) {
      byte[] pair = (login.contains(":") ? login : login + ":").getBytes(UTF_8);
      request.addHeader("Proxy-Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
    }
    int status = new Connection(tcp, tcp).exchange(request, new byte[0], timeout).getCode();
    if (status / 100 != 2) {
      throw new ProxyRefusal(status);
    }
  }

  private static @Nullable URI findProxy(Host host, URI target) {
    for (String variable : Address.PROXY_VARIABLES) {
      String address = host.env(variable);
      if (address != null && !bypasses(host, target)) {
        URI uri = Address.parse(address.contains("://") ? address : "http://" + address);
        if (uri == null
            || uri.getHost() == null
            || uri.getPort() > 65535
            || !"http".equalsIgnoreCase(uri.getScheme())) {
          throw Failure.setup(
              variable + " is not the address of an HTTP proxy.",
              "Write it as http://user:password@host:port, with special characters"
                  + " percent-encoded.");
        }
        return uri;
      }
    }
    return null;
  }

  private static boolean bypasses(Host host, URI target) {
    String name = "." + target.getHost().toLowerCase(Locale.ROOT);
    String withPort = name + ":" + port(target);
    return Address.unproxied(host)
        .map(entry -> "." + entry.toLowerCase(Locale.ROOT))
        .anyMatch(entry -> entry.equals(".*") || name.endsWith(entry) || withPort.endsWith(entry));
  }

  private static int port(URI uri) {
    return uri.getPort() >= 0
        ? uri.getPort()
        : "https".equalsIgnoreCase(uri.getScheme()) ? 443 : 80;
  }
}
