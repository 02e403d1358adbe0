package lib.api;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import lib.core.Failure;
import lib.host.Address;
import lib.host.Disk;
import lib.host.Host;
import org.jspecify.annotations.Nullable;

/** The way to the API: its address, the proxy, and whom to trust. */
final class Network {
  static {
    // HttpURLConnection would send a POST again by itself, and bill it twice, when no reply comes.
    System.setProperty("sun.net.http.retryPost", "false");
    System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
  }

  private final Host host;
  private final String base;
  private final @Nullable URI proxy;
  private @Nullable SSLSocketFactory tls;

  Network(Host host) {
    this.host = host;
    base = Address.base(host, "PERPLEXITY_BASE_URL", "https://api.perplexity.ai");
    // Plain HTTP is only ever to this machine, and a proxy would see the key.
    proxy = base.regionMatches(true, 0, "https", 0, 5) ? findProxy(host, URI.create(base)) : null;
  }

  String base() {
    return base;
  }

  /** The proxy's address without its password. */
  Optional<String> proxy() {
    return Optional.ofNullable(proxy).map(uri -> uri.getHost() + ":" + port(uri));
  }

  /** A {@code fresh} connection is not one kept from before, which might have died unseen. */
  HttpURLConnection open(String path, boolean fresh) throws IOException {
    Proxy via =
        proxy == null
            ? Proxy.NO_PROXY
            : new Proxy(
                Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.getHost(), port(proxy)));
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(base + path).toURL().openConnection(via);
    String trusted = host.env("SSL_CERT_FILE");
    if (trusted != null && connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(trusting(trusted));
    }
    if (proxy != null && proxy.getUserInfo() != null) {
      connection.setAuthenticator(new ProxyLogin(proxy.getUserInfo()));
    } else if (fresh) {
      // The JDK shares a connection only among requests with the same authenticator.
      connection.setAuthenticator(new Authenticator() {});
    }
    connection.setInstanceFollowRedirects(false);
    connection.setUseCaches(false);
    return connection;
  }

  /** Makes, and drops unconnected, the objects whose classes and libraries are slow to load. */
  HttpURLConnection warmUp() throws IOException {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.setTcpNoDelay(true);
      return open("/", false);
    }
  }

  private synchronized SSLSocketFactory trusting(String file) {
    if (tls == null) {
      try (InputStream in = new BufferedInputStream(Files.newInputStream(host.path(file)))) {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate :
            CertificateFactory.getInstance("X.509").generateCertificates(in)) {
          store.setCertificateEntry(Integer.toString(store.size()), certificate);
        }
        if (store.size() == 0) {
          throw new GeneralSecurityException("it holds no certificate");
        }
        TrustManagerFactory trust =
            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        tls = context.getSocketFactory();
      } catch (IOException | GeneralSecurityException e) {
        String why = e instanceof IOException io ? Disk.reason(io) : e.getMessage();
        throw Failure.setup(
            "Cannot use SSL_CERT_FILE " + file + ": " + why + ".",
            "Point it at a PEM file of certificates, or unset it.");
      }
    }
    return tls;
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
    String withPort = name + ":" + (target.getPort() < 0 ? 443 : target.getPort());
    return Address.unproxied(host)
        .map(entry -> "." + entry.toLowerCase(Locale.ROOT))
        .anyMatch(entry -> entry.equals(".*") || name.endsWith(entry) || withPort.endsWith(entry));
  }

  private static int port(URI proxy) {
    return proxy.getPort() < 0 ? 80 : proxy.getPort();
  }

  /** Answers once, since the JDK would try a wrong password twenty times and lock the account. */
  private static final class ProxyLogin extends Authenticator {
    private final String[] login;
    private boolean tried;

    ProxyLogin(String userInfo) {
      login = userInfo.split(":", 2);
    }

    @Override
    protected @Nullable PasswordAuthentication getPasswordAuthentication() {
      if (tried || getRequestorType() != RequestorType.PROXY) {
        return null;
      }
      tried = true;
      return new PasswordAuthentication(login[0], (login.length > 1 ? login[1] : "").toCharArray());
    }
  }
}
