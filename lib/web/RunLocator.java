package lib.web;

import java.util.Map;
import lib.core.Conversation;
import lib.core.Handle;
import lib.core.Mode;
import lib.core.Question;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * What finds a run again. The id is the one that the page gave its request, so it is known before
 * the site replies; the site's own ids are empty until its first frame.
 *
 * @param entry this turn
 * @param thread the slug in the thread's address
 * @param model the id that was asked for
 */
record RunLocator(
    String id,
    String entry,
    String thread,
    String context,
    Mode mode,
    String model,
    boolean incognito) {
  static RunLocator of(Handle handle) {
    Map<String, String> data = handle.data();
    return new RunLocator(
        handle.id(),
        data.getOrDefault("entry", ""),
        data.getOrDefault("thread", ""),
        data.getOrDefault("context", ""),
        Mode.parse(data.getOrDefault("mode", "search")),
        data.getOrDefault("model", Site.BEST),
        Boolean.parseBoolean(data.get("incognito")));
  }

  /** The turn that the question follows up, if any. */
  static @Nullable RunLocator before(Question question) {
    Conversation conversation = question.conversation();
    return conversation == null ? null : of(conversation.last());
  }

  Handle handle() {
    return new Handle(
        id,
        Map.of(
            "entry", entry,
            "thread", thread,
            "context", context,
            "mode", mode.toString(),
            "model", model,
            "incognito", String.valueOf(incognito)));
  }

  /** With the ids that a frame or a thread's entry gives. */
  RunLocator learn(ThreadEntry seen) {
    String turn = either(seen.field("backend_uuid").text(), entry);
    return new RunLocator(
        id,
        turn,
        // A thread is named after its first turn.
        either(seen.field("thread_url_slug").text(), either(thread, turn)),
        either(seen.field("context_uuid").text(), context),
        mode,
        model,
        incognito);
  }

  /** Whether an entry of a thread is this very turn, and not an earlier or a later one. */
  boolean matches(Json stored) {
    return entry.isEmpty()
        ? stored.get("frontend_uuid").text().equals(id)
        : stored.get("backend_uuid").text().equals(entry);
  }

  private static String either(String first, String otherwise) {
    return first.isEmpty() ? otherwise : first;
  }
}
