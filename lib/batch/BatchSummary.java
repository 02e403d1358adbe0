package lib.batch;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import lib.core.Failure;
import lib.core.Text;
import org.jspecify.annotations.Nullable;

/** Counts the rows as they are written, and words how the batch ended. */
final class BatchSummary {
  private static final int ERRORS_SHOWN = 5;

  /** What became of a row. */
  enum RowState {
    ANSWERED,
    ANSWERED_EARLIER,
    FAILED,
    /** The command stopped before it had an answer. */
    LEFT_OVER,
    PAST_LIMIT
  }

  private final Map<RowState, Integer> counts = new EnumMap<>(RowState.class);
  private final Map<String, List<Long>> rowsByError = new LinkedHashMap<>();

  void add(RowState state, long row, @Nullable String error) {
    counts.merge(state, 1, Integer::sum);
    if (state == RowState.FAILED
        && error != null
        && (rowsByError.size() < ERRORS_SHOWN || rowsByError.containsKey(error))) {
      rowsByError.computeIfAbsent(error, _ -> new ArrayList<>()).add(row);
    }
  }

  /** The first few errors, each with its first row. */
  List<String> errors() {
    List<String> lines = new ArrayList<>();
    rowsByError.forEach((error, rows) ->
        lines.add(
            "Row "
                + rows.getFirst()
                + (rows.size() > 1 ? " and " + (rows.size() - 1) + " more" : "")
                + ": "
                + Text.brief(error, 300)));
    return lines;
  }

  /** Such as {@code 200 rows: 197 answered (12 of them earlier), 3 failed}. */
  String line() {
    int earlier = of(RowState.ANSWERED_EARLIER);
    StringBuilder line =
        new StringBuilder(
            count(total(), "row") + ": " + figure(of(RowState.ANSWERED) + earlier) + " answered");
    line.append(earlier == 0 ? "" : " (" + figure(earlier) + " of them earlier)");
    line.append(part(RowState.FAILED, "failed"))
        .append(part(RowState.LEFT_OVER, "still to do"))
        .append(part(RowState.PAST_LIMIT, "past --limit"));
    return line.toString();
  }

  /** What the command fails with, if it does. */
  @Nullable Failure failure(@Nullable Failure stop) {
    int missing = of(RowState.FAILED) + of(RowState.LEFT_OVER);
    if (missing == 0) {
      return null;
    }
    String again = "The same command asks only what is missing.";
    return stop != null
        ? stop.withText(stop.getMessage(), (stop.hint() + " " + again).strip())
        : Failure.failed(
            figure(missing)
                + " of "
                + count(total(), "row")
                + " failed; the error column says why.",
            again);
  }

  private String part(RowState state, String words) {
    return of(state) == 0 ? "" : ", " + figure(of(state)) + " " + words;
  }

  private int of(RowState state) {
    return counts.getOrDefault(state, 0);
  }

  private int total() {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  static String count(long number, String noun) {
    return figure(number) + " " + noun + (number == 1 ? "" : "s");
  }

  private static String figure(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
