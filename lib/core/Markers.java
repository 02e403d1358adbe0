package lib.core;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the citation markers in Markdown, such as {@code [4]} and {@code [web:4]}, and never the
 * look-alikes in code, maths and links. Text may arrive in any pieces: what cannot be judged yet is
 * held back. Time is linear in the text.
 */
public final class Markers {
  /** Says what a marker becomes. */
  public interface Rewriter {
    /**
     * Returns the new text, or null to hold everything from here until the text is whole.
     *
     * @param labelled whether it was written with {@code web:}, so that it is surely a marker
     */
    @Nullable String rewrite(int number, boolean labelled);

    /**
     * As {@link #rewrite}, for a form such as {@code [1, 2]}, which might also be an interval.
     *
     * @param sure whether it hangs on the end of a sentence or on a marker, as only citations do
     */
    default @Nullable String list(String written, List<Integer> numbers, boolean sure) {
      return written;
    }
  }

  private static final int WAIT = -1;
  private static final int NONE = -2;
  private static final int HELD = Integer.MAX_VALUE;
  private static final int LINK_REACH = 2000;
  private static final String PARAGRAPH_END = "\n\n";
  private static final Pattern MARKER =
      Pattern.compile("\\[(?:([1-9]\\d{0,4}|0)|(web: ?\\d{1,5}(?:, ?(?:web: ?)?\\d{1,5}){0,30}))]");
  private static final Pattern DEFINITION =
      Pattern.compile("(?m)^ {0,3}(\\[\\d{1,5}]): *<?\\w+://");

  private final Rewriter rewriter;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder out = new StringBuilder();
  private final CodeBlocks blocks = new CodeBlocks();
  private final Matcher marker = MARKER.matcher(text);
  private final Map<String, Integer> searchedTo = new HashMap<>();
  private final Set<String> linkLabels = new HashSet<>();
  private int at;
  private int retryAt;
  private int lineJudged = -1;
  private int markerEnd = -1;
  private boolean inUrl;
  private boolean whole;

  public Markers(Rewriter rewriter) {
    this.rewriter = rewriter;
  }

  /** The numbers that a whole text cites. */
  public static Set<Integer> numbersIn(String text) {
    Set<Integer> numbers = new TreeSet<>();
    Rewriter gather =
        new Rewriter() {
          @Override
          public String rewrite(int number, boolean labelled) {
            return labelled ? "" : list("", List.of(number), true);
          }

          @Override
          public String list(String written, List<Integer> listed, boolean sure) {
            numbers.addAll(listed);
            return "";
          }
        };
    new Markers(gather).finish(text);
    return numbers;
  }

  /** Takes more text and returns as much as is now settled. */
  public String feed(String more) {
    text.append(more);
    while (at < text.length() && text.length() >= retryAt) {
      int next = step();
      if (next == WAIT) {
        // A long undecided stretch is looked at again only once it has doubled.
        int pending = text.length() - at;
        retryAt = Math.max(retryAt, pending > LINK_REACH ? text.length() + pending : 0);
        break;
      }
      at = next;
    }
    String settled = out.toString();
    out.setLength(0);
    return settled;
  }

  /** Has the next {@link #feed} ask again about a marker that the rewriter held. */
  void retry() {
    retryAt = retryAt == HELD ? 0 : retryAt;
  }

  /** Takes the last of the text and returns all that has not been returned. */
  public String finish(String last) {
    whole = true;
    retryAt = 0;
    text.append(last);
    if (text.indexOf("]:") >= 0) {
      DEFINITION.matcher(text).results().forEach(found -> linkLabels.add(found.group(1)));
    }
    return feed("");
  }

