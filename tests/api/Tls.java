package tests.api;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import tests.support.Child;

/** A certificate for localhost that nothing trusts until SSL_CERT_FILE names {@code pem}. */
public record Tls(SSLContext context, Path pem) {
  public static Tls create(Path folder) throws Exception {
    var file = folder.resolve("localhost.p12");
    var password = "stand-in".toCharArray();
    var keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    var command = new ArrayList<>(List.of(keytool, "-keystore", file.toString()));
    command.addAll(
        List.of(
            "-genkeypair -alias a -keyalg EC -groupname secp256r1 -dname CN=localhost -ext san=dns:localhost -storepass stand-in"
                .split(" ")));
    new Child(new ProcessBuilder(command)).finish().ok();
    var store = KeyStore.getInstance(file.toFile(), password);
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, password);
    var context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return new Tls(
        context,
        Files.writeString(folder.resolve("localhost.pem"), pem(store.getCertificate("a"))));
  }

  /** A trust store like the JDK's own, with this certificate beside all the usual roots. */
  public Path storeWithUsualRoots() throws Exception {
    var store =
        KeyStore.getInstance(
            Path.of(System.getProperty("java.home"), "lib/security/cacerts").toFile(),
            (char[]) null);
    try (var in = Files.newInputStream(pem)) {
      store.setCertificateEntry(
          "stand-in", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    var file = pem.resolveSibling("roots");
    try (var out = Files.newOutputStream(file)) {
      store.store(out, store.getType().equalsIgnoreCase("JKS") ? "changeit".toCharArray() : null);
    }
    return file;
  }

  private static String pem(Certificate certificate) throws Exception {
    var encoded = Base64.getMimeEncoder().encodeToString(certificate.getEncoded());
    return "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n";
  }
}
