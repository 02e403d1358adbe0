package lib.agent;

import static lib.agent.SecretValues.JUDGED_CHARS;
import static lib.agent.SecretValues.QUOTE;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Marks the literal values that a text gives to names like {@code password}. */
final class NamedSecrets {
  private static final WordFinder HINTS =
      new WordFinder(
          List.of("pass pw psk _pat secret token key auth cred sig cookie".split(" ", -1)));

  /** Files in which a bare word is an expression. In all others it is a value. */
  private static final Set<String> CODE =
      Set.of(
          ("java kt kts scala groovy gradle clj py pyi js jsx mjs cjs ts tsx mts cts vue svelte go"
               + " rs rb php c h cc cpp cxx hpp ino cs vb fs m mm swift dart lua pl r jl ex exs erl"
               + " el hs ml zig nim sol sql tf proto graphql astro css scss")
              .split(" ", -1));

  private static final String TYPE =
      "(?: ?: ?[\\w&.\\[\\]|?' ]{1,30}?| [a-z]{1,10}|\\[\\d{0,4}]| \\{ get;[a-z; ]{0,20}})";

  /** What can stand between a name and its value. */
  private static final Pattern LINK =
      Pattern.compile(
          String.join(
              "|",
              // name: X then value: Y, as in Kubernetes, Spring, .NET, Android and CloudFormation
              "(?<pair>"
                  + QUOTE
                  + "?,?\\s{1,80}"
                  + QUOTE
                  + "?[\\w:]{0,12}(?:[Vv]alue|default)"
                  + QUOTE
                  + "? ?[:=] ?)",
              "(?<tag>(?:(?:</[\\w-]{1,20}|[\"'])>\\s{0,80}<(?:string|[\\w-]{0,12}value)"
                  + "|[\"']?(?: [^<>\\n]{0,80}[\"'])?)>\\s{0,80}"
                  + "(?:<!\\[CDATA\\[)?)(?=[^<]{1,4000}+</|[^<]{1,4000}]]>)",
              "(?<compared>" + QUOTE + "?]?\\s{0,9}[!=]==?[ \\t]{0,9})",
              "(?<set>(?:\\*\\*|"
                  + QUOTE
                  + ")?(?:]|\\)(?!:| =>))?(?:"
                  + TYPE
                  + "(?= =))?[ \\t]{0,80}(?:=>|:[=-]|\\?=|\\?\\?=?|\\|\\|=?|<-|=|:\\*\\*(?="
                  + " )|:(?!:)|or(?= [\"']))[ \\t]{0,80})",
              "(?<argument>" + QUOTE + ",\\s{0,80}(?:default ?= ?)?|" + QUOTE + "?\\n {0,80}- )",
              "(?<call>\\(\\s{0,80})",
              "(?<space>" + QUOTE + "(?= \\{)[ ]|[ \\t]{1,80})"));

  private static final Pattern NAME_FIELD = Pattern.compile("(?i)(?:name|key)\"? ?[:=] ?[\"']?\\z");

  /** The same pair with its value first. It is matched against the text before the name. */
  private static final Pattern VALUE_BEFORE =
      Pattern.compile(
          "(?i)value\"? ?[:=] ?[\"']?([^\\n\"']++)[\"']?,?\\s++\"?" + NAME_FIELD.pattern());

