package tests.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import lib.host.Json;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void anyStringSurvivesWritingAndReading() {
    var random = new Random(6);
    var pieces =
        List.of("a", "\"", "\\", "\n", "\0", "\u009b", "東", "😀", "\uD83D", "\uDE00", "\uFEFF");
    for (int round = 0; round < 3000; round++) {
      var text =
          random
              .ints(random.nextInt(round % 100 == 0 ? 9000 : 8), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      assertEquals(text, Json.parse(Json.bytes(List.of(text))).texts().getFirst());
      assertEquals(text, Json.parse(Json.pretty(Json.object("a", text))).get("a").text());
    }
  }

  @Test
  void damageIsOnlyEverMalformed() {
    var random = new Random(7);
    var whole = "{\"a\": [1, 2.5e3, true, null, \"東\\u00e9\"], \"b\": {}}".getBytes(UTF_8);
    int refused = 0;
    for (int round = 0; round < 20_000; round++) {
      var bytes = Arrays.copyOf(whole, 1 + random.nextInt(whole.length));
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
      refused += Json.parseOrAbsent(bytes).isPresent() ? 0 : 1;
    }
    assertTrue(refused > 10_000);
  }

  @Test
  void costsHaveNoExponent() {
    assertEquals("[0.00001,10,0]", Json.write(List.of(1e-5, 10.0, 0.0)));
  }

  @Test
  void millionsOfTinyValuesAreRefused() {
    var text = "[" + "{},".repeat(1_300_000) + "{}]";
    org.junit.jupiter.api.Assertions.assertThrows(Json.Malformed.class, () -> Json.parse(text));
  }
}
