package lib.api;

import java.time.Duration;
import java.util.List;
import lib.core.Failure;
import lib.core.Reason;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Json;

/** An HTTP error, and what it means for the user. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  private final ApiCall.Risk risk;
  private final boolean namesRun;
  private final int status;
  private final String type;
  private final String said;
  private final Duration retryAfter;
  private boolean followsBilledTry;

  /** Anything but JSON in the body, such as a gateway's page, is left out. */
  Refusal(ApiCall call, int status, Json body, Duration retryAfter, String key) {
    super("HTTP " + status + " for " + call.method() + " " + call.path());
    risk = call.risk();
    namesRun = call.namesRun();
    this.status = status;
    type = body.get("error").get("type").text();
    said = message(body, key);
    this.retryAfter = retryAfter;
  }

  /** The words of an error in any of the shapes that it has been seen in; may be empty. */
  static String message(Json holder, String key) {
    Json error = holder.get("error");
    String param = error.get("param").text();
    for (Json words :
        List.of(error.get("message"), error, holder.get("message"), holder.get("detail"))) {
      if (!words.text().isBlank()) {
        return Text.brief(
            ApiKey.hide(words.text() + (param.isEmpty() ? "" : " (" + param + ")"), key), 400);
      }
    }
    return "";
  }

  /** A wait for people, rounded up. */
  static String inWords(Duration wait) {
    long seconds = Math.ceilDiv(wait.toMillis(), 1000);
    return seconds < 120 ? seconds + " s" : Math.ceilDiv(seconds, 60) + " minutes";
  }

  int status() {
    return status;
  }

  /** The wait that Perplexity asked for; zero if it asked for none. */
  Duration retryAfter() {
    return retryAfter;
  }

  /** Whether the same request may be sent again. */
  boolean isRetryable() {
    return !isOutOfCredit()
        && (status == 429 || status == 503 || (status >= 500 && risk != ApiCall.Risk.EXPENSIVE));
  }

  /** A 429 also comes from a limit on tokens and from an overload, at any rate of requests. */
  boolean isOverRequestRate() {
    return status == 429
        && !isOutOfCredit()
        && !type.equals("token_rate_limit_exceeded")
        && !type.equals("overloaded");
  }

  private boolean isOutOfCredit() {
    return status == 402 || type.equals("insufficient_quota");
  }

  /** Whether this try, or an earlier one of the same call, may have been billed. */
  boolean mayHaveBeenBilled() {
    return followsBilledTry || failedAfterTaking();
  }

  void markAsFollowingBilledTry() {
    followsBilledTry = true;
  }

  private boolean failedAfterTaking() {
    return status >= 500 && status != 503 && risk != ApiCall.Risk.FREE;
  }

  Failure toFailure() {
    return mayHaveBeenBilled() ? explained().withFate(Failure.Fate.SPENT) : explained();
  }

  private Failure explained() {
    if (isOutOfCredit()) {
      return failure(
          Reason.NO_CREDIT,
          "The API account is out of credit",
          "Add credit at https://www.perplexity.ai/settings/api");
    }
    if (failedAfterTaking()) {
      return failure(
          Reason.OTHER,
          "Perplexity failed after taking the request, which may have been billed",
          later());
    }
    return switch (status) {
      case 401 ->
          failure(
              Reason.BAD_KEY,
              "Perplexity refused the API key",
              "Check PERPLEXITY_API_KEY, or if that is not set, run \"pplx login --api\" again.");
      case 403 ->
          failure(
              Reason.NO_CREDIT,
              "Perplexity denied access",
              "Check the key, that the account has bought credit, and that its settings allow this"
                  + " request.");
      case 404 ->
          namesRun
              ? failure(
                  Reason.UNKNOWN_RUN,
                  "Perplexity does not know this run",
                  "Check the id, and that the key is of the account that made the run.")
              : failure(
                  Reason.OTHER,
                  "Perplexity does not know this address",
                  "Check PERPLEXITY_BASE_URL, if it is set.");
      case 413 ->
          failure(Reason.BAD_REQUEST, "The request is too large for Perplexity", "Send less.");
      case 429 ->
          failure(Reason.RATE_LIMITED, "Perplexity is limiting the rate of requests", later());
      default ->
          status / 100 == 4
              ? failure(
                  Reason.BAD_REQUEST,
                  "Perplexity refused the request",
                  "Check the model and options.")
              : failure(Reason.OTHER, "Perplexity did not answer", later());
    };
  }

  private String later() {
    return retryAfter.isZero()
        ? "Try again later."
        : "It asks for a wait of " + inWords(retryAfter) + ".";
  }

  private Failure failure(Reason reason, String what, String hint) {
    return Failure.failed(what + " (HTTP " + status + (said.isEmpty() ? ")." : "): " + said), hint)
        .because(reason)
        .causedBy(this);
  }
}
