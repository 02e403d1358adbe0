package lib.verify;

import static lib.verify.Figure.charAt;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A figure or a quotation of a claim, which a source either holds or does not.
 *
 * @param written as the claim has it; for either end of a range, the whole range
 * @param figure null for a quotation
 * @param slack how far a value may be from the figure, if the claim says that it is rounded
 * @param parts what a quotation has between its omissions; none for a figure
 */
record Detail(String written, @Nullable Figure figure, double slack, List<String> parts) {
  private static final Pattern QUOTATION =
      Pattern.compile(
          "(?<![\\p{L}\\p{N}])(?:\"([^\"]{1,600}+)\"|‘([^‘]{1,600}?)’(?!\\p{L}))"
              + "|“([^“”]{1,600}+)”|„([^„“]{1,600}+)“|«([^«»]{1,600}+)»|「([^「」]{1,600}+)」");
  private static final Pattern OMISSION = Pattern.compile("…|\\.\\.\\.|\\[[^\\[\\]]*+]");

  /** The digits of H2O, Q3 and COVID-19 are part of a name, but not those of USD5 and v2. */
  private static final Pattern NAME =
      Pattern.compile("(?:[A-Za-z](?<!\\b(?:v|USD|EUR|GBP|CHF|Rs))|[A-Z]{2}[-‑])\\z");

  private static final Pattern HEDGE =
      Pattern.compile(
          "(?i)(?:\\b(?:about|around|roughly|approximately|nearly|almost) |[~≈] ?)(?:[a-z]{2,3}"
              + " ?)?\\p{Sc}?\\z");

  /** Pages write the month of a date as a word. */
  private static final Pattern MONTH = Pattern.compile("(?<=\\d{4}-)\\d\\d-\\d\\d");

  /** Those of a sentence that has no markers left. */
  static List<Detail> in(String sentence) {
    List<Detail> details = new ArrayList<>();
    Matcher name = NAME.matcher(sentence);
    Matcher month = MONTH.matcher(sentence).useTransparentBounds(true);
    Matcher hedge = HEDGE.matcher(sentence);
    List<Figure> figures = Figure.in(sentence);
    for (int i = 0; i < figures.size(); i++) {
      Figure figure = figures.get(i);
      int start = figure.start();
      if (!name.region(Math.max(0, start - 4), start).find()
          && !month.region(start, sentence.length()).lookingAt()) {
        String own = sentence.substring(start, figure.end());
        boolean rounded =
            !own.matches("\\d{4}") && hedge.region(Math.max(0, start - 24), start).find();
        details.add(
            new Detail(
                written(sentence, figures, i), figure, rounded ? slack(figure) : 0, List.of()));
      }
    }
    for (Matcher quotation = QUOTATION.matcher(sentence); quotation.find(); ) {
      String inner = quotation.group().substring(1, quotation.group().length() - 1);
      List<String> parts =
          OMISSION.splitAsStream(inner).map(Words::only).filter(part -> !part.isBlank()).toList();
      // One word in quotation marks is a term, not something that a source said.
      if (Words.only(inner).strip().contains(" ")) {
        details.add(new Detail(quotation.group(), null, 0, parts));
      }
    }
    return details;
  }

  /** The figure with its currency sign, and with those that a dash joins it to, as in a date. */
  private static String written(String sentence, List<Figure> figures, int index) {
    int first = index;
    int last = index;
    while (first > Math.max(0, index - 2) && isJoined(sentence, figures, first - 1)) {
      first--;
    }
    while (last < Math.min(figures.size() - 1, index + 2) && isJoined(sentence, figures, last)) {
      last++;
    }
    int start = figures.get(first).start();
    boolean money = Character.getType(charAt(sentence, start - 1)) == Character.CURRENCY_SYMBOL;
    return sentence.substring(money ? start - 1 : start, figures.get(last).end());
  }

  private static boolean isJoined(String sentence, List<Figure> figures, int toNext) {
    int end = figures.get(toNext).end();
    return figures.get(toNext + 1).start() == end + 1 && "-–/:".indexOf(sentence.charAt(end)) >= 0;
  }

  /** Half of its last digit that counts, where at least two count: 500 for 485,000. */
  private static double slack(Figure figure) {
    double amount = Figure.amount(figure.values().getFirst());
    if (!(amount > 0)) {
      return 0;
    }
    BigDecimal digits = BigDecimal.valueOf(amount).stripTrailingZeros();
    return digits.ulp().doubleValue() / (digits.precision() == 1 ? 20 : 2);
  }
}
