package lib.desktop;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Citation;
import lib.core.Sources;
import org.jspecify.annotations.Nullable;

/**
 * An answer as the app's Copy button writes it: Markdown, then perhaps a heading in the app's
 * language and a line for each source. It is read by shape, so that any language works.
 *
 * @param sources under the numbers that the text cites them by, or {@link Sources#NO_ID}
 */
public record ClipboardAnswer(String text, List<Citation> sources) {
  private static final Pattern NUMBERED =
      Pattern.compile("\\[(\\d{1,4})](?:\\s+(.*))?", Pattern.DOTALL);
  private static final Pattern HEADING =
      Pattern.compile("[#* ]{0,8}\\p{L}[\\p{L}\\p{M} ]{0,24}[*:： ]{0,5}");
  private static final Pattern KNOWN_HEADING =
      Pattern.compile("[#* ]{0,8}(Sources?|Citations|来源|情報源|Quellen|출처)[*:： ]{0,5}");

  public static ClipboardAnswer parse(String copied) {
    List<String> lines =
        (copied.startsWith("\uFEFF") ? copied.substring(1) : copied).lines().toList();
    Deque<Citation> sources = new ArrayDeque<>();
    int start = lines.size();
    for (int at = previous(lines, start); at >= 0; at = previous(lines, start)) {
      String line = lines.get(at).strip();
      int above = previous(lines, at);
      if (above >= 0
          && isUrl(unwrap(line))
          && NUMBERED.matcher(lines.get(above).strip()).matches()) {
        line = lines.get(above).strip() + " " + line;
        at = above;
      }
      Citation source = source(line);
      // Numbers that start again belong to a list in the answer itself.
      if (source == null || (!sources.isEmpty() && source.index() >= sources.getFirst().index())) {
        break;
      }
      sources.addFirst(source);
      start = at;
    }
    int heading = previous(lines, start);
    boolean headed = heading >= 0 && isHeading(lines, heading);
    if (sources.stream().allMatch(source -> source.url().isEmpty())) {
      return new ClipboardAnswer(join(lines), List.of());
    }
    return new ClipboardAnswer(
        join(lines.subList(0, headed ? heading : start)), List.copyOf(sources));
  }

  /** In an unknown language, a heading is a word or two between a blank line and the list. */
  private static boolean isHeading(List<String> lines, int at) {
    String line = lines.get(at).strip();
    return KNOWN_HEADING.matcher(line).matches()
        || (previous(lines, at) >= 0
            && lines.get(at - 1).isBlank()
            && at + 1 < lines.size()
            && !lines.get(at + 1).isBlank()
            && HEADING.matcher(line).matches());
  }

  private static int previous(List<String> lines, int before) {
    int at = before - 1;
    while (at >= 0 && lines.get(at).isBlank()) {
      at--;
    }
    return at;
  }

  /** A source without a URL, such as an uploaded file, must not hide those above it. */
  private static @Nullable Citation source(String line) {
    Matcher numbered = NUMBERED.matcher(line);
    if (!numbered.matches()) {
      return null;
    }
    int number = Integer.parseInt(numbered.group(1));
    String rest = Objects.requireNonNullElse(numbered.group(2), "");
    int link = rest.lastIndexOf("](");
    if (link > 0 && rest.endsWith(")") && isUrl(rest.substring(link + 2, rest.length() - 1))) {
      String url = rest.substring(link + 2, rest.length() - 1);
      String shown = rest.substring(0, link);
      String title =
          shown.endsWith("[" + url)
              ? shown.substring(0, shown.length() - url.length() - 1)
              : shown.replaceFirst("\\[", "");
      return new Citation(number, title.strip(), url);
    }
    int space = Math.max(rest.lastIndexOf(' '), rest.lastIndexOf('\t'));
    String url = unwrap(rest.substring(space + 1));
    return isUrl(url)
        ? new Citation(number, rest.substring(0, space + 1).strip(), url)
        : new Citation(number, rest, "");
  }

  private static String unwrap(String word) {
    return word.startsWith("<") && word.endsWith(">") ? word.substring(1, word.length() - 1) : word;
  }

  static boolean isUrl(String word) {
    return (word.startsWith("https://") || word.startsWith("http://"))
        && word.chars().noneMatch(Character::isWhitespace);
  }

  private static String join(List<String> lines) {
    return String.join("\n", lines.stream().dropWhile(String::isBlank).toList()).stripTrailing();
  }

  public Sources.Cited cited() {
    Sources all = new Sources();
    sources.forEach(all::add);
    return all.cite(text);
  }
}
