package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** The reply to one request made in a tab. The browser's thread fills it and a caller reads it. */
final class PageReply {
  private static final AtomicLong IDS = new AtomicLong();

  final String id = "r" + IDS.incrementAndGet();
  private final Queue<String> parts = new ConcurrentLinkedQueue<>();
  private volatile int status;
  private volatile boolean challenged;
  private volatile boolean ended;

  void receive(String kind, String value) {
    if (kind.equals("data")) {
      parts.add(value);
    } else if (kind.equals("head")) {
      challenged = value.equals("challenge");
      status = value.matches("\\d{3}") ? Integer.parseInt(value) : 403;
    } else {
      end();
    }
  }

  void end() {
    ended = true;
  }

  /** Whether no more will come. Parts may still wait to be read. */
  boolean hasEnded() {
    return ended;
  }

  /** Zero until the head arrives, and for good if the connection failed. */
  int status() {
    return status;
  }

  boolean isChallenge() {
    return challenged;
  }

  /** The next part of the body, or null if none has come. */
  @Nullable String poll() {
    return parts.poll();
  }

  /** Whether the site says that this account may not have it. */
  boolean isDenial() {
    return !challenged && Set.of(401, 403, 404).contains(status);
  }

  /** The body of a reply that has ended. */
  String text() {
    return String.join("", parts);
  }

  /** Absent unless the body is JSON and a success. */
  Json json() {
    return status == 200 ? Json.parseOrAbsent(text().getBytes(UTF_8)) : Json.ABSENT;
  }
}
