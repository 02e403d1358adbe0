package lib.api;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.IDN;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.ECGenParameterSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import lib.core.Failure;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/** TLS that trusts the certificates in SSL_CERT_FILE, or else the JDK's own. */
final class Trust {
  /** Shared by the process, so that certificates are read once and TLS sessions are resumed. */
  private static final Map<String, Trust> BY_SOURCE = new ConcurrentHashMap<>();

  private final @Nullable Path file;
  private @Nullable SSLSocketFactory sockets;

  private Trust(@Nullable Path file) {
    this.file = file;
  }

  static Trust of(Host host) {
    String named = host.env("SSL_CERT_FILE");
    Trust trust = new Trust(named == null ? null : host.path(named));
    return BY_SOURCE.computeIfAbsent(trust.source(), _ -> trust);
  }

  String source() {
    return file == null ? "" : file.toString();
  }

  /** Shakes hands over the socket, and checks that the certificate is the named host's. */
  Socket secure(Socket tcp, String name, int port) throws IOException {
    SSLSocket tls = (SSLSocket) sockets().createSocket(tcp, name, port, true);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    tls.setSSLParameters(parameters);
    tls.startHandshake();
    return tls;
  }

  /** Does what is slow in a first handshake and needs no server. */
  void preload() {
    // Every handshake needs a table of points on P-256, which takes the JDK some 80 ms to compute.
    var _ =
        Threads.start(() -> {
          KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
          keys.initialize(new ECGenParameterSpec("secp256r1"));
          return keys.generateKeyPair();
        });
    var _ = sockets();
    // Checking a host's name needs Unicode's tables, and the JDK's own roots whichever we trust.
    var _ = IDN.toASCII("example.org");
    try {
      Class.forName("sun.security.util.AnchorCertificates");
    } catch (ClassNotFoundException _) {
      // Another JDK may do without it.
    }
  }

  private synchronized SSLSocketFactory sockets() {
    if (sockets == null) {
      sockets = file == null ? (SSLSocketFactory) SSLSocketFactory.getDefault() : trusting(file);
    }
    return sockets;
  }

  private static SSLSocketFactory trusting(Path file) {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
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
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      String why = e instanceof IOException io ? Disk.reason(io) : e.getMessage();
      throw Failure.setup(
              "Cannot use SSL_CERT_FILE " + file + ": " + why + ".",
              "Point it at a PEM file of certificates, or unset it.")
          .causedBy(e);
    }
  }
}
