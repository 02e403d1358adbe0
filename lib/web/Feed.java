package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import lib.host.EventStream;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** One stream of a run's frames, and the turn as that stream has told it. */
final class Feed {
  final Reply reply;
  final Entry entry = new Entry();
  private final EventStream frames = new EventStream(this::take);
  private final Duration trial;
  private @Nullable Deadline provenAt;
  private boolean fresh;
  private boolean drained;

  /** It counts as live once it has outlasted its first frame by {@code trial}. */
  Feed(Reply reply, Duration trial) {
    this.reply = reply;
    this.trial = trial;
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

  boolean isLive() {
    return isOpen() && provenAt != null && provenAt.passed();
  }

  private void take(byte[] data) {
    if (provenAt == null) {
      provenAt = Deadline.in(trial);
    }
    Json frame = Json.parseOrAbsent(data);
    entry.add(frame);
    fresh |= !frame.fields().isEmpty();
  }
}
