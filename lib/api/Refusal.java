package lib.api;

import java.util.List;
import lib.core.Failure;
import lib.core.Text;
import lib.host.ApiKey;
import lib.host.Json;

/** An HTTP error, and what it means for the user. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String type;
  private final String said;

  /** Anything but JSON in the body, such as a gateway's page, is left out. */
  Refusal(int status, Json body, String key) {
    this.status = status;
    type = body.get("error").get("type").text();
    said = message(body, key);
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

  int status() {
    return status;
  }

  /** Whether the same request may be sent again. */
  boolean isPassing(Call.Risk risk) {
    return !isOutOfCredit()
        && (status == 429 || status == 503 || (status >= 500 && risk != Call.Risk.DEAR));
  }

  private boolean isOutOfCredit() {
    return status == 402 || type.equals("insufficient_quota");
  }

  Failure toFailure(Call.Risk risk) {
    String detail = " (HTTP " + status + (said.isEmpty() ? ")." : "): " + said);
    if (isOutOfCredit()) {
      return Failure.failed(
          "The API account is out of credit" + detail,
          "Add credit at https://www.perplexity.ai/settings/api");
    }
    if (status >= 500 && status != 503 && risk != Call.Risk.FREE) {
      return Failure.failed(
              "Perplexity failed after taking the request, which may have been billed" + detail,
              "Try again later.")
          .withFate(Failure.Fate.SPENT);
    }
    return switch (status) {
      case 401 ->
          Failure.failed("Perplexity refused the API key" + detail, "Check PERPLEXITY_API_KEY.");
      case 403 ->
          Failure.failed(
              "Perplexity denied access" + detail,
              "Check the key, and that the account has bought credit.");
      case 404 ->
          Failure.failed(
              "Perplexity does not know this run or address" + detail,
              "Check the id, and that the key is of the account that made the run.");
      case 413 -> Failure.failed("The request is too large for Perplexity" + detail, "Send less.");
      case 429 ->
          Failure.failed(
              "Perplexity is limiting the rate of requests" + detail,
              "Wait a little, or raise --max-retries.");
      default ->
          status / 100 == 4
              ? Failure.failed(
                      "Perplexity refused the request" + detail,
                      "Check the model and options; --dry-run shows what is sent.")
                  .because(lib.core.Reason.BAD_REQUEST)
              : Failure.failed("Perplexity did not answer" + detail, "Try again later.");
    };
  }
}
