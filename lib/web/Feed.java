package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import lib.host.EventStream;
import lib.host.Json;

/** One stream of a run's frames, and the turn as that stream has told it. */
final class Feed {
  final Reply reply;
  final Entry entry = new Entry();
  private final EventStream frames = new EventStream(this::take);
  private boolean fresh;
  private boolean drained;

  Feed(Reply reply) {
    this.reply = reply;
  }

  /** Reads what has come, and returns whether there was a frame in it. */
  boolean read() {
    fresh = false;
    boolean ended = reply.hasEnded();
    for (String part = reply.poll(); part != null; part = reply.poll()) {
      byte[] bytes = part.getBytes(UTF_8);
      frames.feed(bytes, bytes.length);
    }
    if (ended && !drained) {
      drained = true;
      frames.end();
    }
    return fresh;
  }

  boolean isOpen() {
    return !drained && !entry.isOver();
  }

  private void take(byte[] data) {
    Json frame = Json.parseOrAbsent(data);
    entry.add(frame);
    fresh |= !frame.fields().isEmpty();
  }
}
