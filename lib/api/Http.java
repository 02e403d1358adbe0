package lib.api;

import java.io.IOException;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Json;
import org.jspecify.annotations.Nullable;

/**
 * Sends calls, paces them, and repeats those that are safe to repeat. On HttpURLConnection, which
 * starts in a fraction of the time that java.net.http takes.
 */
final class Http {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);
  private static final int LONGEST_ERROR_BYTES = 64 << 10;

  /** The request never left, so it is safe to send again. */
  private static final class NotConnected extends IOException {
    private static final long serialVersionUID = 1;

    NotConnected(IOException cause) {
      super(
          cause instanceof java.net.UnknownHostException ? "unknown host" : cause.getMessage(),
          cause);
    }
  }

  private final Host host;
  private final ApiOptions options;
  private final boolean repeatsRefusals;
  private final Pacer agentPacer;
  private final Pacer searchPacer;
  private @Nullable Network network;

  Http(Host host, ApiOptions options, boolean repeatsRefusals) {
    this.host = host;
    this.options = options;
    this.repeatsRefusals = repeatsRefusals;
    agentPacer = new Pacer(options.requestsPerSecond());
    searchPacer = new Pacer(options.requestsPerSecond());
  }

  synchronized Network network() {
    if (network == null) {
      network = new Network(host);
    }
    return network;
  }

  String key() {
    return ApiKey.require(host);
  }

  /** The call as {@code --dry-run} prints it. */
  String describe(Call call) {
    StringBuilder text =
        new StringBuilder(call.method() + " " + network().base() + call.path() + "\n");
    headers(call)
        .forEach((name, value) ->
            text.append(
                name
                    + ": "
                    + (name.equals("Authorization") ? "Bearer " + ApiKey.HIDDEN : value)
                    + "\n"));
    return ApiKey.hide(
        call.body() == null ? text.toString() : text + "\n" + Json.pretty(call.body()) + "\n",
        key());
  }

  /** Sends a call and reads its JSON reply. */
  Json json(Call call, StopSignal stop) {
    for (int attempt = 0; ; attempt++) {
      try (Reply reply = send(call, stop, stop)) {
        return object(reply, call);
      } catch (Refusal refusal) {
        throw refusal.toFailure(call.risk());
      } catch (IOException e) {
        if (call.risk() != Call.Risk.FREE || attempt >= options.maxRetries() || stop.requested()) {
          throw unanswered(call, e, stop);
        }
        stop.pause(backoff(attempt));
      }
    }
  }

  static Json object(Reply reply, Call call) throws IOException {
    Json json = reply.json();
    if (!json.isObject()) {
      throw Failure.failed(
              "The reply (HTTP " + reply.status() + ") is not Perplexity's JSON.",
              "A proxy or a sign-in page may be in the way.")
          .withFate(call.risk() == Call.Risk.FREE ? Failure.Fate.UNSPENT : Failure.Fate.SPENT);
    }
    return json;
  }

  /**
   * Sends a call until it is accepted or may not be repeated.
   *
   * @param stop ends everything up to the moment that the request leaves
   * @param reading ends the wait for the reply, and reading it
   * @throws IOException if the request left and no reply came
   */
  Reply send(Call call, StopSignal stop, StopSignal reading) throws Refusal, IOException {
    Map<String, String> headers = headers(call);
    byte[] body = call.body() == null ? new byte[0] : Json.bytes(call.body());
    Pacer pacer = call.path().equals("/search") ? searchPacer : agentPacer;
    for (int attempt = 0; ; attempt++) {
      boolean last = attempt >= options.maxRetries();
      pacer.awaitTurn(stop);
      options.log().accept(call.method() + " " + network().base() + call.path());
      Duration wait = backoff(attempt);
      try {
        Reply reply = exchange(call, headers, body, stop, reading);
        options.log().accept("HTTP " + reply.status());
        if (reply.status() / 100 == 2) {
          pacer.passed();
          return reply;
        }
        if (reply.status() == 401 && Upload.isNeeded(body)) {
          // The JDK drops the body of an upload's 401, which tells a wrong key from no credit. An
          // empty request gets the same reply, and cannot run.
          Refusal why = refusal(exchange(call, headers, Json.bytes(Map.of()), stop, reading));
          throw why.status() == 401 ? why : new Refusal(401, Json.ABSENT, key());
        }
        Refusal refusal = refusal(reply);
        Duration asked = retryAfter(reply.connection().getHeaderField("Retry-After"));
        wait = asked.compareTo(wait) > 0 ? asked : wait;
        boolean bearable = wait.compareTo(LONGEST_WAIT) <= 0;
        if (reply.status() == 429 && bearable) {
          pacer.refused(wait);
        }
        if (last || !bearable || !repeatsRefusals || !refusal.isPassing(call.risk())) {
          throw refusal;
        }
      } catch (NotConnected e) {
        stop.check();
        Failure lasting = lasting(e);
        if (last || lasting != null) {
          throw lasting != null
              ? lasting
              : Failure.network(
                  "Cannot connect to " + place() + ": " + e.getMessage() + ".",
                  "Check your connection and proxy. Nothing was sent.");
        }
      }
      options.log().accept("trying again in " + wait.toMillis() + " ms");
      stop.pause(wait);
    }
  }

  /** The failure for a request that left and got no whole reply. */
  Failure unanswered(Call call, IOException e, StopSignal stop) {
    Failure.Fate fate = call.risk() == Call.Risk.FREE ? Failure.Fate.UNSPENT : Failure.Fate.SPENT;
    if (stop.requested()) {
      return Failure.interrupted().withFate(fate);
    }
    String cause =
        e instanceof SocketTimeoutException
            ? "Perplexity was silent for " + options.timeout().toSeconds() + " s"
            : "The connection to Perplexity broke";
    return (fate == Failure.Fate.SPENT
            ? Failure.network(
                cause + " after the request was sent, so it may have been billed.",
                "It was not sent again. Ask again if you accept that.")
            : Failure.network(cause + ".", "Check your connection and try again."))
        .withFate(fate);
  }

  private Reply exchange(
      Call call, Map<String, String> headers, byte[] body, StopSignal stop, StopSignal reading)
      throws IOException {
    HttpURLConnection connection = network().open(call.path(), call.risk() == Call.Risk.DEAR);
    int timeout = (int) Math.min(Integer.MAX_VALUE, options.timeout().toMillis());
    connection.setConnectTimeout(timeout);
    connection.setReadTimeout(timeout);
    connection.setRequestMethod(call.method());
    connection.setDoOutput(call.body() != null);
    headers.forEach(connection::setRequestProperty);
    if (Upload.isNeeded(body)) {
      connection.setFixedLengthStreamingMode(body.length);
    }
    // Whoever completes this first, the stop or the sender, decides whether the request leaves.
    CompletableFuture<Boolean> leaves = new CompletableFuture<>();
    StopSignal waiting = new StopSignal();
    try (var _ = reading.onRequest(waiting::detach);
        var _ =
            stop.onRequest(() -> {
              if (leaves.complete(false)) {
                waiting.detach();
              }
            })) {
      // One call for all of it, since each change of thread costs as much as a step.
      int status =
          Blocking.call(
              waiting,
              () -> {
                connection.connect();
                if (!leaves.complete(true)) {
                  throw new IOException("stopped");
                }

                if (Upload.isNeeded(body)) {
                  Upload.write(connection, body, options.timeout(), reading);
                } else if (call.body() != null) {
                  connection.getOutputStream().write(body);
                }
                return connection.getResponseCode();
              });
      return new Reply(status, connection, reading);
    } catch (IOException e) {
      leaves.complete(false);
      if (!leaves.join()) {
        throw new NotConnected(e);
      }
      Blocking.drop(connection);
      if (e instanceof HttpRetryException refused && refused.responseCode() == 401) {
        return new Reply(401, connection, reading);
      }
      throw e;
    }
  }

  private Refusal refusal(Reply reply) {
    try (reply) {
      return new Refusal(
          reply.status(), Json.parseOrAbsent(reply.upTo(LONGEST_ERROR_BYTES)), key());
    } catch (IOException e) {
      return new Refusal(reply.status(), Json.ABSENT, key());
    }
  }

  /** A failed connect that trying again will not mend. */
  private @Nullable Failure lasting(NotConnected e) {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        return Failure.network(
            "The certificate of "
                + place()
                + " is not trusted: "
                + Text.brief(String.valueOf(cause.getMessage()), 80),
            "If your network inspects TLS, point SSL_CERT_FILE at a PEM file with its CA"
                + " certificate.");
      }
    }
    return String.valueOf(e.getMessage()).contains(" 407")
        ? Failure.network(
            "The proxy refused the login (HTTP 407).",
            "Put it in HTTPS_PROXY as http://user:password@host:port.")
        : null;
  }

  private String place() {
    return network().base()
        + network().proxy().map(proxy -> " through the proxy " + proxy).orElse("");
  }

  private Map<String, String> headers(Call call) {
    String agent =
        options.userAgent() != null ? options.userAgent() : host.env("PERPLEXITY_USER_AGENT");
    if (agent != null && !agent.matches("[ -~]*")) {
      throw Failure.usage(
          "The user agent holds a character that a header cannot.",
          "Use printable ASCII on one line.");
    }
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("Authorization", "Bearer " + key());
    if (call.body() != null) {
      headers.put("Content-Type", "application/json");
    }
    headers.put("Accept", call.stream() ? "text/event-stream" : "application/json");
    headers.put("User-Agent", agent == null || agent.isBlank() ? "pplx/" + Host.VERSION : agent);
    return headers;
  }

  private static Duration backoff(int attempt) {
    long millis = 250L << Math.min(attempt, 5);
    return Duration.ofMillis(millis + ThreadLocalRandom.current().nextLong(millis / 4));
  }

  private static Duration retryAfter(@Nullable String header) {
    if (header == null) {
      return Duration.ZERO;
    }
    if (header.matches("\\d+(\\.\\d+)?")) {
      return Duration.ofMillis((long) (Double.parseDouble(header) * 1000));
    }
    try {
      return Duration.between(
          Instant.now(), ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME));
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }
}
