package lib.agent;

import java.util.BitSet;
import java.util.stream.IntStream;

/** Finds the secrets of a Jupyter notebook, whose code and output stand in JSON strings. */
final class Notebook {
  /** Text taken from the file, with the place where each of its characters stood. */
  private static final class Excerpt {
    final StringBuilder text = new StringBuilder();
    final IntStream.Builder places = IntStream.builder();

    void add(char c, int place) {
      text.append(c);
      places.add(place);
    }

    void mark(String asFile, String file, BitSet secret, Runnable pace) {
      BitSet found = new BitSet();
      new NamedSecrets(asFile, text.toString(), found).mark(pace);
      int[] place = places.build().toArray();
      found.stream()
          .filter(at -> place[at] >= 0 && text.charAt(at) != '\n')
          .forEach(
              at -> secret.set(place[at], place[at] + (file.charAt(place[at]) == '\\' ? 2 : 1)));
    }
  }

  private Notebook() {}

  /** The cells are read as code, and all else as lines of {@code key: value}. */
  static void mark(String file, BitSet secret, Runnable pace) {
    Excerpt cells = new Excerpt();
    Excerpt rest = new Excerpt();
    boolean inCell = false;
    for (int open = file.indexOf('"'), close; open >= 0; open = file.indexOf('"', close + 1)) {
      close = open + 1;
      while (close < file.length() && file.charAt(close) != '"') {
        close += file.charAt(close) == '\\' ? 2 : 1;
      }
      boolean isKey = file.startsWith(":", close + 1);
      inCell = isKey ? file.startsWith("\"source\"", open) : inCell;
      Excerpt excerpt = inCell && !isKey ? cells : rest;
      char last = 0;
      for (int at = open + 1; at < Math.min(close, file.length() - 1); at++) {
        int place = at;
        last = file.charAt(at);
        if (last == '\\') {
          char escaped = file.charAt(++at);
          last = escaped == 'n' ? '\n' : escaped == 't' || escaped == 'r' ? ' ' : escaped;
        }
        excerpt.add(last, place);
      }
      if (isKey) {
        excerpt.add(':', -1);
        excerpt.add(
            file.startsWith(": \"", close + 1) || file.startsWith(":\"", close + 1) ? ' ' : '\n',
            -1);
      } else if (last != '\n') {
        excerpt.add('\n', -1);
      }
    }
    cells.mark("cells.py", file, secret, pace);
    rest.mark("output.txt", file, secret, pace);
  }
}
