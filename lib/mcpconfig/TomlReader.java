package lib.mcpconfig;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits TOML into its statements, so that one table can be changed without touching the rest. */
final class TomlReader {
  private static final int DEEPEST = 100;
  private static final Pattern BARE_KEY = Pattern.compile("[\\w-]++");
  private static final Pattern SCALAR =
      Pattern.compile("true|false|[+-]?(?:inf|nan)|[+-]?\\d[\\w:.+-]*+(?: \\d[\\w:.+-]*+)?");

  /**
   * A table's header or an assignment, with the end of its line.
   *
   * @param keys from the file's root
   * @param value null for a header
   */
  record Statement(
      int start, int end, List<String> keys, @Nullable Object value, boolean hasComment) {}

  /** A number, date or truth value, as it was written. */
  record Scalar(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  private final String text;
  private int at;
  private boolean sawComment;

  private TomlReader(String text) {
    this.text = text;
  }

  static List<Statement> read(String text) {
    return new TomlReader(text).statements();
  }

  /** Sets a value under dotted keys, making the tables on the way. */
  static void put(Map<String, Object> table, List<String> keys, Object value) {
    Map<String, Object> inner = table;
    for (String key : keys.subList(0, keys.size() - 1)) {
      Map<String, Object> copy = new LinkedHashMap<>();
      if (inner.get(key) instanceof Map<?, ?> old) {
        old.forEach((name, held) -> copy.put(name.toString(), held));
      }
      inner.put(key, copy);
      inner = copy;
    }
    inner.put(keys.getLast(), value);
  }

  private List<Statement> statements() {
    List<Statement> statements = new ArrayList<>();
    List<String> table = List.of();
    for (skipBlankLines(); at < text.length(); skipBlankLines()) {
      int start = at;
      sawComment = false;
      Object value = null;
      List<String> keys = new ArrayList<>();
      if (take("[")) {
        boolean array = take("[");
        table = keys();
        expect(array ? "]]" : "]");
        keys.addAll(table);
      } else {
        keys.addAll(table);
        keys.addAll(keys());
        expect("=");
        value = value(0);
      }
      skipToLineEnd();
      if (at < text.length() && !take("\r\n")) {
        expect("\n");
      }
      statements.add(new Statement(start, at, keys, value, sawComment));
    }
    return statements;
  }

  private List<String> keys() {
    List<String> keys = new ArrayList<>();
    do {
      skipSpace();
      keys.add(isAtQuote() ? string() : match(BARE_KEY));
      skipSpace();
    } while (keys.size() < DEEPEST && take("."));
    return keys;
  }

  private Object value(int depth) {
    skipSpace();
    if (depth > DEEPEST) {
      throw invalid();
    }
    if (take("[")) {
      List<Object> items = new ArrayList<>();
      each("]", () -> items.add(value(depth + 1)));
      return items;
    }
    if (take("{")) {
      Map<String, Object> table = new LinkedHashMap<>();
      each(
          "}",
          () -> {
            List<String> keys = keys();
            expect("=");
            put(table, keys, value(depth + 1));
          });
      return table;
    }
    return isAtQuote() ? string() : new Scalar(match(SCALAR));
  }

  private void each(String closer, Runnable item) {
    for (skipBlankLines(); !take(closer); skipBlankLines()) {
      item.run();
      skipBlankLines();
      if (!text.startsWith(closer, at)) {
        expect(",");
      }
    }
  }

  private String string() {
    String quote = text.substring(at, at + 1);
    boolean multiLine = text.startsWith(quote.repeat(3), at);
    String closer = multiLine ? quote.repeat(3) : quote;
    at += closer.length();
    var _ = multiLine && (take("\r\n") || take("\n"));
    StringBuilder content = new StringBuilder();
    // Quotes just before the closing three belong to the text.
    while ((multiLine && text.startsWith(closer + quote, at)) || !take(closer)) {
      if (at >= text.length() || (!multiLine && text.charAt(at) == '\n')) {
        throw invalid();
      }
      char c = text.charAt(at++);
      content.append(c == '\\' && quote.equals("\"") ? escaped(multiLine) : c);
    }
    return content.toString();
  }

  private String escaped(boolean multiLine) {
    if (multiLine && at < text.length() && Character.isWhitespace(text.charAt(at))) {
      while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
        at++;
      }
      return "";
    }
    String escape =
        match(
            Pattern.compile(
                "[btnfre\"\\\\]|x\\p{XDigit}{2}|(u|U000\\p{XDigit}|U0010)\\p{XDigit}{4}"));
    return escape.length() > 1
        ? Character.toString(Integer.parseInt(escape.substring(1), 16))
        : String.valueOf("\b\t\n\f\r\u001b\"\\".charAt("btnfre\"\\".indexOf(escape)));
  }

  private boolean isAtQuote() {
    return text.startsWith("\"", at) || text.startsWith("'", at);
  }

  private void skipSpace() {
    while (text.startsWith(" ", at) || text.startsWith("\t", at)) {
      at++;
    }
  }

  private void skipToLineEnd() {
    skipSpace();
    if (take("#")) {
      sawComment = true;
      int end = text.indexOf('\n', at);
      at = end < 0 ? text.length() : end;
    }
  }

  private void skipBlankLines() {
    do {
      skipToLineEnd();
    } while (take("\n") || take("\r\n"));
  }

  private String match(Pattern pattern) {
    Matcher found = pattern.matcher(text).region(at, text.length());
    if (!found.lookingAt()) {
      throw invalid();
    }
    at = found.end();
    return found.group();
  }

  private boolean take(String expected) {
    boolean found = text.startsWith(expected, at);
    at += found ? expected.length() : 0;
    return found;
  }

  private void expect(String expected) {
    if (!take(expected)) {
      throw invalid();
    }
  }

  private Document.Unfit invalid() {
    long line = 1 + text.chars().limit(at).filter(c -> c == '\n').count();
    return new Document.Unfit("it is not valid TOML at line " + line);
  }
}
