package lib.batch;

import java.util.Locale;

final class BatchSummary {
  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
