package lib.api;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Optional;
import lib.core.Failure;
import lib.core.Reason;
import lib.core.Text;

/** What to tell the user when a call got no HTTP reply at all. */
final class NetworkFailures {
  private NetworkFailures() {}

  static Failure notConnected(Network network, IOException e) {
    return Failure.network(
            "Cannot connect to " + place(network) + ": " + e.getMessage() + ".",
            "Check your connection and proxy. Nothing was sent.")
        .because(e instanceof SocketTimeoutException ? Reason.TIMED_OUT : Reason.OTHER)
        .causedBy(e);
  }

  /** The failure, if it is one that connecting again will not mend. */
  static Optional<Failure> permanent(Network network, IOException e) {
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        return Optional.of(
            Failure.network(
                    "The certificate of "
                        + place(network)
                        + " is not trusted: "
                        + Text.brief(String.valueOf(cause.getMessage()), 80),
                    "If your network inspects TLS, point SSL_CERT_FILE at a PEM file with its CA"
                        + " certificate.")
                .causedBy(e));
      }
    }
    // Trying a wrong password again could lock the account.
    if (e instanceof Network.ProxyRefusal refusal && refusal.status == 407) {
      return Optional.of(
          Failure.network(
                  "The proxy refused the login (HTTP 407).",
                  "Put it in HTTPS_PROXY as http://user:password@host:port. The proxy must take"
                      + " Basic authentication.")
              .causedBy(e));
    }
    return Optional.empty();
  }

  static Failure unfinishedUpload(Connection.UnfinishedUpload e, Duration timeout) {
    boolean stalled = e.getCause() instanceof SocketTimeoutException;
    return Failure.network(
            (stalled
                    ? "The upload stalled for " + timeout.toSeconds() + " s"
                    : "The connection broke during the upload")
                + ", so nothing was asked or billed.",
            "Try again, or send less: Perplexity may refuse a request over 32 MiB.")
        .because(stalled ? Reason.TIMED_OUT : Reason.OTHER)
        .causedBy(e);
  }

  /** For a call that was sent and got no whole reply. */
  static Failure unanswered(ApiCall call, IOException e, Duration timeout) {
    boolean silent = e instanceof SocketTimeoutException;
    String cause =
        silent
            ? "Perplexity was silent for " + timeout.toSeconds() + " s"
            : "The connection to Perplexity broke";
    Failure failure =
        call.risk() == ApiCall.Risk.FREE
            ? Failure.network(cause + ".", "Check your connection and try again.")
            : Failure.network(
                    cause + " after the request was sent, so it may have been billed.",
                    "It was not sent again. Ask again if you accept that.")
                .because(Reason.NO_REPLY);
    return (silent ? failure.because(Reason.TIMED_OUT) : failure)
        .withFate(call.fateOnceSent())
        .causedBy(e);
  }

  private static String place(Network network) {
    return network.base() + network.proxy().map(proxy -> " through the proxy " + proxy).orElse("");
  }
}
