package tests.web;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** How the stand-in site answers one question. */
public final class Script {
  /** Where the answer is kept, from the newest shape to the oldest, then where a report is. */
  public enum Shape {
    WORKFLOW,
    MARKDOWN,
    OLDEST,
    REPORT,
    WORKFLOW_REPORT,
    STEP_REPORT
  }

  final String text;
  final Map<String, Object> lastFields = new LinkedHashMap<>();
  final CountDownLatch released = new CountDownLatch(1);
  List<String> urls = List.of("https://example.org/one", "https://example.org/two");
  Shape shape = Shape.WORKFLOW;
  String draft;
  int chunks = 4;
  int holdAt = -1;
  int cutAt = -1;
  int status = 200;
  boolean breaks;
  boolean clarifies;
  Duration firstFrameIn = Duration.ZERO;
  boolean streamsReport = true;
  boolean storesReport = true;
  byte[] recording;

  private Script(String text) {
    this.text = text;
    draft = text;
  }

  /** An answer in which [n] means the n-th source. There are two unless others are given. */
  public static Script answer(String text) {
    return new Script(text);
  }

  /** These very bytes as the stream. */
  public static Script replay(byte[] stream) {
    var script = new Script("");
    script.recording = stream;
    return script;
  }

  /** No stream, but this status. A 403 is JSON; see {@link #challenge} for the other kind. */
  public static Script refusal(int status) {
    var script = new Script("");
    script.status = status;
    return script;
  }

  public static Script challenge() {
    return refusal(-403);
  }

  public Script sources(String... addresses) {
    urls = List.of(addresses);
    return this;
  }

  public Script shape(Shape value) {
    shape = value;
    return this;
  }

  /** What is streamed, with the sources in reverse, before the last frame replaces both. */
  public Script draft(String streamed) {
    draft = streamed;
    return this;
  }

  /** In how many frames the text comes, between an opening frame and two closing ones. */
  public Script chunks(int count) {
    chunks = count;
    return this;
  }

  /** The run waits after this many frames, until {@link #release} or until it is terminated. */
  public Script holdAfter(int frames) {
    holdAt = frames;
    return this;
  }

  /** The first frame, which names the run, takes a second. */
  public Script slowToName() {
    firstFrameIn = Duration.ofSeconds(1);
    return this;
  }

  public void release() {
    released.countDown();
  }

  /** The stream ends in the middle of a frame, after this many. The run goes on. */
  public Script cutAfter(int frames) {
    cutAt = frames;
    return this;
  }

  /** As {@link #cutAfter}, but as a network error, which can cost the browser unread frames. */
  public Script breakAfter(int frames) {
    breaks = true;
    return cutAfter(frames);
  }

  /** Asks clarifying questions after the first frame, which lapse after the second. */
  public Script clarifying() {
    clarifies = true;
    return this;
  }

  /** The last frame has only the report's cover note. The thread's document may have it all. */
  public Script coverNoteOnly(boolean reportIsInThread) {
    streamsReport = false;
    storesReport = reportIsInThread;
    return this;
  }

  /** Sets a field of the last frame, such as {@code display_model} or {@code error_code}. */
  public Script last(String field, Object value) {
    lastFields.put(field, value);
    return this;
  }

  public Script upsell(String name, String type) {
    return last("upsell_information", Map.of("name", name, "upsell_type", type));
  }
}