  private int step() {
    if (lineJudged != at && (at == 0 || text.charAt(at - 1) == '\n')) {
      int end = find("\n", at);
      if (end == WAIT && !blocks.isSurelyProse(text, at)) {
        return WAIT;
      }
      int next = end < 0 ? text.length() : end + 1;
      lineJudged = at;
      if (blocks.isCode(text.substring(at, next))) {
        return copy(next);
      }
    }
    char c = text.charAt(at);
    inUrl = c > ' ' && c < 127 && c != '`' && c != '|' && (inUrl || follows("://"));
    if (c == '[') {
      return bracket();
    }
    if (c == '【') {
      return !whole && text.length() - at < "【999】".length() ? WAIT : list();
    }
    if (inUrl || (c != '`' && c != '\\' && c != '$')) {
      return copy(inUrl || c == '\n' ? at + 1 : plainEnd());
    }
    if (at + 1 == text.length()) {
      return whole ? copy(at + 1) : WAIT;
    }
    char next = text.charAt(at + 1);
    if (c == '`') {
      int run = runEnd(at);
      return run == text.length() && !whole ? WAIT : span(run, text.substring(at, run));
    }
    if (c == '\\') {
      return next == '(' || next == '[' ? span(at + 2, next == '(' ? "\\)" : "\\]") : copy(at + 2);
    }
    return next == '$' ? span(at + 2, "$$") : dollar(next);
  }

  /** The next character that could matter. A slash is one, as an address may begin after it. */
  private int plainEnd() {
    int end = at + 1;
    if (text.charAt(at) != '/') {
      while (end < text.length() && "\n[【`\\$/".indexOf(text.charAt(end)) < 0) {
        end++;
      }
    }
    return end;
  }

  /** Copies through the closer if the paragraph has one, else only the opener. */
  private int span(int openerEnd, String closer) {
    int close = find(closer, openerEnd);
    int limit = find(PARAGRAPH_END, openerEnd);
    if (close >= 0 && (limit < 0 || close < limit)) {
      boolean stray =
          closer.equals("$$")
              ? !startsLine() && Lookalikes.isProse(text, openerEnd, close)
              : closer.charAt(0) == '`' && Lookalikes.crossesBlocks(text, openerEnd, close);
      return copy(stray ? openerEnd : close + closer.length());
    }
    return close == WAIT && limit == WAIT ? WAIT : copy(openerEnd);
  }

