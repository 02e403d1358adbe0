package lib.api;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.time.Duration;
import lib.core.Failure;
import lib.core.StopSignal;

/** Sends a body so large that writing it can block, for which a socket has no time-out. */
final class Upload {
  private static final int PIECE_BYTES = 64 << 10;

  private Upload() {}

  static boolean isNeeded(byte[] body) {
    return body.length > PIECE_BYTES;
  }

  /**
   * Writes piece by piece, so that the time-out bounds a stall and not the whole of it.
   *
   * @throws IOException if all of it may have arrived
   */
  static void write(HttpURLConnection connection, byte[] body, Duration timeout, StopSignal stop)
      throws IOException {
    StopSignal stalled = new StopSignal();
    for (int at = 0; at < body.length; at += PIECE_BYTES) {
      int from = at;
      int length = Math.min(PIECE_BYTES, body.length - at);
      try (var _ = stop.onRequest(stalled::detach);
          var _ = timeout.isZero() ? null : Blocking.detachAfter(timeout, stalled)) {
        Blocking.call(
            stalled,
            () -> {
              connection.getOutputStream().write(body, from, length);
              return connection;
            });
      } catch (IOException e) {
        if (from + length == body.length) {
          throw stalled.requested() ? new SocketTimeoutException() : e;
        }
        Blocking.drop(connection);
        stop.check();
        throw Failure.network(
            (stalled.requested()
                    ? "The upload stalled for " + timeout.toSeconds() + " s"
                    : "The connection broke during the upload")
                + ", so nothing was asked or billed.",
            "Try again, or send less: Perplexity may refuse a request over 32 MiB.");
      }
    }
  }
}
