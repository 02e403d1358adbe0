package tests.api;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import lib.host.Json;

/** How the stand-in plays one run. The fields are the knobs. */
public final class Script {
  public String text;

  /** What the deltas spell, where that is not the final text. */
  public String streamed;

  /** One search_results item each. */
  public final List<List<Object>> searches = new ArrayList<>();

  /** The JSON arguments of each call of the declared function, with which the run then ends. */
  public final List<String> calls = new ArrayList<>();

  /** Laid over the final response: status, error, incomplete_details, model, usage. */
  public final Map<String, Object> ending = new HashMap<>();

  public double costUsd = 0.00101;

  /** The run searches for this long, and until the gate opens, before it writes. */
  public Duration delay = Duration.ZERO;

  public CountDownLatch gate = new CountDownLatch(0);

  /** The stream's body ends only when this opens, some time after its last event. */
  public CountDownLatch endOfBody = new CountDownLatch(0);

  /** Between deltas. */
  public Duration pace = Duration.ZERO;

  public int deltaChars = 12;
  public int chunkBytes = Integer.MAX_VALUE;

  /** Each stream of this run is cut after so many events. */
  public int cutAfter = Integer.MAX_VALUE;

  public boolean cursorExpired;

  /** An answer in which {@code [n]} is the n-th URL. */
  public Script(String text, String... urls) {
    this.text = text;
    if (urls.length > 0) {
      searches.add(IntStream.range(0, urls.length).mapToObj(i -> result(i + 1, urls[i])).toList());
    }
  }

  public static Script standard() {
    return new Script(
        "MCP is a protocol.[1] It has tools.[2]",
        "https://example.org/a",
        "https://example.org/b",
        "https://example.org/c");
  }

  /** The title is made from the last part of the URL. */
  public static Object result(int id, String url) {
    return Json.object(
        "id",
        id,
        "url",
        url,
        "title",
        "Title " + url.substring(url.lastIndexOf('/') + 1),
        "snippet",
        "A snippet.",
        "source",
        "web",
        "last_updated",
        "2026-10-01");
  }

  public Script with(Consumer<Script> change) {
    change.accept(this);
    return this;
  }

  /** Keeps the run going until {@link #release}. */
  public Script held() {
    gate = new CountDownLatch(1);
    return this;
  }

  public void release() {
    gate.countDown();
  }
}
