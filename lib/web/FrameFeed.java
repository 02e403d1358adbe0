package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Supplier;
import lib.core.Deadline;
import lib.host.EventStream;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/** One stream of a run's frames, and the turn as that stream has told it. */
final class FrameFeed {
  final PageReply reply;
  final ThreadEntry entry = new ThreadEntry();
  private final EventStream frames = new EventStream(this::take);
  private final Supplier<Deadline> trial;
  private @Nullable Deadline provenAt;
  private boolean fresh;
  private boolean drained;

  /** It counts as live once the {@code trial} that its first frame begins has passed. */
  FrameFeed(PageReply reply, Supplier<Deadline> trial) {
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
      provenAt = trial.get();
    }
    Json frame = Json.parseOrAbsent(data);
    entry.add(frame);
    fresh |= !frame.fields().isEmpty();
  }
}
