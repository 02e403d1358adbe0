package lib.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One source's text, read once for the words and figures of all the claims that cite it. */
final class PageIndex {
  private static final int LONGEST_PASSAGE = 400;
  private static final double FIGURE_WEIGHT = 2;
  private static final Set<Integer> NUMBER_STEMS = Words.stemsOf(NumberWords.OPENINGS);

  /** How the heading of a table names the unit of its cells, by the unit's power of ten. */
  private static final Map<Integer, List<String>> HEADINGS =
      Map.of(
          3,
          List.of(" thousand", " 000s "),
          6,
          List.of(" million", " mn "),
          9,
          List.of(" billion", " bn "),
          12,
          List.of(" trillion", " tn "));

  private final String text;
  private final int[] passageEnds;
  private final List<Figure> figures;

  /** For each word and value of the claims, the passages that have it. */
  private final Map<Integer, BitSet> byWord = new HashMap<>();

  private final Map<String, BitSet> byValue = new HashMap<>();
  private final Set<String> inTables = new HashSet<>();
  private final Map<String, Boolean> phrases = new HashMap<>();

  /** Every percentage, and every other amount. Made when a rounded figure first needs it. */
  private final Map<Boolean, NavigableSet<Double>> amounts = new HashMap<>();

  private @Nullable String words;
  private int spelledUntil;

  PageIndex(String markdown, List<Claim> claims) {
    text = Sentences.visible(markdown);
    passageEnds = passageEnds(text);
    for (Claim claim : claims) {
      Words.stems(claim.statement(), (hash, _) -> byWord.putIfAbsent(hash, new BitSet()));
      values(claim).forEach(value -> byValue.putIfAbsent(value, new BitSet()));
    }
    figures = byValue.isEmpty() ? new ArrayList<>() : Figure.in(text);
    // Most words of a page are of no interest, and this tells so without a look-up.
    BitSet mayMatter = new BitSet();
    byWord.keySet().forEach(hash -> mayMatter.set(hash & 0xFFFF));
    NUMBER_STEMS.forEach(hash -> mayMatter.set(hash & 0xFFFF));
    Words.stems(
        text,
        (hash, at) -> {
          if (mayMatter.get(hash & 0xFFFF)) {
            note(byWord.get(hash), at);
            if (NUMBER_STEMS.contains(hash) && at >= spelledUntil) {
              addSpelled(at);
            }
          }
        });
    figures.forEach(this::add);
  }

  private void addSpelled(int at) {
    Figure spelled = NumberWords.at(text, at);
    if (spelled != null) {
      figures.add(spelled);
      spelledUntil = spelled.end();
    }
  }

  private void add(Figure figure) {
    for (String value : figure.values()) {
      note(byValue.get(value), figure.start());
      // Version 3.15.2 is one of 3.15, and the date 1.10.2026 and the list 1,2,3 hold each part.
      int point = value.lastIndexOf('.');
      boolean isDotted = point != value.indexOf('.');
      if (isDotted) {
        note(byValue.get(value.substring(0, point)), figure.start());
      }
      if (isDotted ? value.length() - point == 5 : value.indexOf(',') >= 0) {
        for (String part : value.split(isDotted ? "^0|\\.0?" : ",", -1)) {
          note(byValue.get(part), figure.start());
        }
      }
    }
    if (figure.isPlain() && isBar(figure.start() - 1, -1) && isBar(figure.end(), 1)) {
      inTables.addAll(figure.bare());
    }
  }

  /** Whether the edge of a table's cell comes next in this direction. */
  private boolean isBar(int from, int step) {
    int at = from;
    while (at >= 0 && at < text.length() && " $€£-−+".indexOf(text.charAt(at)) >= 0) {
      at += step;
    }
    return Figure.charAt(text, at) == '|';
  }

  private void note(@Nullable BitSet passages, int at) {
    if (passages != null) {
      int found = Arrays.binarySearch(passageEnds, at);
      passages.set(found < 0 ? -found - 1 : found + 1);
    }
  }

