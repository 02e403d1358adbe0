package lib.agent;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * Finds where any of some ASCII words stands in a text, in any letter case. It is many times faster
 * than a regular expression, which then has to run only at those places.
 */
final class WordFinder {
  private static final int OPENING = 3;

  private final List<String> words;

  /** By the low five bits of three characters, which are the same in either case. */
  private final boolean[] openings = new boolean[1 << 15];

  WordFinder(Collection<String> words) {
    this.words = List.copyOf(words);
    for (String word : words) {
      // Anything may follow a word that is shorter than an opening.
      int first = 0;
      int last = 0;
      for (int i = 0; i < OPENING; i++) {
        first = shift(first, i < word.length() ? word.charAt(i) : 0);
        last = shift(last, i < word.length() ? word.charAt(i) : 31);
      }
      Arrays.fill(openings, first, last + 1, true);
    }
  }

  private static int shift(int opening, char c) {
    return (opening << 5 | (c & 31)) & 0x7FFF;
  }

  /** Where the next word starts, or -1. */
  int next(String text, int from) {
    int opening = 0;
    for (int at = from; at < text.length() + OPENING - 1; at++) {
      opening = shift(opening, at < text.length() ? text.charAt(at) : 0);
      int start = at + 1 - OPENING;
      if (openings[opening] && start >= from) {
        for (String word : words) {
          if (text.regionMatches(true, start, word, 0, word.length())) {
            return start;
          }
        }
      }
    }
    return -1;
  }
}
