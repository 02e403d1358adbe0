package tests.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Mode;
import lib.mcp.AnswerPages;
import org.junit.jupiter.api.Test;

class McpPagesTest {
  private static final List<Citation> SOURCES =
      IntStream.rangeClosed(1, 30)
          .mapToObj(i -> new Citation(i, "", "https://example.org/" + i))
          .toList();

  private static List<AnswerPages.AnswerPage> pages(String text, int size) {
    return AnswerPages.of(
        new Answer(text, SOURCES, Mode.SEARCH, "m", "api", "id", null, List.of(), List.of()), size);
  }

  @Test
  void pageHasTheSourcesOfAListOfNumbers() {
    var pages = pages("As [1, 2] say it is.\n\nAnd so it stays.[3]", 24);
    assertEquals(
        List.of(SOURCES.subList(0, 2), SOURCES.subList(2, 3)),
        pages.stream().map(AnswerPages.AnswerPage::sources).toList());
  }

  @Test
  void anyTextIsCutCleanlyAndEachPageHasJustItsOwnSources() {
    var random = new Random(3);
    var filler = List.of("word ", "東京", "😀😀😀", "\n", "\n\n", "x".repeat(70), "[web:0]", "{");
    for (int round = 0; round < 300; round++) {
      var text = new StringBuilder("Star.[1]");
      var markers = new TreeMap<>(Map.of(5, 1));
      for (int piece = 0; piece < 60; piece++) {
        int number = 1 + random.nextInt(30);
        switch (random.nextInt(8)) {
          case 0, 1 -> {
            markers.put(text.append('.').length(), number);
            text.append('[').append(number).append(']');
          }
          case 2 -> text.append("\n```\n" + ("a[" + number + "]\n").repeat(20) + "```\n");
          case 3 -> text.append(" `b[" + number + "]` ");
          default -> text.append(filler.get(random.nextInt(filler.size())));
        }
      }
      int size = 20 + random.nextInt(200);
      int at = 0;
      for (var page : pages(text.toString(), size)) {
        int end = at + page.text().length();
        assertTrue(end > at && end - at <= size);
        assertEquals(text.substring(at, end), page.text());
        assertFalse(Character.isHighSurrogate(text.charAt(end - 1)));
        assertTrue(text.lastIndexOf("[", end - 1) <= text.lastIndexOf("]", end - 1), page::text);
        assertEquals(
            List.copyOf(new TreeSet<>(markers.subMap(at, end).values())),
            page.sources().stream().map(Citation::index).toList(),
            page::text);
        at = end;
      }
      assertEquals(text.length(), at);
    }
  }

  @Test
  void pagesEndAtAParagraphWhereOneIsNear() {
    var first = "word ".repeat(16) + "\n\n";
    assertEquals(first, pages(first + "more\nwords ".repeat(5), 100).getFirst().text());
  }

  @Test
  void anAnswerThatCitesNothingListsEverySourceOnEachPage() {
    assertEquals(
        List.of(SOURCES, SOURCES),
        pages("`a[1]` ".repeat(20), 100).stream().map(AnswerPages.AnswerPage::sources).toList());
    assertEquals(List.of(new AnswerPages.AnswerPage("", SOURCES)), pages("", 100));
  }
}