  /** Tells {@code $a[1]$} from prices: maths hugs its signs, and no price follows the second. */
  private int dollar(char first) {
    boolean price = Character.isDigit(first);
    for (int i = at + 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || i - at > (price ? 40 : LINK_REACH) || Character.isWhitespace(first)) {
        return copy(at + 1);
      }
      if (c == '$') {
        if (i + 1 == text.length() && !whole) {
          return WAIT;
        }
        char before = text.charAt(i - 1);
        boolean closes =
            !Character.isWhitespace(before)
                && !(price && Character.isUpperCase(before))
                && !(i + 1 < text.length() && startsPrice(text.charAt(i + 1)))
                && !Lookalikes.isProse(text, at + 1, i);
        return copy(closes ? i + 1 : at + 1);
      }
    }
    return whole ? copy(at + 1) : WAIT;
  }

  private int bracket() {
    int link = linkEnd();
    if (link == WAIT) {
      return WAIT;
    }
    boolean isMarker = marker.region(at, text.length()).lookingAt();
    if (link != NONE && !(isMarker && Lookalikes.isRemark(text.substring(marker.end(), link)))) {
      return copy(link);
    }
    if (!isMarker) {
      return inUrl && !follows(".") && markerEnd != at ? copy(at + 1) : list();
    }
    int end = marker.end();
    char after = end < text.length() ? text.charAt(end) : ' ';
    boolean partOfUrl = inUrl && ("=&/#>".indexOf(after) >= 0 || isAsciiWord(after));
    if (partOfUrl || linkLabels.contains(marker.group())) {
      return copy(end);
    }
    // "[text][1]" and "[1]: ..." are a link only if the label is defined, which shows at the end.
    boolean mayBeLink = (follows("]") && markerEnd != at) || (lineJudged == at && after == ':');
    return replace(end, mayBeLink && !whole ? null : rewritten());
  }

  private int list() {
    Matcher list = Lookalikes.LIST.matcher(text).region(at, text.length());
    List<Integer> numbers = list.lookingAt() ? Lookalikes.numbers(list.group()) : List.of();
    if (numbers.isEmpty()) {
      return copy(at + 1);
    }
    boolean sure = markerEnd == at || (at > 0 && ".!?。！？".indexOf(text.charAt(at - 1)) >= 0);
    return replace(list.end(), rewriter.list(list.group(), numbers, sure));
  }

  private int replace(int end, @Nullable String rewritten) {
    if (rewritten == null) {
      retryAt = whole ? 0 : HELD;
      return whole ? copy(end) : WAIT;
    }
    out.append(rewritten);
    markerEnd = end;
    return end;
  }

  private @Nullable String rewritten() {
    if (marker.group(1) != null) {
      return rewriter.rewrite(Integer.parseInt(marker.group(1)), false);
    }
    StringBuilder all = new StringBuilder();
    for (String part : marker.group(2).split(",", -1)) {
      String one = rewriter.rewrite(Integer.parseInt(part.replace("web:", "").strip()), true);
      if (one == null) {
        return null;
      }
      all.append(one);
    }
    return all.toString();
  }

  /** The end of the {@code [text](target)} that starts here. */
  private int linkEnd() {
    int depth = 0;
    boolean inTarget = false;
    boolean titled = false;
    for (int i = at; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n' || i - at > LINK_REACH || depth > 8) {
        return NONE;
      }
      if (i + 1 == text.length() && !whole) {
        return WAIT;
      }
      char next = i + 1 < text.length() ? text.charAt(i + 1) : ' ';
      if (inTarget && c == ' ' && !titled) {
        titled = next == '"';
        if (!titled) {
          return NONE;
        }
      } else if (c == (inTarget ? '(' : '[')) {
        depth++;
      } else if (c == (inTarget ? ')' : ']') && --depth == 0) {
        if (inTarget || next != '(') {
          return inTarget ? i + 1 : NONE;
        }
        inTarget = true;
      }
    }
    return whole ? NONE : WAIT;
  }

  /** The next {@code needle}, remembering how far it looked so that nothing is searched twice. */
  private int find(String needle, int from) {
    boolean ticks = needle.charAt(0) == '`';
    int start = Math.max(from, searchedTo.getOrDefault(needle, 0));
    int found = text.indexOf(needle, start);
    // Only a run of exactly the same length closes inline code.
    while (ticks
        && found >= 0
        && (text.charAt(found - 1) == '`' || runEnd(found) - found != needle.length())) {
      found = text.indexOf(needle, runEnd(found));
    }
    searchedTo.put(
        needle, found >= 0 ? found : Math.max(start, text.length() - needle.length() + 1));
    if (found >= 0 && (whole || !ticks || runEnd(found) < text.length())) {
      return found;
    }
    return whole ? NONE : WAIT;
  }

  private int runEnd(int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) == '`') {
      end++;
    }
    return end;
  }

  private boolean follows(String before) {
    for (int i = 0; i < before.length(); i++) {
      int position = at - before.length() + i;
      if (position < 0 || text.charAt(position) != before.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private boolean startsLine() {
    int start = at;
    while (start > 0 && text.charAt(start - 1) == ' ') {
      start--;
    }
    return start == 0 || text.charAt(start - 1) == '\n';
  }

  /** As in {@code $5} and {@code $MSFT}. */
  private static boolean startsPrice(char c) {
    return Character.isDigit(c) || (c >= 'A' && c <= 'Z');
  }

  private static boolean isAsciiWord(char c) {
    return c < 127 && Character.isLetterOrDigit(c);
  }

  private int copy(int end) {
    out.append(text, at, end);
    return end;
  }
}
