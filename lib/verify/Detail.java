package lib.verify;

import static lib.verify.Figure.charAt;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A figure or a quotation of a claim, which a source either holds or does not.
 *
 * @param written as the claim has it
 * @param figure null for a quotation
 * @param wordings the ways to write it in words. A source must hold every part of one of them
 */
record Detail(String written, @Nullable Figure figure, List<List<String>> wordings) {
  private static final Pattern QUOTATION =
      Pattern.compile(
          "(?<![\\p{L}\\p{N}])(?:\"([^\"]{1,600}+)\"|‘([^‘]{1,600}?)’(?!\\p{L}))"
              + "|“([^“”]{1,600}+)”|„([^„“]{1,600}+)“|«([^«»]{1,600}+)»|「([^「」]{1,600}+)」");
  private static final Pattern OMISSION = Pattern.compile("…|\\.\\.\\.|\\[[^\\[\\]]*+]");

  /** The digits of H2O, Q3 and COVID-19 are part of a name, but not those of USD5 and v2. */
  private static final Pattern NAME =
      Pattern.compile("(?:[A-Za-z](?<!\\b(?:v|USD|EUR|GBP|CHF|Rs))|[A-Z]{2}[-‑])\\z");

  /** Pages write the month of a date as a word. */
  private static final Pattern MONTH = Pattern.compile("(?<=\\d{4}-)\\d\\d-\\d\\d");

  private static final List<String> ONES =
      List.of(
          ("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
                  + " fifteen sixteen seventeen eighteen nineteen")
              .split(" "));
  private static final List<String> TENS =
      List.of("twenty thirty forty fifty sixty seventy eighty ninety".split(" "));

  /** Those of a sentence that has no markers left, each once. */
  static List<Detail> in(String sentence) {
    Map<String, Detail> details = new LinkedHashMap<>();
    Matcher name = NAME.matcher(sentence);
    Matcher month = MONTH.matcher(sentence).useTransparentBounds(true);
    for (Figure figure : Figure.in(sentence)) {
      int start = figure.start();
      if (!name.region(Math.max(0, start - 4), start).find()
          && !month.region(start, sentence.length()).lookingAt()) {
        boolean money = Character.getType(charAt(sentence, start - 1)) == Character.CURRENCY_SYMBOL;
        String written = sentence.substring(money ? start - 1 : start, figure.end());
        details.putIfAbsent(written, new Detail(written, figure, spelled(figure, written)));
      }
    }
    for (Matcher quotation = QUOTATION.matcher(sentence); quotation.find(); ) {
      String inner = quotation.group().substring(1, quotation.group().length() - 1);
      List<String> parts =
          OMISSION.splitAsStream(inner).map(Words::only).filter(part -> !part.isBlank()).toList();
      // One word in quotation marks is a term, not something that a source said.
      if (Words.only(inner).strip().contains(" ")) {
        details.putIfAbsent(inner, new Detail(quotation.group(), null, List.of(parts)));
      }
    }
    return List.copyOf(details.values());
  }

  /** A whole number below 100 in English words, with its unit. */
  private static List<List<String>> spelled(Figure figure, String written) {
    String bare = figure.bare().getFirst();
    if (!bare.matches("\\d\\d?")) {
      return List.of();
    }
    int number = Integer.parseInt(bare);
    String words =
        number < ONES.size()
            ? ONES.get(number)
            : TENS.get(number / 10 - 2) + (number % 10 == 0 ? "" : " " + ONES.get(number % 10));
    List<String> units =
        figure.values().getFirst().endsWith("%")
            ? List.of("percent", "per cent")
            : List.of(written.replaceAll("\\P{L}", ""));
    List<List<String>> wordings = new ArrayList<>();
    units.forEach(unit -> wordings.add(List.of(Words.only(words + " " + unit))));
    return wordings;
  }
}
