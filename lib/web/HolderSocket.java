package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.PlaywrightException;
import com.microsoft.playwright.impl.Connection;
import com.microsoft.playwright.impl.LocalUtils;
import com.microsoft.playwright.impl.Transport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import lib.core.Deadline;
import lib.host.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Connects Playwright's Java client straight to the holder's socket, on which each JSON message
 * ends with a zero byte. Playwright's own {@code connect} would start a Node only to pass these
 * messages on, and that takes as long as all the rest of a guest's question.
 *
 * <p>This leans on Playwright's internals. Holder and guest always have the same version of it.
 */
final class HolderSocket implements Transport, AutoCloseable {
  /** Playwright's own wording. If a binding fails with any other, Playwright prints to stderr. */
  private static final String GONE = "Target page, context or browser has been closed";

  private static final String CLOSED = "";

  private final SocketChannel channel;
  private final BlockingQueue<String> incoming = new LinkedBlockingQueue<>();
  private final Gson gson = new Gson();
  private @Nullable Deadline greetedBy;
  private String contextId = "";

  HolderSocket(String path) throws IOException {
    channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
    Threads.inBackground(this::readAll);
  }

  /** Greets the holder's driver, which then tells of its browser. */
  BrowserContext context(Deadline limit) {
    Connection connection;
    try {
      Constructor<Connection> remote =
          Connection.class.getDeclaredConstructor(Transport.class, Map.class, LocalUtils.class);
      remote.setAccessible(true);
      connection = remote.newInstance(this, Map.of(), null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Playwright's Connection has changed", e);
    }
    greetedBy = limit;
    connection.initializePlaywright();
    greetedBy = null;
    return connection.getExistingObject(contextId);
  }

  @Override
  public void send(JsonObject message) {
    try {
      Channels.newOutputStream(channel).write((gson.toJson(message) + '\0').getBytes(UTF_8));
    } catch (IOException e) {
      throw new PlaywrightException(GONE, e);
    }
  }

  @Override
  public @Nullable JsonObject poll(Duration timeout) {
    if (greetedBy != null && greetedBy.passed()) {
      throw new PlaywrightException("its holder does not answer");
    }
    String text;
    try {
      text = incoming.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PlaywrightException("the wait was interrupted", e);
    }
    if (text == null) {
      return null;
    }
    if (text.equals(CLOSED)) {
      incoming.add(CLOSED);
      throw new PlaywrightException(GONE);
    }
    JsonObject message = JsonParser.parseString(text).getAsJsonObject();
    if (contextId.isEmpty()
        && message.get("params") instanceof JsonObject made
        && made.has("type")) {
      boolean isContext = made.get("type").getAsString().equals("BrowserContext");
      contextId = isContext ? made.get("guid").getAsString() : "";
    }
    return message;
  }

  private void readAll() {
    try (InputStream in = Channels.newInputStream(channel)) {
      ByteArrayOutputStream message = new ByteArrayOutputStream();
      byte[] part = new byte[1 << 16];
      for (int length = in.read(part); length >= 0; length = in.read(part)) {
        int start = 0;
        for (int i = 0; i < length; i++) {
          if (part[i] == 0) {
            message.write(part, start, i - start);
            incoming.add(message.toString(UTF_8));
            message.reset();
            start = i + 1;
          }
        }
        message.write(part, start, length - start);
      }
    } catch (IOException _) {
      // A broken connection ends the messages as a closed one does.
    } finally {
      incoming.add(CLOSED);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException _) {
      // The holder learns from our workspace's lock that we have left.
    }
  }
}
