package lib.api;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Json;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.jspecify.annotations.Nullable;

/** Puts a call on the wire, once. */
final class Transport {
  private final Host host;
  private final ApiOptions options;
  private @Nullable Network network;

  Transport(Host host, ApiOptions options) {
    this.host = host;
    this.options = options;
  }

  /** Made on first use, so that a wrong address or proxy troubles only those who use the API. */
  synchronized Network network() {
    if (network == null) {
      network = new Network(host);
    }
    return network;
  }

  /** The headers that carry meaning. Fails if the key or the user agent cannot be sent. */
  Map<String, String> headers(ApiCall call) {
    String agent =
        options.userAgent() != null ? options.userAgent() : host.env("PERPLEXITY_USER_AGENT");
    if (agent != null && !agent.matches("[ -~]*")) {
      throw Failure.usage(
          "The user agent holds a character that a header cannot.",
          "Use printable ASCII on one line.");
    }
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("Authorization", "Bearer " + ApiKey.require(host));
    if (call.body() != null) {
      headers.put("Content-Type", "application/json");
    }
    headers.put("Accept", call.stream() ? "text/event-stream" : "application/json");
    headers.put("User-Agent", agent == null || agent.isBlank() ? "pplx/" + Host.VERSION : agent);
    return headers;
  }

  /** A connection for the call. If this fails, nothing was sent. */
  Connection connect(ApiCall call, StopSignal stop) throws IOException {
    // A kept connection can have died unseen. Where that would cost money, it is not worth the
    // gain.
    return call.risk() == ApiCall.Risk.EXPENSIVE || call.isCancel()
        ? network().connect(options.timeout(), stop)
        : ConnectionPool.of(network()).take(options.timeout(), stop);
  }

  /** Sends the call and waits for the head of its reply. A stop closes the connection. */
  ApiReply exchange(Connection connection, ApiCall call, StopSignal stop) throws IOException {
    try (var _ = stop.onRequest(connection::close)) {
      ClassicHttpRequest request = network().request(call.method(), call.path());
      headers(call).forEach(request::addHeader);
      byte[] body = call.body() == null ? new byte[0] : Json.bytes(call.body());
      if (body.length > 0) {
        request.addHeader("Content-Length", body.length);
      }
      return new ApiReply(
          call,
          connection.exchange(request, body, options.timeout()),
          connection,
          ConnectionPool.of(network()),
          host.ticker(),
          stop);
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }
}
