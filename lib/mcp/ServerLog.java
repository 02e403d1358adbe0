package lib.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import lib.core.Names;
import lib.host.ApiKey;
import lib.host.Host;
import lib.host.Json;
import lib.host.Terminal;

/**
 * Structured records on stderr, shaped by {@code LOG_FORMAT} and {@code LOG_LEVEL}. A thread of its
 * own writes them, so a client that never reads stderr loses records and holds up no call.
 */
public final class ServerLog implements AutoCloseable {
  private static final int BACKLOG = 1024;
  private static final Duration LAST_WRITES = Duration.ofMillis(200);

  /** LOG_LEVEL also takes Python's numbers for these, which are 10, 20 and so on. */
  enum Severity {
    DEBUG,
    INFO,
    WARNING,
    ERROR,
    CRITICAL;

    int number() {
      return 10 * (List.of(values()).indexOf(this) + 1);
    }
  }

  private record LogRecord(Instant at, Severity level, String event, Map<String, Object> fields) {}

  private final Host host;
  private final int threshold;
  private final BlockingQueue<Optional<LogRecord>> backlog = new LinkedBlockingQueue<>(BACKLOG);
  private final Thread writer;

  public ServerLog(Host host) {
    this.host = host;
    threshold = threshold(Objects.requireNonNullElse(host.env("LOG_LEVEL"), "info"));
    writer = Thread.ofPlatform().daemon().name("mcp-log").start(this::drain);
  }

  /** A step of a request to the API. */
  public void debug(String message) {
    record(Severity.DEBUG, "api.request", Map.of("message", message));
  }

  void warn(String message) {
    record(Severity.WARNING, "server.warning", Map.of("message", message));
  }

  /** The fields must not change afterwards. */
  void record(Severity level, String event, Map<String, Object> fields) {
    if (level.number() >= threshold) {
      var _ = backlog.offer(Optional.of(new LogRecord(Instant.now(), level, event, fields)));
    }
  }

  @Override
  public void close() {
    var _ = backlog.offer(Optional.empty());
    try {
      writer.join(LAST_WRITES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void drain() {
    String format = Objects.requireNonNullElse(host.env("LOG_FORMAT"), "");
    boolean forPeople =
        format.equalsIgnoreCase("console")
            || (!format.equalsIgnoreCase("json")
                && host.terminal().isAttached(Terminal.Stream.ERR));
    try {
      for (Optional<LogRecord> next = backlog.take(); next.isPresent(); next = backlog.take()) {
        String line = forPeople ? console(next.get()) : json(next.get());
        host.err().writeBytes((ApiKey.hide(line, host) + "\n").getBytes(UTF_8));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String json(LogRecord entry) {
    Map<String, Object> all =
        Json.object(
            "event", entry.event(),
            "level", entry.level(),
            "logger", ToolServer.NAME,
            "timestamp", entry.at());
    all.putAll(entry.fields());
    return Json.write(all);
  }

  private static String console(LogRecord entry) {
    StringBuilder line =
        new StringBuilder(entry.at() + " [" + Names.of(entry.level()) + "] " + entry.event());
    entry.fields().forEach((name, value) -> line.append(" " + name + "=" + Json.write(value)));
    return line.toString();
  }

  private static int threshold(String typed) {
    String name = typed.toUpperCase(Locale.ROOT);
    name =
        Map.of("WARN", "WARNING", "FATAL", "CRITICAL", "NOTSET", "DEBUG").getOrDefault(name, name);
    for (Severity level : Severity.values()) {
      if (level.name().equals(name)) {
        return level.number();
      }
    }
    return name.matches("\\d{1,9}") ? Integer.parseInt(name) : Severity.INFO.number();
  }
}
