package lib.core;

/** Keeps text from users and the web from acting as anything but text. */
public final class Text {
  private Text() {}

  /** Drops the control characters, other than newline and tab, that a terminal would obey. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    int kept = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != '\n' && c != '\t' && Character.isISOControl(c)) {
        safe.append(text, kept, i);
        kept = i + 1;
      }
    }
    return kept == 0 ? text : safe.append(text, kept, text.length()).toString();
  }

  /** Printable, with each run of white space made one space. */
  public static String oneLine(String text) {
    StringBuilder line = new StringBuilder(text.length());
    for (char c : printable(text).strip().toCharArray()) {
      if (!Character.isWhitespace(c)) {
        line.append(c);
      } else if (line.charAt(line.length() - 1) != ' ') {
        line.append(' ');
      }
    }
    return line.toString();
  }

  /** One line of at most {@code max} code points. */
  public static String brief(String text, int max) {
    String line = oneLine(text);
    return line.codePointCount(0, line.length()) <= max
        ? line
        : line.substring(0, line.offsetByCodePoints(0, max - 1)) + "…";
  }
}
