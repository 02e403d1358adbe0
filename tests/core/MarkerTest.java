package tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import lib.core.AnswerText;
import lib.core.Marker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkerTest {
  /** In each, {@code ⟦⟧} stands for the brackets of a marker. */
  static Stream<String> texts() {
    return Stream.of(
        "Yes.⟦1⟧⟦3⟧ No⟦4⟧ caffeine.⟦^3⟧ both ⟦web:1, web:2⟧ notes⟦file:1⟧",
        "`a[1]` and ``b`[2]`` c⟦3⟧",
        "a ` b⟦1⟧\n\nc ` d⟦2⟧",
        "```\na[1]\n\n~~~\nb[2]\n```\nc⟦3⟧",
        "````\n```\na[1]\n```\n````\n⟦2⟧",
        "```\r\na[1]\r\n```\r\nb⟦2⟧",
        "1. x⟦1⟧\n   ```\n   a[2]\n   ```\n2. y⟦3⟧",
        "1. Run:\n   ```\n   make\n2. It works.⟦3⟧\n\n```\na[1]\n```\nSo.⟦4⟧",
        "- ```sh\n  make\n- It works.⟦3⟧",
        "```\nnever closed.⟦2⟧",
        "> ~~~\n> a[1]\n> ~~~\n> b⟦2⟧",
        "- x\n\n    more⟦1⟧\n    - deep⟦2⟧",
        "- the ` key⟦1⟧\n- use `a[2]` here⟦3⟧",
        "\\(b[2]\\) \\[c[3]\\] $2\\sqrt[3]{V}$ calix[4]arene e⟦5⟧",
        "From $5⟦1⟧ to $9⟦2⟧, or 5$⟦3⟧ or 9$⟦4⟧.",
        "| A | $$ | x⟦1⟧ |\n| B | $$ | y⟦2⟧ |",
        "$AAPL上涨⟦1⟧，$MSFT下跌⟦2⟧。",
        "[1](https://e.org/a) [a](u)⟦4⟧ So⟦1⟧(2024) so⟦1⟧(see above)",
        "https://e.org/?a[1]=2 and https://e.org⟦3⟧.\n\n[1]: https://e.org",
        "[0, 1] [007] \\[1\\] [x] [9-2] [1-900] [12:30]");
  }

  @ParameterizedTest
  @MethodSource("texts")
  void markersAreFoundOutsideCodeWordsAndLinks(String expected) {
    var text = expected.replace('⟦', '[').replace('⟧', ']');
    var found = new StringBuilder(text);
    for (var marker : Marker.in(text)) {
      found.setCharAt(marker.start(), '⟦');
      found.setCharAt(marker.end() - 1, '⟧');
    }
    assertEquals(expected, found.toString());
  }

  @Test
  void listsAndRangesCiteEachNumberAndOtherTypesCiteNone() {
    assertEquals(
        List.of(List.of(11, 21), List.of(3, 4, 5), List.of(7), List.of(), List.of(2)),
        Marker.in("A.[11, 21] B.[3-5] 東京。【7】 C[file:1] D[web:2, file:9]").stream()
            .map(Marker::numbers)
            .toList());
    assertEquals(Set.of(1, 2), Marker.numbersIn("[web:1, 2]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[", "\\(", "` ``", "$a ", "[a](", "[1] ", " ", "> ", "`", "<think>", "[1,", "```\n"
      })
  void hostileTextEnds(String piece) {
    var text = piece.repeat(300_000 / piece.length());
    var edits = new AnswerText();
    var streamed = new StringBuilder();
    for (int at = 0; at < text.length(); at += 10) {
      streamed.append(edits.feed(text.substring(at, Math.min(text.length(), at + 10))));
    }
    assertEquals(text, streamed + edits.finish(""));
    assertTrue(Marker.in(text).size() <= text.length() / 4);
  }
}
