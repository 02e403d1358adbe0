package lib.core;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What in prose only looks like code or maths, and what may be a marker without looking so. */
public final class Lookalikes {
  /** {@code [1, 2]}, {@code [1-3]} and {@code 【1】}, which may be citations or just numbers. */
  static final Pattern LIST =
      Pattern.compile("\\[[1-9]\\d{0,2}(?:(?:[,;，、] ?|[-–])[1-9]\\d{0,2}){1,30}]|【[1-9]\\d{0,2}】");

  private static final int REACH = 2000;
  private static final int LONGEST_RANGE = 30;
  private static final Pattern NEW_BLOCK =
      Pattern.compile("\\n[ \\t]*+(?:[-*+] |\\d{1,9}[.)] |#{1,6} |\\||```|~~~)");
  private static final Pattern WORDS =
      Pattern.compile(
          "^[$),;:/]|^ *\\| |^\\d[\\d.,]*+\\[|\\*\\*|"
              + "[A-Za-z]{3} [a-z]{2,20} |[\\u3001-\\u9fff\\uac00-\\ud7a3，；]");

  private Lookalikes() {}

  /** Whether a list item, table row or other block starts here, which ends any inline code. */
  static boolean crossesBlocks(CharSequence text, int from, int to) {
    return NEW_BLOCK.matcher(text).region(from, Math.min(to, from + REACH)).find();
  }

  /** Whether this is prose between two prices, tickers or ratings such as $$, and not TeX. */
  public static boolean isProse(CharSequence text, int from, int to) {
    String between = text.subSequence(from, Math.min(to, from + REACH)).toString();
    return between.contains("[web:")
        || (between.indexOf('\\') < 0
            && (WORDS.matcher(between).find() || crossesBlocks(text, from, to)));
  }

  /** Whether what follows a marker in round brackets is a remark, as in {@code [1](2024)}. */
  public static boolean isRemark(String target) {
    return target.matches("[^/.#:]*");
  }

  /** The numbers that a {@link #LIST} means; none if it has a range that no citation would. */
  static List<Integer> numbers(String list) {
    List<Integer> numbers = new ArrayList<>();
    for (String part : list.substring(1, list.length() - 1).split("[,;，、] ?", -1)) {
      String[] ends = part.split("[-–]", -1);
      int first = Integer.parseInt(ends[0]);
      int last = Integer.parseInt(ends[ends.length - 1]);
      if (ends.length > 2 || last < first || last - first > LONGEST_RANGE) {
        return List.of();
      }
      for (int number = first; number <= last; number++) {
        numbers.add(number);
      }
    }
    return numbers;
  }
}
