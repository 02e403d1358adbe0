package tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.Stream;
import lib.host.Json;

/** How a command ended. */
public record Result(int exitCode, String out, String err) {
  /** Fails unless it ended with this code, and without a stack trace. */
  public Result expect(int code) {
    assertEquals(code, exitCode, this::toString);
    assertFalse(err.contains("\tat ") || err.contains("Exception"), this::toString);
    return this;
  }

  public Result ok() {
    return expect(0);
  }

  public Result says(String... words) {
    Stream.of(words)
        .forEach(word -> assertTrue(err.contains(word), () -> "no \"" + word + "\" in " + this));
    return this;
  }

  public Result prints(String... words) {
    Stream.of(words)
        .forEach(word -> assertTrue(out.contains(word), () -> "no \"" + word + "\" in " + this));
    return this;
  }

  public Json json() {
    return Json.parse(out);
  }

  /** The payload of an envelope. */
  public Json result() {
    return json().get("result");
  }
}
