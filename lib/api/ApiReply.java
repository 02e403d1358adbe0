package lib.api;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Failure;
import lib.core.StopSignal;
import lib.core.Ticker;
import lib.host.EventStream;
import lib.host.Json;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.jspecify.annotations.Nullable;

/** A reply whose body is still to be read. It holds its connection until it is closed. */
final class ApiReply implements AutoCloseable {
  private static final int LONGEST_ERROR_BYTES = 64 << 10;

  private final ApiCall call;
  private final ClassicHttpResponse head;
  private final Connection connection;
  private final ConnectionPool pool;
  private final Ticker ticker;
  private final StopSignal.Registration closesOnStop;
  private boolean finished;

  /** Reading ends, with an {@link IOException}, when {@code stop} is requested. */
  ApiReply(
      ApiCall call,
      ClassicHttpResponse head,
      Connection connection,
      ConnectionPool pool,
      Ticker ticker,
      StopSignal stop) {
    this.call = call;
    this.head = head;
    this.connection = connection;
    this.pool = pool;
    this.ticker = ticker;
    closesOnStop = stop.onRequest(connection::close);
  }

  int status() {
    return head.getCode();
  }

  boolean isEventStream() {
    return header("Content-Type").toLowerCase(Locale.ROOT).contains("event-stream");
  }

  /**
   * Hands over the data of each event, until the stream ends or {@code goesOn} says it is the last.
   *
   * @param caughtUp runs whenever all that has arrived has been handed over
   */
  void events(Predicate<byte[]> goesOn, Runnable caughtUp) throws IOException {
    EventStream frames = new EventStream(data -> finished = finished || !goesOn.test(data));
    byte[] buffer = new byte[8192];
    IOException broken = null;
    try {
      for (int count = 0; count >= 0 && !finished; ) {
        count = connection.body().read(buffer);
        frames.feed(buffer, Math.max(0, count));
        caughtUp.run();
      }
    } catch (IOException e) {
      broken = e;
      connection.close();
    }
    frames.end();
    caughtUp.run();
    if (broken != null) {
      throw broken;
    }
    finished = true;
  }

  /** The whole body, which must be a JSON object. */
  Json object() throws IOException {
    byte[] bytes = upTo(EventStream.MAX_FRAME_BYTES + 1);
    if (bytes.length > EventStream.MAX_FRAME_BYTES) {
      throw EventStream.tooLarge();
    }
    Json json = Json.parseOrAbsent(bytes);
    if (!json.isObject()) {
      throw Failure.failed(
              "The reply (HTTP " + status() + ") is not Perplexity's JSON.",
              "A proxy or a sign-in page may be in the way.")
          .withFate(call.fateOnceSent());
    }
    return json;
  }

  /** The reply as the HTTP error that it is. Closes it. */
  Refusal refusal(String key) {
    Json body = Json.ABSENT;
    try {
      body = Json.parseOrAbsent(upTo(LONGEST_ERROR_BYTES));
    } catch (IOException _) {
      // The status alone says enough.
    }
    close();
    return new Refusal(call, status(), body, retryAfter(), key);
  }

  /** Keeps the connection for another call if the reply was read to its end. */
  @Override
  public void close() {
    closesOnStop.close();
    if (finished && connection.staysOpen()) {
      pool.keep(connection, ticker, keepAlive());
    } else {
      connection.close();
    }
  }

  /** The body, or its first {@code limit} bytes. */
  byte[] upTo(int limit) throws IOException {
    byte[] bytes = connection.body().readNBytes(limit);
    finished = bytes.length < limit;
    return bytes;
  }

  /** How long the server says that it keeps an idle connection, if it says. */
  private @Nullable Duration keepAlive() {
    String header = header("Keep-Alive");
    if (header.isEmpty()) {
      return null;
    }
    Matcher seconds = Pattern.compile("(?i)timeout\\s*=\\s*(\\d{1,9})").matcher(header);
    return seconds.find() ? Duration.ofSeconds(Long.parseLong(seconds.group(1))) : null;
  }

  /** In seconds or as a date. Zero if there is none. */
  private Duration retryAfter() {
    String header = header("Retry-After");
    if (header.matches("\\d+(\\.\\d+)?")) {
      return Duration.ofMillis((long) (Math.min(Double.parseDouble(header), 1e9) * 1000));
    }
    try {
      Duration wait =
          Duration.between(
              Instant.now(), ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME));
      return wait.isNegative() ? Duration.ZERO : wait;
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }

  private String header(String name) {
    Header header = head.getFirstHeader(name);
    return header == null ? "" : header.getValue();
  }
}
