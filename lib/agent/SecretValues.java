package lib.agent;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds how far a value reaches, and marks it if it may be the secret that its name suggests. Each
 * method returns where the search for names goes on.
 */
final class SecretValues {
  static final String QUOTE = "(?:\\\\?[\"'`])";
  static final int LONGEST = 20_000;

  /** Only the start of a long word is judged, or a minified file would be read over and over. */
  static final int JUDGED_CHARS = 200;

  private static final String OPENING_QUOTE =
      "(?:[A-Za-z@$]{1,2}#?(?=[\"']))?(?<quote>\"\"\"|'''|" + QUOTE + ")";

  /** A string, which may open a list or stand in a call that only wraps it. */
  static final Pattern STRING =
      Pattern.compile(
          "(?:\\n\\s{0,80}+(?!\"\"\"|'''))?(?:ConvertTo-SecureString (?:-String )?)?"
              + "(?<bracket>(?:\\[|(?:new )?(?:String(?:::from)?|Some|Secret\\w{0,9}(?:::new)?"
              + "|(?:List|Set)\\.of|listOf|\\[]byte)?\\()\\s{0,80}+)?"
              + OPENING_QUOTE);

  private static final Pattern NEXT_PART =
      Pattern.compile("(?: ?[+\\\\]\\s{0,80}+|\\s{0,80}+\\+ ?)?" + OPENING_QUOTE);
  private static final Pattern NEXT_ITEM = Pattern.compile("[\\s,+]{0,80}+" + OPENING_QUOTE);
  private static final Pattern MEMBER =
      Pattern.compile(
          "(?<![\\w.-])([\\w.-]{1,60}+)[\"']? ?[:=] *+(?:[\"']([^\\n\"']*+)|([^\\s,{}|>]++))");
  private static final Pattern BLOCK_SCALAR = Pattern.compile("[|>][\\d+-]{0,2} *+(?:#.*+)?\\n");
  private static final Pattern MAPPING = Pattern.compile("[\\s-]*+[\\w.\"'-]++:(?:\\s|$)");
  private static final Pattern ONE_WORD = Pattern.compile("(?![./~#]|\\w+://)(?=.*\\p{L})\\S{4,}");
  private static final Pattern DIGIT = Pattern.compile("\\d");

  private final String text;
  private final BitSet secret;
  private final boolean isCode;

  SecretValues(String text, BitSet secret, boolean isCode) {
    this.text = text;
    this.secret = secret;
    this.isCode = isCode;
  }

  int mark(SecretName name, int start, int end) {
    String value = text.substring(start, end).strip();
    boolean fitsName =
        switch (name) {
          case SURE -> !value.isEmpty();
          case LIKELY ->
              ONE_WORD.matcher(value).matches() && (!isCode || DIGIT.matcher(value).find());
          case POSSIBLE -> false;
        };
    if (fitsName ? Credentials.isPlaceholder(value) : !Credentials.looksRandom(value)) {
      return start;
    }
    int whole = end;
    while (end - start >= JUDGED_CHARS
        && whole < text.length()
        && " \t\n\"'`<".indexOf(text.charAt(whole)) < 0) {
      whole++;
    }
    secret.set(start, whole);
    return whole;
  }

  /** The string that {@link #STRING} found, with those that continue it or share its list. */
  int markStrings(SecretName name, Matcher first) {
    String quote = first.group("quote");
    Pattern separator = first.start("bracket") < 0 ? NEXT_PART : NEXT_ITEM;
    int goesOn = first.end();
    for (int from = first.end(); ; ) {
      int close = closing(quote, from);
      int marked = mark(name, from, close);
      goesOn = marked > from ? marked : goesOn;
      if (!text.startsWith(quote, close) || (name == SecretName.POSSIBLE && marked == from)) {
        return goesOn;
      }
      Matcher next = at(separator, close + quote.length());
      if (!next.lookingAt()
          || !next.group("quote").equals(quote)
          || (goesOn == first.end() && close - goesOn > JUDGED_CHARS)) {
        return goesOn;
      }
      from = next.end();
    }
  }

  /** One that is left open ends with its line, unless the next such quote ends a later line. */
  private int closing(String quote, int from) {
    int limit = Math.min(text.length(), from + LONGEST);
    int lineEnd = -1;
    int at = from;
    while (at < limit && !text.startsWith(quote, at)) {
      lineEnd = lineEnd < 0 && text.charAt(at) == '\n' ? at : lineEnd;
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    boolean spansLines =
        quote.length() == 3 || quote.equals("`") || text.startsWith(quote + "\n", at);
    return lineEnd < 0 || spansLines ? Math.min(at, limit) : lineEnd;
  }

  /** The values of an object's members, each judged by the object's name and its own together. */
  int markMembers(String name, int start, int end) {
    for (Matcher member = MEMBER.matcher(text).region(start, end); member.find(); ) {
      int value = member.start(2) >= 0 ? 2 : 3;
      if (value == 2 || !isCode) {
        mark(SecretName.of(name + "_" + member.group(1)), member.start(value), member.end(value));
      }
    }
    return start;
  }

  /** Whether only the lines below hold the YAML value that starts here. */
  boolean opensBlock(int value) {
    return text.startsWith("\n", value) || at(BLOCK_SCALAR, value).lookingAt();
  }

  /** A YAML value on the lines below its key, which stands in this column. */
  int markBlock(String name, int value, int column) {
    int start = lineEnd(value);
    int end = blockEnd(start, column);
    if (start == value && MAPPING.matcher(text).region(start, end).lookingAt()) {
      return markMembers(name, start, end);
    }
    return mark(SecretName.of(name), start, end);
  }

  /** The end of the lines that are indented past this column, or are items of a list in it. */
  int blockEnd(int from, int column) {
    int end = from;
    for (int line = from; line < Math.min(text.length(), from + LONGEST); ) {
      int first = line + 1;
      while (text.startsWith(" ", first)) {
        first++;
      }
      int indent = first - line - 1;
      line = lineEnd(first);
      if (line > first) {
        if (indent < column || (indent == column && !text.startsWith("- ", first))) {
          break;
        }
        end = line;
      }
    }
    return end;
  }

  int lineEnd(int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }

  Matcher at(Pattern pattern, int start) {
    return pattern.matcher(text).region(start, Math.min(text.length(), start + LONGEST));
  }
}