  private static final Pattern ELEMENT = Pattern.compile("(?:[<:]|(?:name|key)(?:>|=[\"']))\\z");
  private static final Pattern FIRST_WORD =
      Pattern.compile("(?i)\\b(?:api|secret|access|license) \\z");
  private static final Pattern WORD =
      Pattern.compile(
          "(?:" + Credentials.SCHEME + ")?(?:\\\\ |[^\\s\"'`]){1," + JUDGED_CHARS + "}+");
  private static final Pattern CONNECTION_FIELD = Pattern.compile("[^\\n\"';]{1,99}+(?=;)");
  private static final Pattern GENERATED =
      Pattern.compile("[\\w.~+/=-]{16," + JUDGED_CHARS + "}+(?!\\()");
  private static final Pattern PIN = Pattern.compile("\\d{4,40}+\\b");
  private static final Pattern AFTER_STRING = Pattern.compile(" ?(?:[-+,.;%&|>)\\]}]|\\n|$)");
  private static final Pattern NEXT_FIELD =
      Pattern.compile("[&;][\\w ]{1,40}=|;[A-Z][a-z]++$|\\\\n|[,;)}\\\\]++$");
  private static final Pattern ASSIGNED = Pattern.compile("[=:][ \\t]{0,80}+[\"']?([^\\s\"']++)");
  private static final Pattern LINE_OPENING =
      Pattern.compile("[\\s#;!-]*+|\\s*+(?:ENV|#define|export) ");
  private static final Pattern SETS_BY_SPACE =
      Pattern.compile("\\s*+|(?:.*\\s)?(?:ENV|setenv|set(?: -\\w++)*+|login \\S++) ");
  private static final Pattern COMMENT = Pattern.compile("\\s*+(?:#(?!define)|//|/?\\*|[%!]\\w)");
  private static final Pattern LAST_ARGUMENT = Pattern.compile("[^,\\n]*\\)");
  private static final Pattern EXPRESSION =
      Pattern.compile(
          "(?:await |new )?[\\w.]++(?:\\(.*\\)|\\[.*]|\\()[;,]?|(?:process|os)\\.env.*|await|new");
  private static final Pattern SECRET_DATA = Pattern.compile("(?m)^(?:data|stringData):$");
  private static final int LONGEST_NAME = 100;
  private static final int LONGEST_OBJECT = 2000;

  private final String text;
  private final SecretValues values;
  private final boolean isCode;
  private final boolean isShell;
  private final boolean isProse;
  private final boolean isFileOfSecrets;

  /** How far {@link #readUpTo} has come, where that line starts, and the quote open there. */
  private int read;

  private int lineStart;
  private char openQuote;

  NamedSecrets(String fileName, String text, BitSet secret) {
    this.text = text;
    isCode = CODE.contains(fileName.substring(fileName.lastIndexOf('.') + 1));
    isShell = fileName.endsWith("sh");
    isProse = fileName.matches(".*\\.(md|mdx|rst|adoc|txt|html?)");
    isFileOfSecrets = fileName.matches("(.*[._-])?(env|secrets?|credentials?|keys)([._-].*)?");
    values = new SecretValues(text, secret, isCode);
  }

  void mark(Runnable pace) {
    for (int at = HINTS.next(text, 0); at >= 0; ) {
      pace.run();
      int start = at;
      int end = at;
      while (start > 0 && at - start < LONGEST_NAME && isInName(text.charAt(start - 1))) {
        start--;
      }
      // After an escaped line break, the n is no part of the name.
      start += start < at && text.startsWith("\\n", start - 1) ? 1 : 0;
      while (end < text.length() && isInName(text.charAt(end))) {
        end++;
      }
      at =
          HINTS.next(text, end - start > LONGEST_NAME ? end : Math.max(end, markAfter(start, end)));
    }
    Matcher assigned = ASSIGNED.matcher(text);
    while (isFileOfSecrets && assigned.find()) {
      values.mark(SecretName.POSSIBLE, assigned.start(1), assigned.end(1));
    }
    if (text.contains("kind: Secret\n")) {
      markKubernetesSecrets();
    }
  }

  private static boolean isInName(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '-';
  }

