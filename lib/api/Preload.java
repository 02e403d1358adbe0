package lib.api;

import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import lib.host.ApiKey;
import lib.host.Host;

/**
 * Does on other cores what makes a JVM's first request slow. Sends nothing, and looks up no name.
 */
public final class Preload {
  private Preload() {}

  /** Returns at once. Any trouble is left for the real request to meet and report. */
  public static void start(Host host) {
    if (ApiKey.cleaned(host).isEmpty()) {
      return;
    }
    String base = host.env("PERPLEXITY_BASE_URL");
    if (base == null || !base.startsWith("http:")) {
      inBackground(Preload::curveTable);
    }
    inBackground(() -> new Network(host).warmUp());
  }

  /**
   * Every handshake needs a table of points on P-256, which takes the JDK some 80 ms to compute.
   */
  private static Object curveTable() throws java.security.GeneralSecurityException {
    KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
    keys.initialize(new ECGenParameterSpec("secp256r1"));
    return keys.generateKeyPair();
  }

  private static void inBackground(Callable<?> work) {
    Thread.ofPlatform().daemon().name("preload").start(new FutureTask<>(work));
  }
}
