package tests.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Mode;
import lib.verify.Verification.Finding;
import lib.verify.Verifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts as a claim, and when a source holds its figures and quotations. */
class MatchingTest {
  private static List<Finding> findings(String text, String source) {
    var citations = List.of(new Citation(1, "", "https://example.org/a", source, ""));
    var answer =
        new Answer(text, citations, Mode.SEARCH, "m", "api", "id", null, List.of(), List.of());
    return new Verifier(answer).withSnippets("").claims();
  }

  private static List<String> missing(String claim, String source) {
    return findings("It says " + claim + " there.[1]", "We had " + source + " then.")
        .getFirst()
        .missing();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '¬',
      textBlock =
          """
          $1.2 million; 1,200,000
          1,200,000; $1.2M
          $1.2bn; 1,200 million
          1.2 million; 1,2 Millionen
          1.2 million; 1.200.000
          1.2 million; 1 200 000
          1.2 million; 120万
          120,000; 1,20,000
          50k; 50,000
          12%; 12 percent
          12 per cent; 12 %
          12%; twelve percent
          12.50%; 12.5 pct
          0.5; .5
          around 485,000; 484,630
          about US$1.2 million; 1,230,000
          roughly 22%; 21.7 percent
          1.2 million; 1.2  million
          9–10%; between 9 and 10 percent
          9%; 9 to 10%
          2020–21; 2020-2021
          25 states; twenty-five states
          2 million; two million
          5 m; 5 metres
          $3bn; three billion dollars
          500,000; half a million
          2,350; two thousand three hundred and fifty
          24; two dozen
          $1.2 million; USD 1.2 mln
          $1.2 million; $1.2+ million
          12%; *12*%
          12 percent; 12pc
          12 percentage points; 12 pp
          -0.5; -.5
          2020; 2019,2020,2021
          March 5, 2024; 05.03.2024
          410; https://example.org/x|410|
          $4.2 billion; | In millions | 4,200 |
          $4.2 billion; | Revenue ($bn) | 4.2 |
          “the office development”; the o\uFB03ce develop\u00ADment
          **410**; 410th
          410; ４１０
          410; 2019 410
          3.15; Python 3.15.2
          2026-10-09; October 9, 2026
          COVID-19, H2O and Q3; a virus
          [a page](https://example.org/2019/7); nothing
          12%; | Share (%) | 12 |
          $4.2 billion; | In billions | $4.2 |
          "go hard, go early"; “Go hard — go *early*”
          “we won’t … ever [sic] stop”; we won't now or ever stop
          「東京は首都」; 日本の東京は首都です
          a "term" and 27" or 30" screens; 27 and 30
          """)
  void sourceHoldsTheSameInAnotherSpelling(String claim, String source) {
    assertEquals(List.of(), missing(claim, source));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '¬',
      textBlock =
          """
          410; 14100
          410; 4100, 1410, 410.5, 41.0 and 1,410
          410; https://example.org/410 and [a link](/p/410)
          12; a footnote.[12]
          $1.2 million; $1.2 billion
          $1.2 million; 1.2 and 12,000,000
          $5m; 5
          1,200; 1.2
          12%; 12 people
          12%; 112% and 1.2%
          12%; | People | 12 |
          12; 12%
          20; twenty-five
          5; twenty-five
          2; two million
          1,000,000; 1.2 million and a millionaire
          410; 410k and 2\u202F410
          $5 trillion; 5 t of coal
          5%; -.5%
          22%; 21.7%
          9–10%; 9 to 12%
          3.15.2; 3.15.1
          "go hard, go early"; go early, go hard
          “the cat sat”; the cat satisfied
          """)
  void sourceWithSomethingElseDoesNot(String claim, String source) {
    assertEquals(List.of(claim), missing(claim, source));
  }

  @Test
  void roundedFigureStillMissesWhatDoesNotRoundToIt() {
    assertEquals(
        List.of("410", "500", "22%", "2020"),
        missing("about 410, about 500, about 22% and around 2020", "416, 540, 22.1 and 2019"));
  }

