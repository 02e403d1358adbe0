package lib.mcp;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The sessions of classic HTTP clients. A session holds nothing: its id only says whose request a
 * cancellation means. So any id of our form is live until it is ended, and clients carry on across
 * a restart, which few of them would do after a 404.
 */
final class HttpSessions {
  static final String HEADER = "Mcp-Session-Id";
  private static final String PREFIX = "pplx-";
  private static final int ID_LENGTH = PREFIX.length() + 36;
  private static final int ENDED_KEPT = 4096;

  private final SequencedSet<String> ended = new LinkedHashSet<>();

  String begin() {
    return PREFIX + UUID.randomUUID();
  }

  /** The id itself, which is null for a client that keeps no session. */
  synchronized @Nullable String checked(@Nullable String id) throws HttpRefusal {
    if (id != null && (!id.startsWith(PREFIX) || id.length() != ID_LENGTH || ended.contains(id))) {
      throw new HttpRefusal(404, "There is no such session. Send initialize again.");
    }
    return id;
  }

  synchronized void end(String id) {
    ended.add(id);
    if (ended.size() > ENDED_KEPT) {
      ended.removeFirst();
    }
  }
}
