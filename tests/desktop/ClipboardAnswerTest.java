package tests.desktop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lib.core.Citation;
import lib.desktop.ClipboardAnswer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClipboardAnswerTest {
  private static final Citation A = new Citation(1, "Boiling point", "https://example.org/a");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Sources\n[1] Boiling point https://example.org/a",
        "来源\n[1] Boiling point https://example.org/a\n\n",
        "Källor\n[1] Boiling point <https://example.org/a>",
        "**Sources:**\n\n[1] [Boiling point](https://example.org/a)",
        "Quellen\n[1] Boiling point [https://example.org/a](https://example.org/a)",
        "출처\n[1] Boiling point\n   https://example.org/a",
        "[1] Boiling point https://example.org/a"
      })
  void readsEachKnownShape(String list) {
    var expected = new ClipboardAnswer("Water boils.[1]", List.of(A));
    assertEquals(expected, ClipboardAnswer.parse("Water boils.[1]\n\n" + list));
    assertEquals(
        expected,
        ClipboardAnswer.parse(("\uFEFF\nWater boils.[1]\n\n" + list).replace("\n", "\r\n")));
  }

  @Test
  void titlesMayBeOddOrMissing() {
    var copied =
        ClipboardAnswer.parse(
            "Text.\n\n"
                + "Citations:\n"
                + "[1] https://example.org/a\n"
                + "[2] [PDF] Steam tables, second ... https://example.org/b_(c)");
    assertEquals(
        List.of(
            new Citation(1, "", "https://example.org/a"),
            new Citation(2, "[PDF] Steam tables, second ...", "https://example.org/b_(c)")),
        copied.sources());
  }

  @Test
  void onlyTheLastListIsTheSources() {
    var text =
        "Sources\n"
            + "[1] In the answer https://example.org/x\n\n"
            + "More.\n\n"
            + "[1] Again https://example.org/y";
    assertEquals(
        new ClipboardAnswer(text, List.of(A)),
        ClipboardAnswer.parse(text + "\n\nSources\n[1] Boiling point https://example.org/a"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Paris",
        "Notes\n\n[1] first\n[2] second",
        "See\nhttps://example.org/a",
        "```\n[1] x https://example.org/a\n```"
      })
  void answerWithoutSourcesIsLeftWhole(String text) {
    assertEquals(new ClipboardAnswer(text, List.of()), ClipboardAnswer.parse(text));
  }

  @Test
  void oneWordAnswerIsNoHeading() {
    assertEquals(
        "Paris", ClipboardAnswer.parse("Paris\n[1] Boiling point https://example.org/a").text());
  }

  @Test
  void sourceWithoutUrlNeverLendsItsNumber() {
    var cited =
        ClipboardAnswer.parse(
                "Mine.[1] Theirs.[2]\n\n"
                    + "Sources\n"
                    + "[1] notes.pdf\n"
                    + "[2] Boiling point https://example.org/a")
            .cited();
    assertEquals("Mine.[1] Theirs.[2]", cited.text());
    assertEquals(List.of(new Citation(2, A.title(), A.url())), cited.citations());
    assertEquals(List.of("Perplexity gave no source for [1]."), cited.notes());
  }

  @Test
  void anyAnswerAndListSurviveTheRoundTrip() {
    var random = new Random(5);
    var pieces =
        List.of(
            "Sources",
            "[1]",
            "[2] ",
            "https://example.org/x",
            "\n",
            "\n\n",
            " ",
            "](",
            ")",
            "<",
            "東京",
            "😀",
            "\u2028",
            "```",
            "[");
    for (int round = 0; round < 3000; round++) {
      Function<Integer, String> noise =
          n ->
              random
                  .ints(random.nextInt(n), 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining());
      var text = ("A" + noise.apply(20)).stripTrailing();
      ClipboardAnswer.parse(text);
      var sources =
          IntStream.rangeClosed(1, 1 + random.nextInt(4))
              .mapToObj(i ->
                  new Citation(
                      i, noise.apply(4).replace('\n', ' ').strip(), "https://example.org/" + i))
              .toList();
      var list =
          sources.stream()
              .map(s -> "[" + s.index() + "] " + s.title() + " " + s.url() + "\n")
              .collect(Collectors.joining());
      assertEquals(
          new ClipboardAnswer(text, sources), ClipboardAnswer.parse(text + "\n\nSources\n" + list));
    }
  }
}
