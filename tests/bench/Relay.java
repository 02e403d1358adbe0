package tests.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import lib.host.Threads;

/**
 * Puts a loopback port at a distance. Bytes and closes take half the round trip each way, and a new
 * connection carries nothing for one round trip, which TCP's own handshake would take.
 */
final class Relay implements AutoCloseable {
  /** Bytes on their way. None at all stand for the close. */
  private record Packet(long arrivesAt, byte[] bytes) {}

  private final ServerSocket server = new ServerSocket(0, 256, InetAddress.getByName("127.0.0.1"));
  private final long oneWayNanos;

  Relay(int port, Duration roundTrip) throws IOException {
    oneWayNanos = roundTrip.toNanos() / 2;
    Threads.start(() -> {
      while (true) {
        var near = server.accept();
        long established = System.nanoTime() + roundTrip.toNanos();
        var far = new Socket("127.0.0.1", port);
        carry(near, far, established);
        carry(far, near, established);
      }
    });
  }

  int port() {
    return server.getLocalPort();
  }

  private void carry(Socket from, Socket to, long established) throws IOException {
    to.setTcpNoDelay(true);
    var underWay = new LinkedBlockingQueue<Packet>();
    Threads.start(() -> {
      var buffer = new byte[64 << 10];
      try {
        for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
          underWay.add(
              new Packet(
                  Math.max(established, System.nanoTime()) + oneWayNanos,
                  Arrays.copyOf(buffer, count)));
        }
      } finally {
        underWay.add(new Packet(System.nanoTime() + oneWayNanos, new byte[0]));
      }
      return null;
    });
    Threads.start(() -> {
      try (to) {
        while (true) {
          var packet = underWay.take();
          TimeUnit.NANOSECONDS.sleep(packet.arrivesAt - System.nanoTime());
          if (packet.bytes.length == 0) {
            return null;
          }
          to.getOutputStream().write(packet.bytes);
        }
      }
    });
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
