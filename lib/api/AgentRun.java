package lib.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import lib.core.Answer;
import lib.core.Deadline;
import lib.core.Events;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.Host;
import lib.host.Json;
import lib.host.Threads;

/** Gets one run to its end over as many connections as it takes, and submits it only once. */
final class AgentRun {
  private static final Duration GRACE_FOR_ID = Duration.ofSeconds(2);
  private static final Duration CANCEL_LIMIT = Duration.ofMillis(2500);

  /** How long a background run is waited for while Perplexity cannot be reached. */
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(15);

  private static final long FIRST_POLL_MILLIS = 250;
  private static final long SLOWEST_POLL_MILLIS = 4000;

  private final ApiCaller caller;
  private final RunReader reader;
  private final SharedFiles files;
  private final StopSignal stop;
  private final Events events;
  private final Ticker ticker;
  private final StopSignal reading = new StopSignal();
  private volatile boolean named;

  AgentRun(ApiCaller caller, RunReader reader, Events events, Host host, StopSignal stop) {
    this.caller = caller;
    this.reader = reader;
    this.events = events;
    ticker = host.ticker();
    files = new SharedFiles(caller, host.home(), stop);
    this.stop = stop;
  }

  /** Sends the request, and reads its reply for as long as that lasts. */
  AgentRun submit(ApiCall call) throws Refusal {
    // A run whose id we never learn can be neither cancelled nor collected, so give it a moment.
    try (var _ =
            stop.onRequest(
                () -> Threads.after(named ? Duration.ZERO : GRACE_FOR_ID, reading::detach));
        ApiReply reply = caller.send(call, stop, reading, events::note, events::sending)) {
      if (reply.isEventStream()) {
        stream(reply);
      } else {
        reader.snapshot(reply.object());
      }
    } catch (IOException e) {
      if (reader.id() == null) {
        throw caller.unanswered(call, e, stop);
      }
    }
    if (reader.id() == null && !reader.hasEnded()) {
      throw reader.streamError() != null
          ? Failure.failed(
                  "Perplexity failed: " + reader.streamError(),
                  "It may have been billed. Try again later.")
              .spent(null)
          : caller.unanswered(call, new EOFException("the reply named no run"), stop);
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
    return reader.hasEnded() ? Optional.of(reader.answer(files)) : Optional.empty();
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
    return reader.answer(files);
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
    Json run = caller.json(ApiCall.get(path()), stop);
    if (run.get("status").text().isEmpty()) {
      throw Failure.failed("Perplexity's reply is not a run.", "Try again later.");
    }
    reader.snapshot(run);
  }

  /** Reads on from the last event, and says whether that got anywhere. If not, we poll instead. */
  private boolean resume() {
    long before = reader.cursor();
    ApiCall call =
        new ApiCall(
            path() + "?stream=true&starting_after=" + Math.max(0, before),
            null,
            true,
            ApiCall.Risk.FREE);
    try (ApiReply reply = caller.send(call, stop)) {
      stream(reply);
    } catch (Refusal | IOException e) {
      stop.check();
    }
    return reader.cursor() > before;
  }

  private void stream(ApiReply reply) throws IOException {
    reply.events(
        data -> {
          boolean goesOn = reader.frame(data);
          named = reader.id() != null;
          if (named && stop.requested()) {
            reading.detach();
          }
          return goesOn;
        },
        reader::showText);
  }

  /** Ends the run upstream if the stop says so. Closing the socket would not end its bill. */
  private Failure stopped() {
    if (stop.endsRun()) {
      StopSignal limit = new StopSignal();
      try (var _ = Threads.after(CANCEL_LIMIT, limit::detach)) {
        if (cancel(caller, Objects.requireNonNull(reader.id()), limit)) {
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
  static boolean cancel(ApiCaller caller, String id, StopSignal stop) {
    ApiCall call = cancelling(id);
    try (var _ = caller.send(call, stop)) {
      return true;
    } catch (Refusal refusal) {
      if (refusal.status() == 400) {
        return false;
      }
      throw refusal.toFailure();
    } catch (IOException e) {
      throw caller.unanswered(call, e, stop);
    }
  }

  static ApiCall cancelling(String id) {
    return new ApiCall(path(id) + "/cancel", Map.of(), false, ApiCall.Risk.FREE);
  }

  private String path() {
    return path(Objects.requireNonNull(reader.id()));
  }

  static String path(String id) {
    return "/v1/agent/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
  }
}
