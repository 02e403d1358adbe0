package lib.web;

import static java.nio.charset.StandardCharsets.UTF_8;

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
 *
 * <p>The page script holds the request until {@link #pass} has answered. Playwright's routes cannot
 * do that job, because a held route is let go unchanged when its process dies. A route only stops
 * what the page sends behind the script's back.
 */
final class Gate {
  private final AskParameters asked;
  private final @Nullable RunLocator after;
  private final Events events;
  private final List<String> notes = new ArrayList<>();
  private boolean shut;
  private boolean released;
  private @Nullable RunLocator sent;
  private @Nullable Failure refusal;

  Gate(AskParameters asked, @Nullable RunLocator after, Events events) {
    this.events = events;
    this.asked = asked;
    this.after = after;
  }

  /** The body to send in place of the page's, or nothing to send none. */
  synchronized String pass(String body) {
    if (shut) {
      return "";
    }
    shut = true;
    Json request = Json.parseOrAbsent(body.getBytes(UTF_8));
    refusal = objection(request);
    if (refusal != null) {
      return "";
    }
    Json given = request.get("params");
    Map<String, Object> params = new LinkedHashMap<>(given.fields());
    asked.parameters().forEach((name, value) -> params.compute(name, (_, _) -> value));
    params.replace("dsl_query", asked.question().text());
    Map<String, Object> whole = new LinkedHashMap<>(request.fields());
    whole.put("params", params);
    whole.put("query_str", asked.question().text());

    boolean incognito = asked.isIncognito() || given.get("is_incognito").isTrue();
    if (incognito && !asked.isIncognito()) {
      notes.add("The browser profile is in incognito mode, so this thread expires in 24 hours.");
    }
    if (after != null && !given.get("last_backend_uuid").text().equals(after.entry())) {
      notes.add("The thread has later turns, and this question follows the last of them.");
    }
    String id = given.get("frontend_uuid").text();
    RunLocator run =
        new RunLocator(
            id.matches("\\w[\\w-]{7,63}") ? id : UUID.randomUUID().toString(),
            "",
            after == null ? "" : after.thread(),
            "",
            asked.question().mode(),
            asked.model(),
            incognito);
    // The run is saved before the question leaves, so that no kill can leave it without a record.
    events.started(run.handle());
    sent = run;
    return Json.write(whole);
  }

  /** Whether a question that has reached the network may go on: only the one that has passed. */
  synchronized boolean release() {
    if (!shut) {
      shut = true;
      refusal = unknownForm();
    }
    boolean first = sent != null && !released;
    released |= first;
    return first;
  }

  private static Failure unknownForm() {
    return Failure.failed(
        "The page's request has an unknown form, so it was not sent.", SiteRefusals.SITE_CHANGED);
  }

  private @Nullable Failure objection(Json request) {
    Json params = request.get("params");
    if (!request.get("query_str").isPresent() || !params.get("model_preference").isPresent()) {
      return unknownForm();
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
              "The page would have added the question to an old thread.", SiteRefusals.SITE_CHANGED)
          : SiteRefusals.threadGone();
    }
    int attached = params.get("attachments").items().size();
    int files = asked.question().files().size();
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
  synchronized @Nullable RunLocator shut() {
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
