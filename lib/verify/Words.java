package lib.verify;

/** The words of a text in any script, without case and punctuation. */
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
    int hash = 0;
    int length = 0;
    for (int at = 0; at <= text.length(); at++) {
      char c = at < text.length() ? text.charAt(at) : ' ';
      if (Character.isLetter(c) && !isUnspaced(c)) {
        hash = length++ < STEM ? hash * 131 + Character.toLowerCase(c) : hash;
        continue;
      }
      if (length > 1) {
        sink.take(hash, at - length);
      }
      if (isUnspaced(c) && at + 1 < text.length()) {
        sink.take(c << 16 | text.charAt(at + 1), at);
      }
      hash = 0;
      length = 0;
    }
  }

  /** In lower case, with one space before and after each, so that a phrase is found whole. */
  static String only(String text) {
    StringBuilder words = new StringBuilder(text.length() + 2).append(' ');
    for (int at = 0; at <= text.length(); at++) {
      char c = at < text.length() ? text.charAt(at) : ' ';
      boolean inWord = Character.isLetterOrDigit(c);
      if ((!inWord || isUnspaced(c)) && words.charAt(words.length() - 1) != ' ') {
        words.append(' ');
      }
      if (inWord) {
        words.append(Character.toLowerCase(c)).append(isUnspaced(c) ? " " : "");
      }
    }
    return words.toString();
  }

  /** Thai, Japanese and Chinese put no space between words. */
  private static boolean isUnspaced(char c) {
    return (c >= 0x0E00 && c <= 0x0E7F) || (c >= 0x3040 && c <= 0x9FFF);
  }
}
