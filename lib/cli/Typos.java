package lib.cli;

/** Typing slips. */
final class Typos {
  private Typos() {}

  /** Whether the word, in lower case, is more likely a slip for the command than a question. */
  static boolean isSlipFor(String word, CommandTree command) {
    String name = command.name();
    // Every near miss of "chat" is a word in its own right, as are "patch" and "watch".
    boolean rhymes =
        word.length() == name.length() && !word.equals(name) && word.endsWith(name.substring(1));
    return name.length() >= 4
        && !rhymes
        && (name.equals("chat") ? word.equals(name) : isOneAway(word, name));
  }

  /** Whether the two are equal but for at most one letter added, dropped, changed or swapped. */
  private static boolean isOneAway(String a, String b) {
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
