package lib.web;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lib.core.Events;
import lib.core.Failure;
import org.jspecify.annotations.Nullable;

/** Puts a question in the page's composer and submits it. */
final class Composer {
  private static final Duration UPLOAD = Duration.ofMinutes(5);

  /** The page's upload is several requests, with short gaps between them. */
  private static final Duration UPLOAD_GAP = Duration.ofMillis(200);

  private static final Duration BETWEEN_KEYS = Duration.ofSeconds(1);

  /** A question that has gone out, its reply, and what the user should know about its sending. */
  record Sent(Ticket ticket, Reply reply, List<String> notes) {}

  private final Visit visit;
  private final Patience patience;
  private final Events events;

  Composer(Visit visit, Patience patience, Events events) {
    this.visit = visit;
    this.patience = patience;
    this.events = events;
  }

  Sent send(Order order, @Nullable Ticket after) {
    Gate gate = new Gate(order, after, events);
    Reply reply = visit.call(tab -> tab.guard(gate));
    Failure failure = null;
    try (Copies copies = new Copies()) {
      upload(order.question().files().stream().map(copies::add).toList());
      type(order.question().text());
      submit(gate, reply);
    } catch (Failure e) {
      // Even a stop may come too late: only the gate knows whether the question went out.
      failure = e;
    }
    Ticket ticket = gate.shut();
    if (ticket != null) {
      return new Sent(ticket, reply, gate.notes());
    }
    if (reply.status() != 0) {
      throw Failure.failed(
              "The page sent the question in a way that could not be checked.",
              Refusals.SITE_CHANGED)
          .withFate(Failure.Fate.SPENT);
    }
    throw Stream.of(gate.refusal(), failure)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(Failure.failed("The page did not send the question.", Refusals.SITE_CHANGED));
  }

  private void upload(List<Path> files) {
    if (files.isEmpty()) {
      return;
    }
    events.progress("Uploading");
    visit.act(tab -> tab.attach(files));
    Deadline begun = Deadline.in(patience.page());
    Deadline limit = Deadline.in(UPLOAD);
    Deadline settled = Deadline.in(UPLOAD_GAP);
    while (true) {
      String state = visit.run("uploads");
      if (state.equals("failed") || limit.passed() || (state.equals("none") && begun.passed())) {
        throw Failure.failed(
            "Perplexity did not take the files, so nothing was asked.",
            "Check their kind and size, and your plan's limit on uploads.");
      }
      if (!state.equals("done")) {
        settled = Deadline.in(UPLOAD_GAP);
      } else if (settled.passed()) {
        return;
      }
      visit.pause();
    }
  }

  private void type(String text) {
    // A slash or an at sign opens a menu that would take our Enter. The gate restores the text.
    String harmless = text.replace('/', '\u2215').replace('@', '\uFF20');
    boolean filled = focus().equals("filled");
    visit.act(tab -> tab.replaceText(harmless, filled));
  }

  /** Closes the promotions that the page opens over its composer. */
  private String focus() {
    Deadline limit = Deadline.in(patience.page());
    while (true) {
      String state = focusOnce();
      if (state.equals("empty") || state.equals("filled")) {
        return state;
      }
      if (limit.passed()) {
        throw Failure.setup(
            "A dialog covers Perplexity's page.", "Run `pplx login` and close it in that window.");
      }
      visit.act(tab -> tab.press("Escape"));
      visit.pause();
    }
  }

  private String focusOnce() {
    String state = visit.run("focus");
    if (state.equals("login")) {
      throw Refusals.signedOut();
    }
    return state;
  }

  /** A busy page ignores Enter and keeps the text. Pressing again is safe behind the gate. */
  private void submit(Gate gate, Reply reply) {
    Deadline limit = Deadline.in(patience.page());
    visit.act(tab -> tab.press("Enter"));
    Deadline again = Deadline.in(BETWEEN_KEYS);
    while (!gate.isShut() && reply.status() == 0 && !limit.passed()) {
      if (again.passed()) {
        // No Escape here: once the question is out, that key stops the answer.
        if (focusOnce().equals("filled")) {
          visit.act(tab -> tab.press("Enter"));
        }
        again = Deadline.in(BETWEEN_KEYS);
      }
      visit.pause();
    }
  }
}
