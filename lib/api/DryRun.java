package lib.api;

import java.util.Map;
import lib.host.ApiKey;
import lib.host.Json;

/** A call as text, for those who want to see it instead of sending it. */
final class DryRun {
  private DryRun() {}

  static String describe(ApiCall call, Transport transport, String key) {
    StringBuilder text =
        new StringBuilder(call.method() + " " + transport.network().base() + call.path() + "\n");
    Map<String, String> headers = transport.headers(call);
    headers.put("Authorization", "Bearer " + ApiKey.HIDDEN);
    headers.forEach((name, value) -> text.append(name + ": " + value + "\n"));
    if (call.body() != null) {
      text.append("\n" + Json.pretty(call.body()) + "\n");
    }
    return ApiKey.hide(text.toString(), key);
  }
}
