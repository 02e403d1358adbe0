package lib.verify;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.Set;

/**
 * The words of a text in any script, without case and punctuation. These loops see every character
 * of every page, so they work on arrays and take plain letters first.
 */
final class Words {
  /** Words that start alike count as one, which stands in for a stemmer in every language. */
  private static final int STEM = 5;

  /** Takes a word's hash and where it starts. */
  interface Sink {
    void take(int hash, int at);
  }

  private Words() {}

  /** Hashes, since a string for each word of hundreds of pages would cost most of the time. */
  static void stems(String text, Sink sink) {
    char[] chars = (text + " ").toCharArray();
    int hash = 0;
    int length = 0;
    for (int at = 0; at < chars.length; at++) {
      char c = chars[at];
      boolean plain = c >= 'a' && c <= 'z';
      if (plain || (c != ' ' && Character.isLetter(c) && !isUnspaced(c))) {
        hash = length++ < STEM ? hash * 131 + (plain ? c : Character.toLowerCase(c)) : hash;
        continue;
      }
      if (length > 1) {
        sink.take(hash, at - length);
      }
      if (isUnspaced(c)) {
        sink.take(c << 16 | chars[at + 1], at);
      }
      hash = 0;
      length = 0;
    }
  }

  static Set<Integer> stemsOf(String text) {
    Set<Integer> hashes = new HashSet<>();
    stems(text, (hash, _) -> hashes.add(hash));
    return hashes;
  }

  /** In lower case, with one space before and after each, so that a phrase is found whole. */
  static String only(String written) {
    // Typeset pages have ligatures and soft hyphens, which no quotation of them has.
    String text = Normalizer.normalize(written, Normalizer.Form.NFKC).replace("\u00AD", "");
    char[] words = new char[2 * text.length() + 2];
    int length = 0;
    words[length++] = ' ';
    for (char c : (text + " ").toCharArray()) {
      if (c >= 'a' && c <= 'z') {
        words[length++] = c;
        continue;
      }
      boolean inWord = Character.isLetterOrDigit(c);
      if ((!inWord || isUnspaced(c)) && words[length - 1] != ' ') {
        words[length++] = ' ';
      }
      if (inWord) {
        words[length++] = Character.toLowerCase(c);
        if (isUnspaced(c)) {
          words[length++] = ' ';
        }
      }
    }
    return new String(words, 0, length);
  }

  /** Thai, Japanese and Chinese put no space between words. */
  private static boolean isUnspaced(char c) {
    return (c >= 0x0E00 && c <= 0x0E7F) || (c >= 0x3040 && c <= 0x9FFF);
  }
}
