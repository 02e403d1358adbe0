package tests.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import lib.core.Citation;
import lib.core.Markers;
import lib.core.Numbering;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkersTest {
  private static Markers marking() {
    return new Markers((number, _) -> "<" + number + ">");
  }

  private static final Map<String, String> CASES =
      Map.ofEntries(
          Map.entry("Yes.[1][3] No[web:4]", "Yes.<1><3> No<4>"),
          Map.entry("Both [web:1, web:2].", "Both <1><2>."),
          Map.entry("`a[1]` and ``b`[2]`` c[3]", "`a[1]` and ``b`[2]`` c<3>"),
          Map.entry("a ` b[1]\n\nc ` d[2]", "a ` b<1>\n\nc ` d<2>"),
          Map.entry("```\na[1]\n\n~~~\nb[2]\n```\nc[3]", "```\na[1]\n\n~~~\nb[2]\n```\nc<3>"),
          Map.entry("````\n```\na[1]\n```\n````\n[2]", "````\n```\na[1]\n```\n````\n<2>"),
          Map.entry(
              "1. x[1]\n   ```\n   a[2]\n   ```\n2. y[3]",
              "1. x<1>\n   ```\n   a[2]\n   ```\n2. y<3>"),
          Map.entry("> ~~~\n> a[1]\n> ~~~\n> b[2]", "> ~~~\n> a[1]\n> ~~~\n> b<2>"),
          Map.entry("x\n\n    a[1]\n    b[2]\n\ny[3]", "x\n\n    a[1]\n    b[2]\n\ny<3>"),
          Map.entry("- x\n\n    more[1]\n    - deep[2]", "- x\n\n    more<1>\n    - deep<2>"),
          Map.entry(
              "$a[1]$ \\(b[2]\\) $$c[3]$$ \\[\nd[4]\n\\] e[5]",
              "$a[1]$ \\(b[2]\\) $$c[3]$$ \\[\nd[4]\n\\] e<5>"),
          Map.entry("From $5[1] to $9[2], or $3[3]/US$ 4", "From $5<1> to $9<2>, or $3<3>/US$ 4"),
          Map.entry(
              "[1](https://e.org/a[2]) [a[3]](u \"t\")[4]",
              "[1](https://e.org/a[2]) [a[3]](u \"t\")<4>"),
          Map.entry("So[1](2024) 東京[web:2](注)", "So<1>(2024) 東京<2>(注)"),
          Map.entry("| A | $$ | x[1] |\n| B | $$ | y[2] |", "| A | $$ | x<1> |\n| B | $$ | y<2> |"),
          Map.entry("Joe's ($$)[1], Moe's ($$)[2]", "Joe's ($$)<1>, Moe's ($$)<2>"),
          Map.entry("- Price: $$[1]\n- Price: $$[2]", "- Price: $$<1>\n- Price: $$<2>"),
          Map.entry("$$\n- a[1]\n$$\n[2]", "$$\n- a[1]\n$$\n<2>"),
          Map.entry("$AAPL上涨[1]，$MSFT下跌[2]", "$AAPL上涨<1>，$MSFT下跌<2>"),
          Map.entry("US$20[1] or 18$[2]", "US$20<1> or 18$<2>"),
          Map.entry("- the ` key[1]\n- use `a[2]` here[3]", "- the ` key<1>\n- use `a[2]` here<3>"),
          Map.entry("So[1](see above)", "So<1>(see above)"),
          Map.entry(
              "https://e.org/?a[1]=2 and https://e.org[3].",
              "https://e.org/?a[1]=2 and https://e.org<3>."),
          Map.entry(
              "[docs][1] and [sic][2]\n\n[1]: https://e.org",
              "[docs][1] and [sic]<2>\n\n[1]: https://e.org"),
          Map.entry("[0, 1] [007] \\[1\\] [x]", "[0, 1] [007] \\[1\\] [x]"),
          Map.entry("```\r\na[1]\r\n```\r\nb[2]", "```\r\na[1]\r\n```\r\nb<2>"));

  @Test
  void onlyRealMarkersAreRewritten() {
    CASES.forEach((text, expected) -> assertEquals(expected, marking().finish(text)));
  }

  @Test
  void anySplitGivesTheSameText() {
    var random = new Random(1);
    var pieces = new ArrayList<>(new TreeSet<>(CASES.keySet()));
    pieces.removeIf(piece -> piece.contains("]: "));
    pieces.addAll(
        List.of(
            "`", "``", "```", "\n", "\n\n", " ", "    ", "$", "\\", "[", "]", "(", ")", "- ", "1. ",
            "[7]", "#", "é😀"));
    for (int round = 0; round < 5000; round++) {
      var text = new StringBuilder();
      for (int i = random.nextInt(10); i >= 0; i--) {
        text.append(pieces.get(random.nextInt(pieces.size())));
      }
      var markers = marking();
      var streamed = new StringBuilder();
      for (int at = 0; at < text.length(); ) {
        int end = Math.min(text.length(), at + 1 + random.nextInt(4));
        streamed.append(markers.feed(text.substring(at, end)));
        at = end;
      }
      assertEquals(
          marking().finish(text.toString()), streamed + markers.finish(""), text::toString);
      assertEquals(text.toString(), new Markers((_, _) -> null).finish(text.toString()));
    }
  }

  @Test
  void proseIsNotHeldBack() {
    assertEquals("- It is so.<1> And", marking().feed("- It is so.[1] And"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "\\(", "` ``", "$a ", "[a](", "[1] ", " ", "> ", "`"})
  void hostileTextEnds(String piece) {
    var text = piece.repeat(300_000 / piece.length());
    var markers = new Markers((number, _) -> "[" + number + "]");
    var streamed = new StringBuilder();
    for (int at = 0; at < text.length(); at += 100) {
      streamed.append(markers.feed(text.substring(at, at + 100)));
    }
    assertEquals(text, streamed + markers.finish(""));
  }

  @Test
  void everyMarkerResolvesToTheSourceMeantOrToNone() {
    var random = new Random(2);
    for (int round = 0; round < 1000; round++) {
      var numbering = new Numbering();
      var urls = new HashMap<Integer, String>();
      for (int i = random.nextInt(15); i > 0; i--) {
        int id = 1 + random.nextInt(30);
        numbering.add(
            id, "t", urls.computeIfAbsent(id, _ -> "https://e.org/" + random.nextInt(10)));
      }
      numbering.add(null, "fetched", "https://e.org/fetched");
      var ids = random.ints(8, 0, 31).toArray();
      var text =
          Arrays.stream(ids)
              .mapToObj(id -> "w[" + (random.nextBoolean() ? "web:" : "") + id + "]")
              .collect(Collectors.joining(" "));
      var streamed = numbering.feed(text);
      var cited = numbering.finish(text);
      assertTrue(cited.text().startsWith(streamed));
      assertEquals(Set.copyOf(urls.values()).size() + 1, cited.citations().size());
      var words = cited.text().split(" ");
      for (int i = 0; i < ids.length; i++) {
        var word = words[i];
        var found =
            cited.citations().stream().filter(c -> word.equals("w[" + c.index() + "]")).findFirst();
        assertEquals(urls.get(ids[i]), found.map(Citation::url).orElse(null), text);
        assertTrue(found.isPresent() || cited.notes().getFirst().contains(word.substring(1)));
      }
    }
  }

  private static Numbering withIds(int... ids) {
    var numbering = new Numbering();
    Arrays.stream(ids).forEach(id -> numbering.add(id, "", "https://e.org/" + id));
    return numbering;
  }

  @Test
  void listAtTheEndOfASentenceIsCitations() {
    var cited = withIds(11, 12, 21).finish("A.[11, 21] B.[11-12] 東京。【21】 C.[12, 2]");
    assertEquals("A.[1][3] B.[1][2] 東京。[3] C.[2][?2]", cited.text());
    assertEquals(List.of("Perplexity gave no source for [?2]."), cited.notes());
  }

  @Test
  void listElsewhereIsKeptWithANoteIfItWouldMislead() {
    var text = "In [2, 3] and [0, 1], from [2020, 2021].";
    var cited = withIds(2, 3, 4).finish(text);
    assertEquals(text, cited.text());
    assertTrue(cited.notes().getFirst().contains("https://e.org/2 and https://e.org/3"));
    assertEquals(List.of(), withIds(1, 2, 3).finish(text).notes());
    assertEquals(Set.of(2, 3), Markers.numbersIn(text));
  }

  @Test
  void idOfTwoPagesNamesNeither() {
    var numbering = withIds(1, 2, 2);
    numbering.add(1, "", "https://e.org/other");
    var cited = numbering.finish("A[web:1] B[2]");
    assertEquals("A[?1] B[3]", cited.text());
    assertEquals(List.of("Perplexity gave more than one source for [?1]."), cited.notes());
  }

  @Test
  void streamGoesOnPastAYearAndOnceALateIdArrives() {
    var numbering = withIds(5);
    assertEquals("In [2024] it", numbering.feed("In [2024] it[9] rose"));
    numbering.add(9, "", "https://e.org/9");
    assertEquals("[2] rose fast", numbering.feed(" fast"));
  }
}
