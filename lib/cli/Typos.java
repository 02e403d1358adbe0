package lib.cli;

/** Typing slips. */
final class Typos {
  private Typos() {}

  /** Whether the two are equal but for at most one letter added, dropped, changed or swapped. */
  static boolean isOneAway(String a, String b) {
    int same = 0;
    while (same < Math.min(a.length(), b.length()) && a.charAt(same) == b.charAt(same)) {
      same++;
    }
    String x = a.substring(same);
    String y = b.substring(same);
    if (x.isEmpty() || y.isEmpty()) {
      return x.length() + y.length() <= 1;
    }
    return x.substring(1).equals(y)
        || y.substring(1).equals(x)
        || x.substring(1).equals(y.substring(1))
        || (x.length() > 1 && y.equals("" + x.charAt(1) + x.charAt(0) + x.substring(2)));
  }
}
