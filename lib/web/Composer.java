package lib.web;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lib.core.Deadline;
import lib.core.Failure;
import org.jspecify.annotations.Nullable;

/** Puts a question in the page's composer and submits it. */
final class Composer {
  private static final Duration UPLOAD = Duration.ofMinutes(5);

  /** The page's upload is several requests, with short gaps between them. */
  private static final Duration UPLOAD_GAP = Duration.ofMillis(200);

  private static final Duration BETWEEN_KEYS = Duration.ofSeconds(1);

  /** A question that has gone out, its reply, and what the user should know about its sending. */
  record Sent(RunLocator locator, PageReply reply, List<String> notes) {}

  private final TabLease lease;
  private final WebTimeouts timeouts;

  Composer(TabLease lease, WebTimeouts timeouts) {
    this.lease = lease;
    this.timeouts = timeouts;
  }

  Sent send(AskParameters asked, @Nullable RunLocator after) {
    Gate gate = new Gate(asked, after, lease.events());
    PageReply reply = lease.call(tab -> tab.guard(gate));
    Failure failure = null;
    try (UploadFiles copies = new UploadFiles(lease.scratch())) {
      upload(asked.question().files().stream().map(copies::add).toList());
      type(asked.question().text());
      lease.beginSending();
      submit(gate);
    } catch (Failure e) {
      // Even a stop may come too late: only the gate knows whether the question went out.
      failure = e;
    }
    RunLocator locator = gate.shut();
    if (locator != null) {
      return new Sent(locator, reply, gate.notes());
    }
    throw Stream.of(gate.refusal(), failure)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(Failure.failed("The page did not send the question.", SiteRefusals.SITE_CHANGED));
  }

  private void upload(List<Path> files) {
    if (files.isEmpty()) {
      return;
    }
    lease.events().progress("Uploading");
    lease.act(tab -> tab.attach(files));
    Deadline begun = lease.in(timeouts.page());
    Deadline limit = lease.in(UPLOAD);
    Deadline settled = lease.in(UPLOAD_GAP);
    while (true) {
      String state = lease.run("uploads");
      if (state.equals("failed") || limit.passed() || (state.equals("none") && begun.passed())) {
        throw Failure.failed(
            "Perplexity did not take the files, so nothing was asked.",
            "Check their kind and size, and your plan's limit on uploads.");
      }
      if (!state.equals("done")) {
        settled = lease.in(UPLOAD_GAP);
      } else if (settled.passed()) {
        return;
      }
      lease.pause();
    }
  }

  private void type(String text) {
    // A slash or an at sign opens a menu that would take our Enter. The gate restores the text.
    String harmless = text.replace('/', '\u2215').replace('@', '\uFF20');
    boolean filled = focus().equals("filled");
    lease.act(tab -> tab.replaceText(harmless, filled));
  }

  /** Closes the promotions that the page opens over its composer. */
  private String focus() {
    Deadline limit = lease.in(timeouts.page());
    while (true) {
      String state = focusOnce();
      if (state.equals("empty") || state.equals("filled")) {
        return state;
      }
      if (limit.passed()) {
        throw Failure.setup(
            "A dialog covers Perplexity's page.", "Run `pplx login` and close it in that window.");
      }
      lease.act(tab -> tab.press("Escape"));
      lease.pause();
    }
  }

  private String focusOnce() {
    String state = lease.run("focus");
    if (state.equals("login")) {
      throw SiteRefusals.signedOut();
    }
    return state;
  }

  /** A busy page ignores Enter and keeps the text. Pressing again is safe behind the gate. */
  private void submit(Gate gate) {
    Deadline limit = lease.in(timeouts.page());
    lease.act(tab -> tab.press("Enter"));
    Deadline again = lease.in(BETWEEN_KEYS);
    while (!gate.isShut() && !limit.passed()) {
      if (again.passed()) {
        // No Escape here: once the question is out, that key stops the answer.
        if (focusOnce().equals("filled")) {
          lease.act(tab -> tab.press("Enter"));
        }
        again = lease.in(BETWEEN_KEYS);
      }
      lease.pause();
    }
  }
}
