package tests.render;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Mode;
import lib.render.ThreadReport;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;

class ThreadReportTest {
  static final List<String> HOSTILE =
      List.of(
          "<script>window.ran=1</script>",
          "<img src=x onerror=window.ran=1>",
          "![i](https://example.org/i.png)",
          "[j](javascript:window.ran=1)",
          "<javascript:window.ran=1>",
          "[r]\n\n[r]: data:text/html,x\n",
          "\n<iframe\n",
          "$<img src=y>$",
          "\n<style>*{display:none}</style>\n",
          "\"><svg onload=window.ran=1>");

  static ThreadReport report(String question, String text, Citation... sources) {
    var answer =
        new Answer(
            text,
            List.of(sources),
            Mode.SEARCH,
            "m",
            "api",
            "id1",
            0.01,
            List.of("Mind this."),
            List.of());
    return ThreadReport.EMPTY.then(
        new ThreadReport.Turn(question, Instant.parse("2027-01-02T11:00:00Z"), answer));
  }

  private static ThreadReport citing(String text) {
    return report(
        "q",
        text,
        new Citation(1, "A", "https://e.org/a"),
        new Citation(2, "B", "https://e.org/b_(c)|d"));
  }

  @Test
  void definitionOfANumberCannotLeadAMarkerElsewhere() {
    var report =
        citing(
            "So[1][2] it is![1] [x](//e.org/share)\n\n"
                + "[1]: https://e.org/other\n"
                + "[2]: https://e.org/more");
    assertTrue(report.markdown().contains("So[[1]](https://e.org/a)[[2]]("), report::markdown);
    assertTrue(
        report.markdown().contains("[x]\\(//e.org/share)\n\n[1]\\: https://e.org/other"),
        report::markdown);
    assertEquals(3, report.html().split("class=\"marker\"", -1).length - 1, report::html);
    assertFalse(report.html().contains("href=\"https://e.org/other\""), report::html);
    assertTrue(report.html().contains("[1]: https://e.org/other"), report::html);
  }

  @Test
  void markdownHasTheQuestionLinkedMarkersAndDatedSources() {
    assertEquals(
        """
        # Is 2\\*3 six?

        *2027-01-02 · api · m · $0.01 · id1*

        > Is 2\\*3 six? \s
        > Be brief. \s

        Yes.[[1]](https://e.org/a)[[4]](https://e.org/a) No.[9]

        Note: Mind this.

        ## Sources

        - [1][4] A \\[draft\\] · 2026-10-01 · [https://e.org/a](https://e.org/a)

        ## Found, but not cited

        - [5] [https://e.org/b](https://e.org/b)
        """,
        report(
                "Is 2*3 six?\nBe brief.",
                "Yes.[1][4] No.[9]",
                new Citation(1, "A [draft]", "https://e.org/a", "", "2026-10-01"),
                new Citation(4, "A", "https://e.org/a"),
                new Citation(5, "", "https://e.org/b"))
            .markdown());
  }

  @Test
  void codeAndMathsStayAsWritten() {
    var text = "`a[1] <b>` $x[1] < a<b$\n\n    c[2] <i>\n\n```\nd[1] ![i](u)\n```";
    assertTrue(citing(text).markdown().contains(text));
    assertFalse(citing(text).html().contains("class=\"marker\""));
    assertTrue(citing("```\nopen").markdown().contains("```\nopen\n```\n"));
  }

  @Test
  void everyFormOfMarkerIsLinked() {
    var report = citing("Wow![1] Both [1, 2] so[1](2024)\n\n| a |\n|---|\n| b | [2]");
    assertTrue(
        report
            .markdown()
            .contains(
                "Wow\\![[1]](https://e.org/a) Both [[1](https://e.org/a),"
                    + " [2](https://e.org/b_%28c%29%7Cd)] so[[1]](https://e.org/a)(2024)"),
        report::markdown);
    assertEquals(5, report.html().split(" title=", -1).length - 1, report::html);
    assertTrue(report.html().replaceAll("<[^>]+>", "").contains("Wow![1] Both [1, 2] so[1](2024)"));
  }

  @Test
  void tableOfTooManyCellsIsKeptAsText() {
    var table = "|a".repeat(2000) + "|\n" + "|-".repeat(2000) + "|\n" + "|b\n".repeat(2000);
    assertTrue(citing(table).html().contains("|b<br>"));
  }

  @Test
  void numberOfTwoPagesLinksToNeither() {
    var report =
        report(
            "q",
            "So.[1]",
            new Citation(1, "", "https://e.org/a"),
            new Citation(1, "", "https://e.org/b"));
    assertTrue(report.markdown().contains("So.[1]\n") && report.html().contains("So.[1]<"));
  }

  @Test
  void nothingFromTheWebBecomesATagAnImageOrAScriptInEitherFormat() {
    var random = new Random(6);
    var glue =
        List.of(" ", "\n", "\n\n", "`", "\\", "[", "]", "!", "*", "[1]", "- ", "> ", "\n```\n");
    var active = Pattern.compile("<(script|img|iframe|svg|style)|href=\"(?!https?://)[^\"]*:");
    for (int round = 0; round < 2000; round++) {
      var text =
          random
              .ints(1 + random.nextInt(4), 0, HOSTILE.size())
              .mapToObj(i -> glue.get(random.nextInt(glue.size())) + HOSTILE.get(i))
              .collect(Collectors.joining());
      var report =
          report(
              text,
              text + " So.[1][2]",
              new Citation(1, text, "https://e.org/" + text, "", text),
              new Citation(2, "", "javascript:window.ran=1"));
      var html = report.html();
      assertFalse(active.matcher(html.substring(html.indexOf("<title>"))).find(), text);
      var viewed =
          HtmlRenderer.builder().build().render(Parser.builder().build().parse(report.markdown()));
      assertFalse(active.matcher(viewed).find(), () -> text + "\n---\n" + report.markdown());
    }
  }
}