  /** Sentences, of which a long one is cut at spaces. */
  private static int[] passageEnds(String text) {
    List<Integer> ends = new ArrayList<>();
    int start = 0;
    for (int end : Sentences.ends(text)) {
      while (end - start > LONGEST_PASSAGE) {
        int cut = start + LONGEST_PASSAGE;
        while (cut > start + LONGEST_PASSAGE / 2 && text.charAt(cut) != ' ') {
          cut--;
        }
        start = Character.isLowSurrogate(text.charAt(cut)) ? cut - 1 : cut;
        ends.add(start);
      }
      ends.add(end);
      start = end;
    }
    return ends.stream().mapToInt(Integer::intValue).toArray();
  }

  private static Set<String> values(Claim claim) {
    Set<String> values = new HashSet<>();
    for (Detail detail : claim.details()) {
      values.addAll(detail.figure() == null ? List.of() : detail.figure().values());
    }
    return values;
  }

  boolean holds(Detail detail) {
    Figure figure = detail.figure();
    if (figure == null) {
      return detail.parts().stream().allMatch(this::says);
    }
    String value = figure.values().getFirst();
    return figure.values().stream()
            .anyMatch(one -> !byValue.getOrDefault(one, new BitSet()).isEmpty())
        || isInTable(value)
        || (detail.slack() > 0 && roundsTo(value, detail.slack()));
  }

  private boolean roundsTo(String wanted, double slack) {
    double amount = Figure.amount(wanted);
    NavigableSet<Double> known =
        amounts.computeIfAbsent(
            wanted.endsWith("%"),
            percent ->
                figures.stream()
                    .flatMap(figure -> figure.values().stream())
                    .filter(value -> value.endsWith("%") == percent)
                    .map(Figure::amount)
                    .collect(Collectors.toCollection(TreeSet::new)));
    return !known.subSet(amount - slack, amount + slack).isEmpty();
  }

  /** A bare number in a cell may take its unit from the heading, if the page has that unit. */
  private boolean isInTable(String value) {
    if (inTables.isEmpty() || Double.isNaN(Figure.amount(value))) {
      return false;
    }
    if (value.endsWith("%")) {
      return inTables.contains(value.substring(0, value.length() - 1))
          && (phrases.computeIfAbsent("%", text::contains) || says(" percent "));
    }
    return HEADINGS.entrySet().stream()
        .anyMatch(unit ->
            Figure.amount(value) >= Math.pow(10, unit.getKey() - 1)
                && inTables.contains(Figure.decimal(value, -unit.getKey()))
                && unit.getValue().stream().anyMatch(this::says));
  }

  private boolean says(String phrase) {
    if (words == null) {
      words = Words.only(text);
    }
    return phrases.computeIfAbsent(phrase, words::contains);
  }

  /** The passage that shares most with the claim, where what is rare on the page counts most. */
  String closest(Claim claim) {
    double[] scores = new double[passageEnds.length];
    Words.stemsOf(claim.statement()).forEach(stem -> score(scores, byWord.get(stem), 1));
    values(claim).forEach(value -> score(scores, byValue.get(value), FIGURE_WEIGHT));
    int best = 0;
    for (int i = 1; i < scores.length; i++) {
      best = scores[i] > scores[best] ? i : best;
    }
    return scores.length == 0 || scores[best] == 0
        ? ""
        : Sentences.tidy(text.substring(best == 0 ? 0 : passageEnds[best - 1], passageEnds[best]));
  }

  private static void score(double[] scores, @Nullable BitSet passages, double weight) {
    if (passages != null) {
      double worth = weight * Math.log(1 + (double) scores.length / passages.cardinality());
      for (int i = passages.nextSetBit(0); i >= 0; i = passages.nextSetBit(i + 1)) {
        scores[i] += worth;
      }
    }
  }
}