  /** All the data of such a document is secret, whatever its names. */
  private void markKubernetesSecrets() {
    for (int start = 0, end; start < text.length(); start = end + 1) {
      end = text.indexOf("\n---", start);
      end = end < 0 ? text.length() : end;
      Matcher data = SECRET_DATA.matcher(text).region(start, end);
      boolean isSecret = text.indexOf("kind: Secret", start, end) >= 0;
      while (isSecret && data.find()) {
        int close = Math.min(end, values.blockEnd(data.end(), 0));
        for (int line = data.end(); line < close; line = values.lineEnd(line + 1)) {
          int lineEnd = values.lineEnd(line + 1);
          int colon = text.indexOf(": ", line, lineEnd);
          values.mark(SecretName.SURE, colon < 0 ? line : colon + 2, lineEnd);
        }
      }
    }
  }

  /** Marks the value that goes with this name, if one does. Returns where the search goes on. */
  private int markAfter(int start, int end) {
    String name = text.substring(start, end);
    if (!isCode) {
      Matcher first = before(FIRST_WORD, start, 8);
      name = name.equalsIgnoreCase("key") && first.find() ? first.group() + name : name;
      Matcher earlier = before(VALUE_BEFORE, start, JUDGED_CHARS);
      if (!isProse && before(NAME_FIELD, start, 8).find() && earlier.find()) {
        values.mark(SecretName.of(name), earlier.start(1), earlier.end(1));
      }
    }
    Matcher link = values.at(LINK, end);
    if (!link.lookingAt()) {
      return end;
    }
    int value = link.end();
    Matcher string = values.at(SecretValues.STRING, value);
    boolean isQuoted = string.lookingAt();
    boolean isSet = link.start("set") >= 0 || link.start("pair") >= 0;
    boolean isTag = link.start("tag") >= 0;
    // Only a name in quotes opens a block without an assignment, as a Terraform variable does.
    if (text.startsWith("{", value) && (isSet || text.charAt(end) == '"')) {
      int close = text.indexOf('}', value, Math.min(text.length(), value + LONGEST_OBJECT));
      values.markMembers(name, value, Math.max(value, close));
    }
    if (!isQuoted
        && !isSet
        && !isTag
        && (isCode || (link.start("space") < 0 && !name.startsWith("--")))) {
      return end;
    }
    readUpTo(start);
    // In shown ? "password" : "text", the colon assigns nothing.
    boolean isChoice =
        text.startsWith("? ", start - 3)
            || (isCode && text.startsWith(" ", start - 1) && text.startsWith("\" : ", end));
    boolean assigns =
        !isChoice
            && (isTag
                ? before(ELEMENT, start, 6).find()
                : isSet || givesValue(link, name, start, isQuoted));
    SecretName kind = assigns ? SecretName.of(name) : SecretName.POSSIBLE;
    if (isTag) {
      return values.mark(
          kind, value, text.indexOf(text.startsWith("[", value - 1) ? "]]>" : "<", value));
    }
    if (!isQuoted) {
      return markUnquoted(name, kind, start, link);
    }
    char quote = string.group("quote").charAt(0);
    // In "password=" + password, the quote ends a string and does not begin one.
    boolean closes =
        quote == openQuote
            && text.charAt(end) != openQuote
            && values.at(AFTER_STRING, string.end()).lookingAt();
    return closes || (isShell && quote == '`') ? end : values.markStrings(kind, string);
  }

