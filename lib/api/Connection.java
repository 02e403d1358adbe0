package lib.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import lib.core.StopSignal;
import lib.host.Threads;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP/1.1 connection, which carries one request at a time. HttpCore does the framing.
 *
 * <p>The JDK's two clients do not serve. java.net.http is slow to start. HttpURLConnection cannot
 * connect ahead of a request or be closed while it is read, and only settings for the whole JVM
 * stop it from sending a POST twice.
 */
final class Connection implements AutoCloseable {
  private static final int PIECE_BYTES = 64 << 10;
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(200).build();

  /** The end of the body was never written, so the server cannot have acted on the request. */
  static final class UnfinishedUpload extends IOException {
    private static final long serialVersionUID = 1;

    UnfinishedUpload(IOException cause) {
      super(cause);
    }
  }

  /** HttpCore's connection, which can also say whether it has read past the end of a reply. */
  private static final class Framing extends DefaultBHttpClientConnection {
    private @Nullable SessionInputBuffer received;

    Framing() {
      super(LIMITS);
    }

    @Override
    protected InputStream createContentInputStream(
        long length, SessionInputBuffer buffer, InputStream in) {
      received = buffer;
      return super.createContentInputStream(length, buffer, in);
    }

    boolean hasUnread() {
      return received != null && received.length() > 0;
    }
  }

  private final Socket tcp;
  private final Socket stream;
  private final Framing http = new Framing();
  private InputStream body = InputStream.nullInputStream();
  private boolean staysOpen = true;

  /** {@code stream} is the TLS socket on top of {@code tcp}, or {@code tcp} itself. */
  Connection(Socket tcp, Socket stream) throws IOException {
    this.tcp = tcp;
    this.stream = stream;
    http.bind(stream);
  }

  /** Sends the request, and returns the head of the reply. The timeout bounds each silence. */
  ClassicHttpResponse exchange(ClassicHttpRequest request, byte[] content, Duration timeout)
      throws IOException {
    staysOpen = false;
    tcp.setSoTimeout(millis(timeout));
    try {
      http.sendRequestHeader(request);
      if (content.length > 0) {
        request.setEntity(
            new EntityTemplate(content.length, null, null, out -> write(content, out, timeout)));
        http.sendRequestEntity(request);
      }
      http.flush();
      ClassicHttpResponse response = receive(request);
      staysOpen =
          DefaultConnectionReuseStrategy.INSTANCE.keepAlive(
              request, response, HttpCoreContext.create());
      return response;
    } catch (UnfinishedUpload e) {
      return earlyRefusal(request, e);
    } catch (HttpException e) {
      throw new IOException(e);
    }
  }

  /** The body of the latest reply. Closing it would read it to its end, so callers never do. */
  InputStream body() {
    return body;
  }

  /** Whether the latest reply allows another request to follow. */
  boolean staysOpen() {
    return staysOpen && !tcp.isClosed();
  }

  /**
   * Whether another request can be sent: the latest reply has ended, and the server has neither
   * closed its side nor sent anything since.
   */
  boolean isReady() {
    try {
      tcp.setSoTimeout(1);
      // A stream is left at its last event, which the end of its body follows.
      if (body.readNBytes(PIECE_BYTES).length == PIECE_BYTES) {
        return false;
      }
      if (http.hasUnread()
          || stream.getInputStream().available() + tcp.getInputStream().available() > 0) {
        // It may be only a TLS session ticket. These reads tell, and wait a millisecond each.
        return !http.isStale() && !http.isDataAvailable(Timeout.ONE_MILLISECOND);
      }
      SocketChannel channel = tcp.getChannel();
      channel.configureBlocking(false);
      int count = channel.read(ByteBuffer.allocate(1));
      channel.configureBlocking(true);
      return count == 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** Never blocks, and ends a read or a write that another thread is in. */
  @Override
  public void close() {
    close(tcp);
  }

  static void close(Socket socket) {
    try {
      socket.close();
    } catch (IOException _) {
      // It is unusable either way.
    }
  }

  /** A timeout as sockets take it, for which zero also means none. */
  static int millis(Duration timeout) {
    return (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
  }

  private ClassicHttpResponse receive(ClassicHttpRequest request)
      throws IOException, HttpException {
    ClassicHttpResponse response;
    do {
      response = http.receiveResponseHeader();
      if (response == null) {
        throw new NoHttpResponseException("the connection was closed without a reply");
      }
    } while (response.getCode() < 200);
    if (MessageSupport.canResponseHaveBody(request.getMethod(), response)) {
      http.receiveResponseEntity(response);
    }
    HttpEntity entity = response.getEntity();
    body = entity == null ? InputStream.nullInputStream() : entity.getContent();
    return response;
  }

  /** A server that will not take an upload may say why, and close, before it has read all of it. */
  private ClassicHttpResponse earlyRefusal(ClassicHttpRequest request, UnfinishedUpload broken)
      throws IOException {
    try {
      ClassicHttpResponse response = receive(request);
      if (response.getCode() >= 400) {
        return response;
      }
    } catch (IOException | HttpException e) {
      broken.addSuppressed(e);
    }
    throw broken;
  }

  /** A socket has no time limit for writing, so each piece of a large body gets one from us. */
  private void write(byte[] content, OutputStream out, Duration timeout) throws IOException {
    boolean canStall = content.length > PIECE_BYTES && !timeout.isZero();
    StopSignal stalled = new StopSignal();
    for (int at = 0; at < content.length; at += PIECE_BYTES) {
      int length = Math.min(PIECE_BYTES, content.length - at);
      try (var _ = stalled.onRequest(this::close);
          var _ = canStall ? Threads.after(timeout, stalled::detach) : null) {
        out.write(content, at, length);
      } catch (IOException e) {
        IOException cause =
            stalled.requested() ? new SocketTimeoutException("the upload stalled") : e;
        throw at + length < content.length ? new UnfinishedUpload(cause) : cause;
      }
    }
  }
}
