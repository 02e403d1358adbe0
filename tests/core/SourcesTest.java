package tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import lib.core.AnswerText;
import lib.core.Citation;
import lib.core.Sources;
import org.junit.jupiter.api.Test;

class SourcesTest {
  private static final List<String> PIECES =
      List.of(
          "`",
          "``",
          "```",
          "~~~",
          "\n",
          "\n\n",
          "\r\n",
          " ",
          "    ",
          "$",
          "$$",
          "\\",
          "[",
          "]",
          "(",
          ")",
          "- ",
          "1. ",
          "> ",
          "| ",
          "#",
          "é😀",
          "word",
          "calix[4]arene",
          "sys.argv[2]",
          "[web",
          "[web:",
          ":",
          "7",
          "$2\\sqrt[3]{V}$",
          "[^3]",
          "[1, 2]",
          "[1-3]",
          "【2】",
          "[file:1]",
          "[web:1, web:2]",
          "a<think>",
          "</think>",
          "<b>",
          "[1]: https://e.org");

  @Test
  void anyMarkdownSplitAnywhereKeepsItsWordsAndEachIdItsUrl() {
    var random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      var body = new StringBuilder();
      for (int i = random.nextInt(14); i >= 0; i--) {
        body.append(
            random.nextInt(4) == 0
                ? "[" + (random.nextBoolean() ? "web:" : "") + random.nextInt(30) + "]"
                : PIECES.get(random.nextInt(PIECES.size())));
      }
      var thought =
          List.of("", "", "<think>a [2] <</think>", "\n<THINKING>\n</THINKING>\n\n")
              .get(random.nextInt(4));
      var written = thought + body;
      var expected = body.toString().replaceAll("\\[web:(\\d+)]", "[$1]");
      expected = thought.isEmpty() ? expected : expected.stripLeading();

      var edits = new AnswerText();
      var streamed = new StringBuilder();
      for (int at = 0, end; at < written.length(); at = end) {
        end = Math.min(written.length(), at + 1 + random.nextInt(6));
        streamed.append(edits.feed(written.substring(at, end)));
      }
      assertEquals(expected, streamed + edits.finish(""), written);

      var urls = new TreeMap<Integer, String>();
      random
          .ints(random.nextInt(15), 1, 30)
          .forEach(id -> urls.put(id, "https://e.org/" + random.nextInt(8)));
      var given =
          new ArrayList<>(List.of(new Citation(Sources.NO_ID, "", "https://e.org/fetched")));
      urls.forEach((id, url) -> given.add(new Citation(id, "", url)));
      Collections.shuffle(given, random);
      var sources = new Sources();
      given.forEach(sources::add);
      var cited = sources.cite(written);
      assertEquals(expected, cited.text(), written);
      assertEquals(thought.strip(), cited.reasoning().strip(), written);
      int spare = cited.citations().getLast().index();
      assertFalse(urls.containsKey(spare) || expected.contains("[" + spare + "]"), written);
      urls.put(spare, "https://e.org/fetched");
      assertEquals(urls, byIndex(cited), written);
    }
  }

  private static Map<Integer, String> byIndex(Sources.Cited cited) {
    return cited.citations().stream().collect(Collectors.toMap(Citation::index, Citation::url));
  }

  private static Sources withIds(int... ids) {
    var sources = new Sources();
    Arrays.stream(ids).forEach(id -> sources.add(new Citation(id, "", "https://e.org/" + id)));
    return sources;
  }

  @Test
  void proseIsNotHeldBack() {
    assertEquals("- It is `so.[9] And ", new AnswerText().feed("- It is `so.[web:9] And [we"));
  }

  @Test
  void reasoningThatNeverEndsOrComesLaterStays() {
    for (var text : List.of("<think> is a tag.", "Use <think>a</think> so.", " <thin", "<b>x")) {
      assertEquals(text, withIds().cite(text).text());
    }
    assertEquals("So.", withIds().cite("<think>a</think> <think>b</think>So.").text());
    assertTrue(
        withIds().cite("<think>a[web:3]</think>").notes().getFirst().contains("only thought"));
  }

  @Test
  void markerWithoutASourceGetsANoteButNumbersDoNot() {
    assertEquals(
        List.of("Perplexity gave no source for [2], [7], [file:1], [0]."),
        withIds(1, 12).cite("A.[12, 2] B[7] C.[file:1] D[web:0] E[1]").notes());
    assertEquals(
        List.of(), withIds(1).cite("In [2024], a[0] is in [5, 9] or [0, 1]; `b[8]`.").notes());
  }

  @Test
  void labelledMarkerWithinCodeStillLeadsToItsPage() {
    var cited = withIds(1, 3).cite("So.[web:1]\n```\nmake # [web:3] [web:4]\n```");
    assertEquals(
        List.of(
            "Perplexity gave no source for [4].",
            "Within code or a link, Perplexity cites [3] (https://e.org/3)."),
        cited.notes());
  }

  @Test
  void idOfTwoPagesListsBothWithANote() {
    var sources = withIds(1, 2, 2);
    sources.add(new Citation(1, "", "https://e.org/other"));
    var cited = sources.cite("A[web:1] B[2]");
    assertEquals("A[1] B[2]", cited.text());
    assertEquals(List.of(1, 1, 2), cited.citations().stream().map(Citation::index).toList());
    assertEquals(
        List.of(
            "Perplexity gave more than one source for [1] (https://e.org/1 and"
                + " https://e.org/other)."),
        cited.notes());
  }

  @Test
  void pageWithoutAnIdTakesANumberThatNoBracketUses() {
    var sources = withIds(1);
    sources.add(new Citation(Sources.NO_ID, "", "https://e.org/1"));
    sources.add(new Citation(Sources.NO_ID, "", "https://e.org/fetched"));
    assertEquals(
        Map.of(1, "https://e.org/1", 8, "https://e.org/fetched"),
        byIndex(sources.cite("`a[2]` [file:3] [4-6] b[i + 7]")));
  }
}
