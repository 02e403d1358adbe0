package lib.web;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import lib.core.Events;
import lib.core.Failure;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * Checks and completes the page's request for one question. It lets at most one through, so that
 * neither a second Enter nor the page's own retry can ask twice.
 */
final class Gate {
  private final Order order;
  private final @Nullable Ticket after;
  private final Events events;
  private final List<String> notes = new ArrayList<>();
  private boolean shut;
  private @Nullable Ticket sent;
  private @Nullable Failure refusal;

  Gate(Order order, @Nullable Ticket after, Events events) {
    this.events = events;
    this.order = order;
    this.after = after;
  }

  /** The body to send in place of the page's, or null to send nothing. */
  synchronized byte @Nullable [] pass(byte @Nullable [] body) {
    if (shut) {
      return null;
    }
    shut = true;
    Json request = body == null ? Json.ABSENT : Json.parseOrAbsent(body);
    refusal = objection(request);
    if (refusal != null) {
      return null;
    }
    Json given = request.get("params");
    Map<String, Object> params = new LinkedHashMap<>(given.fields());
    order.parameters().forEach((name, value) -> params.compute(name, (_, _) -> value));
    params.replace("dsl_query", order.question().text());
    Map<String, Object> whole = new LinkedHashMap<>(request.fields());
    whole.put("params", params);
    whole.put("query_str", order.question().text());

    if (given.get("is_incognito").isTrue()) {
      notes.add("The browser profile is in incognito mode, so this thread expires in 24 hours.");
    }
    if (after != null && !given.get("last_backend_uuid").text().equals(after.entry())) {
      notes.add("The thread has later turns, and this question follows the last of them.");
    }
    String id = given.get("frontend_uuid").text();
    sent =
        new Ticket(
            id.matches("\\w[\\w-]{7,63}") ? id : UUID.randomUUID().toString(),
            "",
            after == null ? "" : after.thread(),
            "",
            order.question().mode(),
            order.model());
    // Before it leaves, so that no kill can come between the question and its record.
    events.started(sent.handle());
    return Json.bytes(whole);
  }

  private @Nullable Failure objection(Json request) {
    Json params = request.get("params");
    if (!request.get("query_str").isPresent() || !params.get("model_preference").isPresent()) {
      return Failure.failed(
          "The page's request has an unknown form, so it was not sent.", Refusals.SITE_CHANGED);
    }
    if (params.get("model_preference").text().startsWith(Site.COMPUTER)) {
      return Failure.setup(
          "The page is set to Computer, which spends credits, so nothing was sent.",
          "Run `pplx login` and switch the page back to Search.");
    }
    boolean followsUp = !params.get("last_backend_uuid").text().isEmpty();
    if (followsUp != (after != null)) {
      return followsUp
          ? Failure.failed(
              "The page would have added the question to an old thread.", Refusals.SITE_CHANGED)
          : Refusals.threadGone();
    }
    int attached = params.get("attachments").items().size();
    int files = order.question().files().size();
    if (attached != files) {
      return Failure.failed(
          "The page attached " + attached + " of " + files + " files, so nothing was sent.",
          "Check that Perplexity takes files of this kind and size.");
    }
    return null;
  }

  synchronized boolean isShut() {
    return shut;
  }

  /** Lets nothing more through, and returns the run if the question went out. */
  synchronized @Nullable Ticket shut() {
    shut = true;
    return sent;
  }

  synchronized @Nullable Failure refusal() {
    return refusal;
  }

  synchronized List<String> notes() {
    return List.copyOf(notes);
  }
}
