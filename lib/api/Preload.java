package lib.api;

import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Threads;

/**
 * Does ahead of time, on other threads, what makes a process's first request slow. Both methods
 * return at once, and leave any trouble for the real request to meet and report.
 */
public final class Preload {
  private Preload() {}

  /** Loads TLS. Sends nothing, and looks up no name. */
  public static void start(Host host) {
    if (!ApiKey.cleaned(host).isEmpty()) {
      Threads.inBackground(() -> new Network(host).preload());
    }
  }

  /** Also opens a connection, for when a request is likely. The key is not sent. */
  static void connect(Host host) {
    if (!ApiKey.cleaned(host).isEmpty()) {
      Threads.inBackground(() -> ConnectionPool.of(new Network(host)).warmUp(host.ticker()));
    }
  }
}