  private int markUnquoted(String name, SecretName kind, int start, Matcher link) {
    int value = link.end();
    boolean isSet = link.start("set") >= 0 || link.start("pair") >= 0;
    boolean opensLine = opensWith(LINE_OPENING, start);
    if (!isCode && isSet && values.opensBlock(value)) {
      boolean isPair = link.start("pair") >= 0;
      int key = isPair ? text.lastIndexOf(' ', value - 2) + 1 : start;
      return opensLine || isPair
          ? values.markBlock(name, value, key - text.lastIndexOf('\n', key) - 1)
          : value;
    }
    if (kind == SecretName.POSSIBLE || (isCode && !isLiteralInCode(name, kind, link))) {
      Matcher word = values.at(GENERATED, value);
      return word.lookingAt() ? values.mark(SecretName.POSSIBLE, value, word.end()) : value;
    }
    if (!isCode && !isShell && opensLine && isSet) {
      int end = values.lineEnd(value);
      // A properties file goes on after a backslash. A Dockerfile puts a space before it.
      while (end < text.length() && text.charAt(end - 1) == '\\' && text.charAt(end - 2) != ' ') {
        end = values.lineEnd(end + 1);
      }
      return markBare(name, kind, value, end, false);
    }
    Matcher field = values.at(CONNECTION_FIELD, value);
    Matcher word =
        text.startsWith(";", start - 1) && field.lookingAt() ? field : values.at(WORD, value);
    return word.lookingAt() ? markBare(name, kind, value, word.end(), true) : value;
  }

  /** A bare word in code is an expression, except in a string, in a comment or as a number. */
  private boolean isLiteralInCode(String name, SecretName kind, Matcher link) {
    boolean isTight = text.charAt(link.start()) == '=';
    if (kind != SecretName.SURE || openQuote != 0) {
      return kind == SecretName.SURE && isTight;
    }
    if (!isComment()) {
      return name.matches("(?i).*pass.*") && values.at(PIN, link.end()).lookingAt();
    }
    Matcher word = values.at(WORD, link.end());
    return (isTight && isUpperCase(name))
        || (word.lookingAt() && word.group().matches("[^(\\[]*\\d.*"));
  }

  /** Whether a link other than an assignment says that what follows is the name's value. */
  private boolean givesValue(Matcher link, String name, int start, boolean isQuoted) {
    if (link.start("compared") >= 0) {
      return name.matches("(?i).*pass.*");
    }
    if (name.startsWith("-") && (name.startsWith("--") || !isProse)) {
      return !text.startsWith("-", link.end()) && !text.startsWith("\"-", link.end());
    }
    if (link.start("argument") >= 0) {
      return text.startsWith("(", start - 2) && values.at(LAST_ARGUMENT, link.end()).lookingAt();
    }
    if (link.start("call") >= 0) {
      return name.matches("(?i)(.*\\.)?((set|with)\\w+|password|api_?key|secret\\w*)");
    }
    if (isQuoted) {
      boolean inSentence = isProse || openQuote != 0 || isComment() || name.equals("pass");
      return isUpperCase(name) || (!inSentence && "\"'".indexOf(text.charAt(link.end())) >= 0);
    }
    Matcher word = values.at(WORD, link.end());
    return word.lookingAt() && text.startsWith("\n", word.end()) && opensWith(SETS_BY_SPACE, start);
  }

  /** {@code inLine} says that other fields may follow, as in a URL or a connection string. */
  private int markBare(String name, SecretName kind, int start, int end, boolean inLine) {
    String whole = text.substring(start, end).stripTrailing();
    Matcher field = NEXT_FIELD.matcher(whole);
    String value = inLine && field.find() ? whole.substring(0, field.start()) : whole;
    if ("[{".contains(value)
        || EXPRESSION.matcher(whole).matches()
        || Credentials.isPlaceholder(whole)
        // Code that a page quotes passes a value on under the same name.
        || (isProse && ("." + value).endsWith("." + name.substring(name.lastIndexOf('.') + 1)))) {
      return start;
    }
    return values.mark(kind, start, start + value.length());
  }

  private static boolean isUpperCase(String name) {
    return name.equals(name.toUpperCase(Locale.ROOT));
  }

  private boolean isComment() {
    return values.at(COMMENT, lineStart).lookingAt();
  }

  private boolean opensWith(Pattern opening, int start) {
    return start - lineStart < LONGEST_NAME
        && opening.matcher(text).region(lineStart, start).matches();
  }

  private Matcher before(Pattern pattern, int end, int reach) {
    return pattern.matcher(text).region(Math.max(0, end - reach), end);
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
}
