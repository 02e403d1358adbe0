package tests.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import lib.api.ApiBackend;
import lib.api.ApiOptions;
import lib.core.Events;
import lib.core.Failure;
import lib.core.Handle;
import lib.core.Question;
import lib.core.Reason;
import lib.core.StopSignal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tests.support.WithApi;

/** Each failure of the API has a reason for code to act on, a cause, and no word of flags. */
class ReasonsTest extends WithApi {
  private ApiBackend backend(int timeoutSeconds) {
    return new ApiBackend(
        pplx.host(), new ApiOptions(Duration.ofSeconds(timeoutSeconds), 0, 0, null, _ -> {}));
  }

  private void ask(int timeoutSeconds) {
    backend(timeoutSeconds).ask(Question.of("q"), Events.NONE, new StopSignal());
  }

  private static void assertFails(Reason reason, Failure.Fate fate, Executable call) {
    var failure = assertThrows(Failure.class, call);
    assertEquals(reason, failure.reason());
    assertEquals(fate, failure.fate());
    assertNotNull(failure.getCause());
    // A whole command, in quotes, can be followed from any front end. A bare flag cannot.
    assertFalse(
        (failure.getMessage() + failure.hint()).replaceAll("\".*?\"", "").contains("--"),
        failure::hint);
  }

  @ParameterizedTest
  @CsvSource({
    "400,invalid_request,BAD_REQUEST,UNSPENT",
    "401,invalid_api_key,BAD_KEY,UNSPENT",
    "401,insufficient_quota,NO_CREDIT,UNSPENT",
    "402,unknown,NO_CREDIT,UNSPENT",
    "403,forbidden,NO_CREDIT,UNSPENT",
    "404,not_found,OTHER,UNSPENT",
    "413,payload_too_large,BAD_REQUEST,UNSPENT",
    "429,request_rate_limit_exceeded,RATE_LIMITED,UNSPENT",
    "500,internal_error,OTHER,SPENT",
    "503,unavailable,OTHER,UNSPENT"
  })
  void httpError(int status, String type, Reason reason, Failure.Fate fate) {
    api.fail("POST", 1, exchange -> exchange.error(status, type, "No."));
    assertFails(reason, fate, () -> ask(60));
  }

  @Test
  void silenceAndABrokenConnectionDiffer() {
    api.fail("POST", 1, Exchange::hangUp);
    assertFails(Reason.NO_REPLY, Failure.Fate.SPENT, () -> ask(60));
    api.fail("POST", 1, Exchange::stall);
    assertFails(Reason.TIMED_OUT, Failure.Fate.SPENT, () -> ask(1));
  }

  @Test
  void runThatPerplexityDoesNotKnow() {
    assertFails(
        Reason.UNKNOWN_RUN,
        Failure.Fate.UNSPENT,
        () -> backend(60).collect(new Handle("resp_x"), Events.NONE, new StopSignal()));
  }
}
