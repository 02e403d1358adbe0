package lib.api;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Json;

/** Sends calls at the account's pace, and sends again those for which that is safe. */
final class ApiCaller {
  /** A shorter wait is not worth a word to the user. */
  private static final Duration LONG_WAIT = Duration.ofSeconds(5);

  private final Host host;
  private final ApiOptions options;
  private final boolean retriesRefusals;
  private final Transport transport;
  private final Pacer pacer;

  ApiCaller(Host host, ApiOptions options, boolean retriesRefusals) {
    this.host = host;
    this.options = options;
    this.retriesRefusals = retriesRefusals;
    transport = new Transport(host, options);
    pacer = new Pacer(host.ticker(), options.requestsPerSecond());
  }

  Network network() {
    return transport.network();
  }

  String key() {
    return ApiKey.require(host);
  }

  String describe(ApiCall call) {
    return DryRun.describe(call, transport, key());
  }

  /** Sends a call and reads its JSON reply. */
  Json json(ApiCall call, StopSignal stop) {
    Retries retries = new Retries(options, host.ticker());
    while (true) {
      try (ApiReply reply = send(call, stop)) {
        return reply.object();
      } catch (Refusal refusal) {
        throw refusal.toFailure();
      } catch (IOException e) {
        if (call.risk() != ApiCall.Risk.FREE || stop.requested()) {
          throw unanswered(call, e, stop);
        }
        pause(retries.after(Duration.ZERO).orElseThrow(() -> unanswered(call, e, stop)), stop);
      }
    }
  }

  ApiReply send(ApiCall call, StopSignal stop) throws Refusal, IOException {
    return send(call, stop, stop, options.notice(), () -> {});
  }

  /**
   * Sends a call until it is accepted or may not be sent again.
   *
   * @param stop ends everything up to the moment that the request leaves
   * @param reading ends the wait for the reply, and reading it
   * @param notice is told of a long wait
   * @param leaving runs just before each try leaves; if it fails, nothing is sent
   * @throws IOException if the request left and no reply came
   */
  ApiReply send(
      ApiCall call, StopSignal stop, StopSignal reading, Consumer<String> notice, Runnable leaving)
      throws Refusal, IOException {
    // A missing key is reported before any wait or connection.
    var _ = transport.headers(call);
    Retries retries = new Retries(options, host.ticker());
    Pacer.QueuePlace place = pacer.join(call.isCancel());
    boolean mayHaveBeenBilled = false;
    while (true) {
      Connection connection = connect(call, place, retries, stop);
      try {
        leaving.run();
      } catch (Failure failure) {
        connection.close();
        throw failure;
      }
      pacer.sending(place);
      ApiReply reply = exchange(connection, call, reading);
      options.log().accept("HTTP " + reply.status());
      if (reply.status() / 100 == 2) {
        pacer.accepted();
        return reply;
      }
      Refusal refusal = reply.refusal(key());
      if (mayHaveBeenBilled) {
        refusal.markAsFollowingBilledTry();
      }
      mayHaveBeenBilled = refusal.mayHaveBeenBilled();
      Duration wait = waitAfter(refusal, place, retries).orElseThrow(() -> refusal);
      if (wait.compareTo(LONG_WAIT) >= 0) {
        notice.accept(
            "Perplexity answered HTTP "
                + refusal.status()
                + ". Trying again in "
                + Refusal.inWords(wait)
                + ".");
      }
      if (refusal.isOverRequestRate()) {
        // The wait is for everyone, and is spent in the queue so that the call keeps its place.
        options.log().accept("waiting for " + wait.toMillis() + " ms");
        pacer.holdAll(wait);
      } else {
        pause(wait, stop);
      }
    }
  }

  /** The failure for a request that left and got no whole reply. */
  Failure unanswered(ApiCall call, IOException e, StopSignal stop) {
    return isStopped(stop)
        ? Failure.interrupted().withFate(call.fateOnceSent())
        : NetworkFailures.unanswered(call, e, options.timeout());
  }

  private Connection connect(
      ApiCall call, Pacer.QueuePlace place, Retries retries, StopSignal stop) {
    while (true) {
      pacer.awaitTurn(place, stop);
      options.log().accept(call.method() + " " + network().base() + call.path());
      try {
        Connection connection = transport.connect(call, stop);
        if (stop.requested()) {
          connection.close();
          throw Failure.interrupted();
        }
        return connection;
      } catch (IOException e) {
        if (isStopped(stop)) {
          throw Failure.interrupted();
        }
        Optional<Failure> permanent = NetworkFailures.permanent(network(), e);
        if (permanent.isPresent()) {
          throw permanent.get();
        }
        pause(
            retries
                .after(Duration.ZERO)
                .orElseThrow(() -> NetworkFailures.notConnected(network(), e)),
            stop);
      }
    }
  }

  private ApiReply exchange(Connection connection, ApiCall call, StopSignal stop)
      throws IOException {
    try {
      return transport.exchange(connection, call, stop);
    } catch (Connection.UnfinishedUpload e) {
      throw isStopped(stop)
          ? Failure.interrupted()
          : NetworkFailures.unfinishedUpload(e, options.timeout());
    }
  }

  /** How long to wait before the call is sent again; empty if it may not be. */
  private Optional<Duration> waitAfter(Refusal refusal, Pacer.QueuePlace place, Retries retries) {
    if (refusal.isOverRequestRate()) {
      pacer.overLimit(place);
    }
    if (!retriesRefusals || !refusal.isRetryable()) {
      return Optional.empty();
    }
    return refusal.status() == 429
        ? retries.afterRateLimit(refusal.retryAfter(), pacer.sinceAccepted())
        : retries.after(refusal.retryAfter());
  }

  private void pause(Duration wait, StopSignal stop) {
    options.log().accept("trying again in " + wait.toMillis() + " ms");
    host.ticker().pause(wait, stop);
  }

  private static boolean isStopped(StopSignal stop) {
    return stop.requested() || Thread.currentThread().isInterrupted();
  }
}
