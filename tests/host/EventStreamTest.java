package tests.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import lib.core.Failure;
import lib.host.EventStream;
import org.junit.jupiter.api.Test;

class EventStreamTest {
  @Test
  void anyFramingAndAnySplitGiveTheSameEvents() {
    var random = new Random(3);
    for (int round = 0; round < 2000; round++) {
      var end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
      var wire = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
      var expected = new ArrayList<String>();
      for (int i = random.nextInt(6); i >= 0; i--) {
        var data =
            List.of("{\"a\": \"東京 😀\"}", "x", "data: y", "two\nlines").get(random.nextInt(4));
        expected.add(data);
        wire.append(
            List.of("", ": hello" + end, "event: message" + end, end, "id" + end)
                .get(random.nextInt(5)));
        data.lines()
            .forEach(line ->
                wire.append(random.nextBoolean() ? "data: " : "data:").append(line).append(end));
        wire.append(i > 0 || random.nextBoolean() ? end : "");
      }
      var events = new ArrayList<String>();
      var stream = new EventStream(data -> events.add(new String(data, UTF_8)));
      var bytes = wire.toString().getBytes(UTF_8);
      for (int at = 0; at < bytes.length; ) {
        int length = Math.min(bytes.length - at, 1 + random.nextInt(9));
        stream.feed(Arrays.copyOfRange(bytes, at, at + length), length);
        at += length;
      }
      stream.end();
      assertEquals(expected, events);
    }
  }

  @Test
  void onlyOneByteOrderMarkAtTheStartIsSkipped() {
    for (var start : List.of("é", "\uFEFF\uFEFF", "\n\uFEFF", "\uFEFE")) {
      var events = new ArrayList<String>();
      var bytes = (start + "data: no\n\ndata: yes\n\n").getBytes(UTF_8);
      new EventStream(data -> events.add(new String(data, UTF_8))).feed(bytes, bytes.length);
      assertEquals(List.of("yes"), events, start);
    }
  }

  @Test
  void anEndlessFrameIsRefused() {
    var stream = new EventStream(_ -> {});
    var piece = ("data: " + "x".repeat(1 << 20)).getBytes(UTF_8);
    var failure =
        assertThrows(
            Failure.class,
            () -> IntStream.range(0, 33).forEach(_ -> stream.feed(piece, piece.length)));
    assertTrue(failure.getMessage().contains("32 MiB"));
  }
}
