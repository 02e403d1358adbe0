package tests.render;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import lib.render.Line;
import lib.render.Markdown;
import lib.render.Style;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkdownTest {
  private static String plain(String markdown, int columns) {
    return Markdown.render(markdown, columns).stream()
        .map(line -> line.paint(false).stripTrailing() + "\n")
        .collect(Collectors.joining());
  }

  @Test
  void blocks() {
    assertEquals(
        """
        Title

        One two three four
        five.[1]

        9. a
           • b c d e f g h i
             j
        10. link
            (https://e.org)

        │ quoted

          keep   this line whole however long
        """,
        plain(
            "# Title\n"
                + "One **two** three four five.[1]\n\n"
                + "9. a\n"
                + "   - b c d e f g h i j\n"
                + "10. [link](https://e.org)\n\n"
                + "> quoted\n\n"
                + "```\n"
                + "keep   this line whole however long\n"
                + "```",
            20));
  }

  @Test
  void tablesFitOrBecomeRecords() {
    var table = "| Name | Price |\n|---|--:|\n| 東京 😀 | 5 |\n| Paris | 1200 |";
    assertEquals(
        "Name    │ Price\n────────┼──────\n東京 😀 │     5\nParis   │  1200\n", plain(table, 40));
    assertEquals("Name: 東京\n  😀\nPrice: 5\n\nName: Paris\nPrice: 1200\n", plain(table, 14));
  }

  @Test
  void mathsAndTagsAreKept() {
    var text = "\\(a_1 * b_2 * c\\) and $x_1*y*z$ cost $5 or $6 in List<T>";
    assertEquals(text + "\n", plain(text, 80));
    assertEquals("  $$\n  a\n  =\n  - \\{b\\}\n  $$\n", plain("$$\na\n=\n- \\{b\\}\n$$", 80));
    assertEquals("$20/month or US$\n", plain("**$20**/month or US$", 80));
  }

  @ParameterizedTest
  @CsvSource({"abc,3", "東京,4", "😀,2", "👩‍👩‍👧,2", "🇯🇵🇫🇷,4", "👍🏽,2", "❤️,2", "é,1", "한글,4"})
  void widthIsInCells(String text, int cells) {
    assertEquals(cells, Line.of(text, Style.PLAIN).width());
  }

  @Test
  void wrappingLosesNothingAndFits() {
    var random = new Random(4);
    var pieces =
        List.of(
            "a",
            "word",
            " ",
            "  ",
            "東",
            "京。",
            "👩‍👩‍👧",
            "é",
            "\n",
            "averyveryverylongword",
            "[1]");
    for (int round = 0; round < 2000; round++) {
      var text =
          random.ints(20, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
      int columns = 2 + random.nextInt(20);
      var lines = Line.of(text, Style.PLAIN).wrap(columns);
      assertTrue(
          lines.stream().allMatch(line -> line.width() <= columns && line.fit(2).width() <= 2),
          text);
      assertEquals(
          text.replaceAll("\\s", ""),
          lines.stream()
              .map(line -> line.paint(false))
              .collect(Collectors.joining())
              .replace(" ", ""));
    }
  }

  @Test
  void anyTextRenders() {
    var random = new Random(5);
    var pieces =
        List.of(
            "|",
            "|-|-|\n",
            "a",
            "\n",
            "\n\n",
            "```",
            "- ",
            "1. ",
            "> ",
            "$",
            "$$\n",
            "\\[\n",
            "\\(",
            "*",
            "[",
            "](x)",
            "    ",
            "\t",
            "#",
            "<br>",
            "[1]: u\n");
    for (int round = 0; round < 3000; round++) {
      var text =
          "start\n\n"
              + random
                  .ints(14, 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining());
      assertTrue(plain(text, 10 + random.nextInt(40)).startsWith("start\n"), text);
    }
  }

  @Test
  void nestingPastTheLimitIsPlainText() {
    var lines = plain(">".repeat(50_000) + " deep", 80).lines().toList();
    assertEquals("│ ".repeat(24) + ">".repeat(32), lines.getFirst());
    assertTrue(lines.getLast().endsWith("deep"));
    assertTrue(plain("- ".repeat(25_000) + "deep", 80).startsWith("• ".repeat(12) + "- - "));
    assertTrue(plain("*a ".repeat(9000) + "deep" + " b*".repeat(9000), 80).contains("deep"));
  }

  @Test
  void linkThatOnlyStartsLikeAWebAddressIsText() {
    assertEquals("conf (httpd.conf)\n", plain("[conf](httpd.conf)", 40));
    assertEquals(Style.PLAIN, Style.PLAIN.linkedTo("https://e.org/\ud83d"));
  }

  @Test
  void nothingPastATablesLastColumnIsLost() {
    assertEquals(
        "a   │ b\n────┼──────\nx|y │ z [1]\n1   │ 2|3\n",
        plain("| a | b |\n|-|-|\n| x\\|y | z |[1]\n| 1 | 2|3 |", 40));
  }

  @Test
  void remarkAfterAMarkerIsNoLink() {
    assertEquals("So[1](2024)\n", plain("So[1](2024)", 40));
  }
}
