package tests.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import lib.host.Threads;

/** A relay on loopback that stands for the user's network, which a test can take away. */
public final class Uplink implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private boolean down;

  public Uplink(int targetPort) throws IOException {
    Threads.start(() -> {
      while (true) {
        relay(server.accept(), targetPort);
      }
    });
  }

  public String url() {
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  /** Breaks every connection, and each new one, until {@link #restore}. */
  public synchronized void cut() throws IOException {
    down = true;
    for (var socket : open) {
      socket.close();
    }
    open.clear();
  }

  public synchronized void restore() {
    down = false;
  }

  private synchronized void relay(Socket near, int targetPort) throws IOException {
    if (down) {
      near.close();
      return;
    }
    var far = new Socket(InetAddress.getLoopbackAddress(), targetPort);
    // Before any copying, which may close both at once and so end the accepting thread here.
    near.setTcpNoDelay(true);
    far.setTcpNoDelay(true);
    for (var ends : List.of(List.of(near, far), List.of(far, near))) {
      open.add(ends.getFirst());
      Threads.start(() -> {
        try (var from = ends.getFirst();
            var to = ends.getLast()) {
          return from.getInputStream().transferTo(to.getOutputStream());
        }
      });
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    cut();
  }
}
