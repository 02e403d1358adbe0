package lib.agent;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Marks the literal values that a text gives to names like {@code password}. Under a name that
 * plainly means a secret every literal is marked. Under one that only may, such as {@code cacheKey}
 * or {@code tokenUrl}, the value must also look random.
 */
final class NamedSecrets {
  private static final WordFinder HINTS =
      new WordFinder(
          List.of("pass", "pwd", "secret", "token", "key", "auth", "cred", "sig", "cookie"));

  /** For a name in lower case, with {@code _} between its words. */
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?:pass(?:word|wd|_?phrase)|secret|token|credential|authorization"
              + "|(?:^|_)(?:pwd|auth|creds)|(?:^|_|require)pass"
              + "|(?:api|access|secret|private|signing|encryption|master|license|auth|app|account"
              + "|subscription|service|admin)_?key)"
              + "s?(?:_?(?:\\d+|prod|production|dev|test|staging|live|old|new|value|base|hash))*$");

  /** Files in which a bare word is an expression. In all others it is a value. */
  private static final Set<String> CODE =
      Set.of(
          ("java kt kts scala groovy gradle clj py pyi js jsx mjs cjs ts tsx mts vue svelte go rs"
                  + " rb php c h cc cpp hpp cs fs m mm swift dart lua pl r jl ex exs erl hs ml zig"
                  + " nim sql tf proto graphql css scss ipynb")
              .split(" ", -1));

  private static final String QUOTE = "(?:\\\\?[\"'`])";
  private static final String TYPE = "(?: ?: ?[\\w&.\\[\\]|?' ]{1,30}?| [a-z]{1,10}|\\[\\d{0,4}])";

  /** What can stand between a name and its value. */
  private static final Pattern LINK =
      Pattern.compile(
          String.join(
              "|",
              // name: X then value: Y, as in Kubernetes, Spring, .NET and property lists
              "(?<pair>" + QUOTE + "?,?\\s{1,80}" + QUOTE + "?value" + QUOTE + "? ?[:=] ?)",
              "(?<tag>(?:</key>\\s{0,80}<string|\"?(?: [^<>\\n]{0,80}\")?)>\\s{0,80}"
                  + "(?:<!\\[CDATA\\[)?)(?=[^<]{1,4000}+</|[^<]{1,4000}]]>)",
              "(?<compared>" + QUOTE + "?]?\\s{0,9}[!=]==?[ \\t]{0,9})",
              "(?<set>"
                  + QUOTE
                  + "?(?:]|\\)(?!:))?(?:"
                  + TYPE
                  + "(?= =))?[ \\t]{0,80}"
                  + "(?:=>|:[=-]|\\?=|\\?\\?|\\|\\||=|:(?!:)|or(?= [\"']))[ \\t]{0,80})",
              "(?<argument>" + QUOTE + ",\\s{0,80})",
              "(?<call>\\(\\s{0,80})",
              "(?<space>[ \\t]{1,80})"));

  private static final Pattern QUOTED =
      Pattern.compile(
          "(?:\\n\\s{0,80}+(?!\"\"\"|'''))?(?:[A-Za-z@]{1,2}(?=[\"']))?(\"\"\"|'''|" + QUOTE + ")");
  private static final Pattern BLOCK = Pattern.compile("[|>][+-]?[ \\t]*+(?=\\n)|(?=\\n *+- )");

  /** Only the start of a long word is judged, or a minified file would be read over and over. */
  private static final int JUDGED_CHARS = 200;

  private static final Pattern WORD =
      Pattern.compile("(?:(?:Bearer|Basic) )?[^\\s\"'`]{1," + JUDGED_CHARS + "}+");
  private static final Pattern GENERATED =
      Pattern.compile("[\\w.~+/=-]{16," + JUDGED_CHARS + "}+(?!\\()");
  private static final Pattern AFTER_STRING = Pattern.compile(" ?(?:[-+,.;%)\\]}]|\\n|$)");
  private static final Pattern NEXT_FIELD =
      Pattern.compile("[&;][\\w ]{1,40}=|;[A-Z][a-z]++$|\\\\n|[,;)}\\\\]++$");
  private static final Pattern ASSIGNED = Pattern.compile("[=:][ \\t]{0,80}+[\"']?([^\\s\"']++)");
  private static final Pattern LINE_OPENING = Pattern.compile("[\\s#;!-]*+|\\s*+(?:ENV|#define) ");
  private static final Pattern LAST_ARGUMENT = Pattern.compile("[^,\\n]*\\)");

  private static final Pattern EXPRESSION =
      Pattern.compile(
          "(?:await |new )?[\\w.]++(?:\\(.*\\)|\\[.*]|\\()[;,]?|(?:process|os)\\.env.*");

  private static final int LONGEST_NAME = 100;
  private static final int LONGEST_VALUE = 20_000;

  private final String text;
  private final BitSet secret;
  private final boolean isCode;
  private final boolean isShell;
  private final boolean isFileOfSecrets;

  /** How far {@link #readUpTo} has come, where that line starts, and the quote open there. */
  private int read;

  private int lineStart;
  private char openQuote;

  NamedSecrets(String fileName, String text, BitSet secret) {
    this.text = text;
    this.secret = secret;
    isCode = CODE.contains(fileName.substring(fileName.lastIndexOf('.') + 1));
    isShell = fileName.endsWith("sh");
    isFileOfSecrets = fileName.matches("(.*[._-])?(env|secrets?|credentials?|keys)([._-].*)?");
  }

  void mark(Runnable pace) {
    for (int at = HINTS.next(text, 0); at >= 0; ) {
      pace.run();
      int start = at;
      int end = at;
      while (start > 0 && at - start < LONGEST_NAME && isInName(text.charAt(start - 1))) {
        start--;
      }
      while (end < text.length() && isInName(text.charAt(end))) {
        end++;
      }
      at =
          HINTS.next(text, end - start > LONGEST_NAME ? end : Math.max(end, markAfter(start, end)));
    }
    Matcher assigned = ASSIGNED.matcher(text);
    while (isFileOfSecrets && assigned.find()) {
      markIf(false, assigned.start(1), assigned.end(1));
    }
  }

  private static boolean isInName(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '-';
  }

  /** Marks the value that follows this name, if one does. Returns where the search goes on. */
  private int markAfter(int start, int end) {
    Matcher link = at(LINK, end);
    if (!link.lookingAt()) {
      return end;
    }
    int value = link.end();
    Matcher quoted = at(QUOTED, value);
    boolean isQuoted = quoted.lookingAt();
    boolean isSet = link.start("set") >= 0 || link.start("pair") >= 0;
    boolean isTag = link.start("tag") >= 0;
    if (!isQuoted && !isSet && !isTag && (isCode || link.start("space") < 0)) {
      return end;
    }
    readUpTo(start);
    String name = text.substring(start, end);
    boolean opensLine =
        start - lineStart < LONGEST_NAME
            && LINE_OPENING.matcher(text).region(lineStart, start).matches();
    // In shown ? "password" : "text", the colon assigns nothing.
    boolean isChoice = text.startsWith("? ", start - 3);
    boolean sure =
        isSecretName(name)
            && !isChoice
            && (isSet || isTag || givesValue(link, name, start, isQuoted));
    if (isTag) {
      int close = text.indexOf(text.startsWith("[", value - 1) ? "]]>" : "<", value);
      boolean namesElement =
          Stream.of("<", "<key>", "name=\"", "key=\"")
              .anyMatch(before -> text.startsWith(before, start - before.length()));
      return markIf(sure && (namesElement || text.startsWith(":", start - 1)), value, close);
    }
    if (isQuoted) {
      // In "password=" + password, the quote ends a string and does not begin one.
      boolean closes =
          quoted.group(1).charAt(0) == openQuote
              && text.charAt(end) != openQuote
              && at(AFTER_STRING, quoted.end()).lookingAt();
      return closes ? end : markIf(sure, quoted.end(), closing(quoted.group(1), quoted.end()));
    }
    Matcher block = at(BLOCK, value);
    if (!isCode && block.lookingAt()) {
      return markIf(sure, block.end(), endOfBlock(block.end(), start - lineStart));
    }
    boolean inString = openQuote != 0 && text.charAt(end) == '=';
    boolean isLiteral = sure && (!isCode || inString);
    Matcher word = at(isLiteral ? WORD : GENERATED, value);
    if (!word.lookingAt()) {
      return end;
    }
    if (!isLiteral) {
      return markIf(false, value, word.end());
    }
    if (!isCode && !isShell && opensLine && isSet) {
      int lineEnd = text.indexOf('\n', value);
      return markBare(value, lineEnd < 0 ? text.length() : lineEnd, false);
    }
    return markBare(value, word.end(), true);
  }

  /** Whether a link other than an assignment says that what follows is the name's value. */
  private boolean givesValue(Matcher link, String name, int start, boolean isQuoted) {
    if (link.start("compared") >= 0) {
      return name.matches("(?i).*pass.*");
    }
    if (link.start("argument") >= 0) {
      return name.startsWith("--")
          || (text.startsWith("(", start - 2) && at(LAST_ARGUMENT, link.end()).lookingAt());
    }
    if (link.start("call") >= 0) {
      return name.matches("(?i)(.*\\.)?((set|with)\\w+|password|api_?key|secret\\w*)");
    }
    Matcher word = at(WORD, link.end());
    boolean isLastWord = word.lookingAt() && text.startsWith("\n", word.end());
    return name.startsWith("--")
        || (isQuoted && name.equals(name.toUpperCase(Locale.ROOT)))
        || (isLastWord
            && text.substring(lineStart, Math.min(start, lineStart + 20)).matches("\\s*(ENV )?"));
  }

  private static boolean isSecretName(String name) {
    String words = name.replaceAll("(?<=[a-z])(?=[A-Z])|[.-]", "_").toLowerCase(Locale.ROOT);
    // A plural of token is nearly always a count or a parser's list.
    return !words.endsWith("tokens") && SECRET_NAME.matcher(words).find();
  }

  /** {@code inLine} says that other fields may follow, as in a URL or a connection string. */
  private int markBare(int start, int end, boolean inLine) {
    String value = text.substring(start, end).stripTrailing();
    Matcher field = NEXT_FIELD.matcher(value);
    if (value.isEmpty()
        || "[{".contains(value)
        || EXPRESSION.matcher(value).matches()
        || Credentials.isPlaceholder(value)) {
      return start;
    }
    return markIf(true, start, start + (inLine && field.find() ? field.start() : value.length()));
  }

  private int markIf(boolean sure, int start, int end) {
    String value = text.substring(start, end).strip();
    if (sure
        ? value.isEmpty() || Credentials.isPlaceholder(value)
        : !Credentials.looksRandom(value)) {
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

  /** Where the string ends that this quote opened; one that is left open ends with its line. */
  private int closing(String quote, int from) {
    boolean spansLines = quote.length() == 3 || quote.equals("`");
    int limit = Math.min(text.length(), from + LONGEST_VALUE);
    int at = from;
    while (at < limit && !text.startsWith(quote, at) && (spansLines || text.charAt(at) != '\n')) {
      at += text.charAt(at) == '\\' ? 2 : 1;
    }
    return Math.min(at, limit);
  }

  /** The end of the YAML lines that are indented further than their key. */
  private int endOfBlock(int from, int indent) {
    int at = from;
    int limit = Math.min(text.length(), from + LONGEST_VALUE);
    String deeper = "\n" + " ".repeat(Math.min(indent, LONGEST_NAME) + 1);
    while (at < limit && text.startsWith(deeper, at)) {
      int next = text.indexOf('\n', at + 1);
      at = next < 0 ? text.length() : next;
    }
    return at;
  }

  private void readUpTo(int position) {
    int from = position;
    while (from > read && text.charAt(from - 1) != '\n') {
      from--;
    }
    if (from > read) {
      lineStart = from;
      openQuote = 0;
    }
    for (; from < position; from++) {
      char c = text.charAt(from);
      if (c == '\\') {
        from++;
      } else if (openQuote == 0 ? c == '"' || c == '\'' || c == '`' : c == openQuote) {
        openQuote = openQuote == 0 ? c : 0;
      }
    }
    read = position;
  }

  private Matcher at(Pattern pattern, int start) {
    return pattern.matcher(text).region(start, Math.min(text.length(), start + LONGEST_VALUE));
  }
}
