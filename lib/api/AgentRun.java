package lib.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import lib.core.Answer;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.EventStream;
import lib.host.Json;

/** Gets one run to its end over as many connections as it takes, and submits it only once. */
final class AgentRun {
  private static final Duration GRACE_FOR_ID = Duration.ofSeconds(2);
  private static final Duration CANCEL_LIMIT = Duration.ofMillis(2500);

  /** How long a background run is waited for while Perplexity cannot be reached. */
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(15);

  private static final long FIRST_POLL_MILLIS = 250;
  private static final long SLOWEST_POLL_MILLIS = 4000;

  private final Http http;
  private final RunReader reader;
  private final StopSignal stop;
  private final Events events;
  private final Ticker ticker;
  private final StopSignal reading = new StopSignal();
  private volatile boolean named;

  AgentRun(Http http, RunReader reader, Events events, Ticker ticker, StopSignal stop) {
    this.http = http;
    this.reader = reader;
    this.events = events;
    this.ticker = ticker;
    this.stop = stop;
  }

  /** Sends the request, and reads its reply for as long as that lasts. */
  AgentRun submit(Call call) throws Refusal {
    // A run whose id we never learn can be neither cancelled nor collected, so give it a moment.
    try (var _ =
            stop.onRequest(
                () -> Blocking.detachAfter(named ? Duration.ZERO : GRACE_FOR_ID, reading));
        Reply reply = http.send(call, stop, reading)) {
      if (reply.isEventStream()) {
        stream(reply);
      } else {
        reader.snapshot(Http.object(reply, call));
      }
    } catch (IOException e) {
      if (reader.id() == null) {
        throw http.unanswered(call, e, stop);
      }
    }
    if (reader.id() == null && !reader.hasEnded()) {
      throw reader.streamError() != null
          ? Failure.failed(
                  "Perplexity failed: " + reader.streamError(),
                  "It may have been billed. Try again later.")
              .spent(null)
          : http.unanswered(call, new IOException(), stop);
    }
    return this;
  }

  /** Fetches the run as it stands. */
  AgentRun look() {
    try {
      fetch();
    } catch (Failure failure) {
      throw stop.requested() ? stopped() : failure;
    }
    return this;
  }

  /** The answer, if the run has ended. */
  Optional<Answer> answerSoFar() {
    return reader.hasEnded() ? Optional.of(reader.answer()) : Optional.empty();
  }

  /** Waits for the end of the run. */
  Answer await() {
    boolean resume = reader.isBackground() && reader.cursor() >= 0;
    Deadline outage = ticker.in(LONGEST_OUTAGE);
    for (long wait = 0;
        !reader.hasEnded();
        wait = Math.clamp(wait * 3 / 2, FIRST_POLL_MILLIS, SLOWEST_POLL_MILLIS)) {
      try {
        ticker.pause(Duration.ofMillis(wait), stop);
        if (resume) {
          resume = resume();
        } else {
          fetch();
        }
        outage = ticker.in(LONGEST_OUTAGE);
      } catch (Failure failure) {
        if (failure.kind() == Failure.Kind.INTERRUPTED) {
          throw stopped();
        }
        if (!reader.isBackground() || !mayPass(failure) || outage.passed()) {
          throw lost(failure);
        }
        events.progress("Waiting for the connection to come back");
      }
    }
    return reader.answer();
  }

  private static boolean mayPass(Failure failure) {
    return switch (failure.reason()) {
      case BAD_KEY, NO_CREDIT, BAD_REQUEST, UNKNOWN_RUN, BUG -> false;
      default -> failure.kind() == Failure.Kind.NETWORK || failure.kind() == Failure.Kind.FAILED;
    };
  }

  private Failure lost(Failure failure) {
    String said = reader.streamError() == null ? "" : " (" + reader.streamError() + ")";
    return Failure.network(
            "The answer was cut off" + said + " and could not be fetched. " + failure.getMessage(),
            "")
        .because(failure.reason())
        .causedBy(failure)
        .withFate(Failure.Fate.RUNNING);
  }

  private void fetch() {
    Json run = http.json(Call.get(path()), stop);
    if (run.get("status").text().isEmpty()) {
      throw Failure.failed("Perplexity's reply is not a run.", "Try again later.");
    }
    reader.snapshot(run);
  }

  /** Reads on from the last event, and says whether that got anywhere. If not, we poll instead. */
  private boolean resume() {
    long before = reader.cursor();
    Call call =
        new Call(
            path() + "?stream=true&starting_after=" + Math.max(0, before),
            null,
            true,
            Call.Risk.FREE);
    try (Reply reply = http.send(call, stop, stop)) {
      stream(reply);
    } catch (Refusal | IOException e) {
      stop.check();
    }
    return reader.cursor() > before;
  }

  private void stream(Reply reply) throws IOException {
    AtomicBoolean open = new AtomicBoolean(true);
    EventStream frames = new EventStream(data -> open.set(open.get() && reader.frame(data)));
    byte[] buffer = new byte[8192];
    try {
      while (open.get() && !(named && stop.requested())) {
        int count = reply.read(buffer);
        if (count < 0) {
          break;
        }
        frames.feed(buffer, count);
        named = reader.id() != null;
      }
    } catch (IOException e) {
      frames.end();
      throw e;
    }
    frames.end();
  }

  /** Ends the run upstream if the stop says so. Closing the socket would not end its bill. */
  private Failure stopped() {
    if (stop.endsRun()) {
      StopSignal limit = new StopSignal();
      try (var _ = Blocking.detachAfter(CANCEL_LIMIT, limit)) {
        if (cancel(http, Objects.requireNonNull(reader.id()), limit)) {
          return Failure.interrupted()
              .withText("Interrupted; the run was cancelled.", "")
              .spent(null);
        }
      } catch (Failure failure) {
        return Failure.interrupted()
            .withText("Interrupted, but the run could not be cancelled.", "")
            .withFate(Failure.Fate.RUNNING);
      }
    }
    return Failure.interrupted().withText("Stopped waiting.", "").withFate(Failure.Fate.RUNNING);
  }

  /** Returns false if the run had ended already, or is unknown: the API says the same for both. */
  static boolean cancel(Http http, String id, StopSignal stop) {
    Call call = cancelling(id);
    try (var _ = http.send(call, stop, stop)) {
      return true;
    } catch (Refusal refusal) {
      if (refusal.status() == 400) {
        return false;
      }
      throw refusal.toFailure(call.risk());
    } catch (IOException e) {
      throw http.unanswered(call, e, stop);
    }
  }

  static Call cancelling(String id) {
    return new Call(path(id) + "/cancel", Map.of(), false, Call.Risk.FREE);
  }

  private String path() {
    return path(Objects.requireNonNull(reader.id()));
  }

  static String path(String id) {
    return "/v1/agent/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
  }
}