  @Test
  void claimsAreCitedSentencesAndRows() {
    var text =
        """
        ## Costs
        Uncited first. Dr. Ng of the U.S. Navy paid $3.50, e.g. in Jan. 2020.[1] **So** he said “No. Never.” [1] next one[1].
        1. An item
        wrapped by hand.[1]
        ```
        a[1]
        ```
        | Plan | Price |
        |---|---|
        | Pro. Big | $20 [1] |

        東京です。[1]大阪です。[1]

        A paragraph.

        [1]
        """;
    assertEquals(
        List.of(
            "Dr. Ng of the U.S. Navy paid $3.50, e.g. in Jan. 2020.[1]",
            "So he said “No. Never.” [1]",
            "next one[1].",
            "An item wrapped by hand.[1]",
            "| Pro. Big | $20 [1] |",
            "東京です。[1]",
            "大阪です。[1]",
            "A paragraph."),
        findings(text, "x").stream().map(Finding::text).toList());
  }

  @Test
  void markersThatCloseAParagraphCountForItsFigures() {
    var text =
        "It is old. It has 41 stops. It has 9 trams.[1]\n\n"
            + "It cost 5.\n\n"
            + "It ran 6. It is red.[1] It is long.[1]\n"
            + "- It has 7\n"
            + "- It is new.[1]";
    assertEquals(
        List.of(
            "It has 41 stops.[41]",
            "It has 9 trams.[1][]",
            "It is red.[1][]",
            "It is long.[1][]",
            "It is new.[1][]"),
        findings(text, "It has 14 stops and 9 trams.").stream()
            .map(claim -> claim.text() + claim.missing())
            .toList());
  }

  @Test
  void theAnswersOwnListOfSourcesClaimsNothing() {
    var text =
        "It has 5.[1]\n\n"
            + "Sources:\n"
            + "[1] Report. 2024. https://example.org/a\n"
            + "- [1]: Report 7, https://example.org/a";
    assertEquals(List.of("It has 5.[1]"), findings(text, "5").stream().map(Finding::text).toList());
  }

  @Test
  void linkToASourceCitesIt() {
    var text =
        "It has 5.[2](https://example.org/a) It has 6 ([report](https://example.org/a)). It has"
            + " [7](https://example.org/b).";
    assertEquals(
        List.of("It has 5.[1][5]", "It has 6 (report[1]).[]"),
        findings(text, "6").stream().map(claim -> claim.text() + claim.missing()).toList());
  }

  @Test
  void closestPassageSharesTheRareWordsAndTheFigures() {
    var page =
        "# The company\n\nThe company is in the news. The company's **revenue** reached 1,200,000"
            + " dollars. Revenue matters to the company.\n\n東京は日本の首都です。大阪は都市です。";
    assertEquals(
        List.of("The company's revenue reached 1,200,000 dollars.", "東京は日本の首都です。", ""),
        findings("The company had revenues of $1.2 million.[1] 首都は東京。[1] Zebras.[1]", page).stream()
            .map(claim -> claim.sources().getFirst().passage())
            .toList());
  }

  @Test
  void anyNumberMatchesItselfGroupedAndNoNeighbour() {
    var random = new Random(4);
    for (int round = 0; round < 500; round++) {
      long number = 100 + random.nextLong((long) Math.pow(10, 1 + random.nextInt(11)));
      assertEquals(List.of(), missing("" + number, String.format(Locale.ROOT, "%,d", number)));
      var near =
          String.format(Locale.ROOT, "%,d, 1%d, %d0 and %d.5", number + 1, number, number, number);
      assertEquals(List.of("" + number), missing("" + number, near));
    }
  }

  @Test
  void anyTextHoldsAllThatItSaysItself() {
    var random = new Random(5);
    var pieces =
        List.of(
            "1",
            "0",
            "20",
            "000",
            ".",
            ",",
            " ",
            "%",
            "$",
            "m",
            " million",
            "-",
            "'",
            "\"",
            "“",
            "”",
            "|",
            "a",
            " per cent",
            "万",
            "😀",
            "٣",
            "(",
            ")",
            "\\",
            "**",
            " to ");
    for (int round = 0; round < 5000; round++) {
      var text =
          random
              .ints(1 + random.nextInt(12), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining("", "so ", " so"));
      for (var claim : findings(text + ".[1]", text)) {
        assertEquals(List.of(), claim.missing(), text);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1", "1,", "1 ", ".", ". ", "“", "\"a ", "‘", "[", "[a](/", "|", "\n", "[1]", "![1]", "-"
      })
  void hostileTextEnds(String piece) {
    var text = "So " + piece.repeat(100_000 / piece.length()) + " it is.[1]";
    assertTrue(findings(text, text).getLast().sources().getFirst().passage().length() <= 400);
  }
}
