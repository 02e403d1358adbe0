package lib.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Marker;
import lib.core.Text;
import lib.host.Address;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.parser.Parser;

/** Markdown for a file that others open: no viewer finds in it a tag to run or an image to load. */
public final class SafeMarkdown {
  private static final Pattern SPECIAL =
      Pattern.compile(
          "[\\\\`*<>\\[\\]~]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|&(?=#?\\w+;)|^[-+#=|]|(?<=^\\d{1,9})[.)](?="
              + " |$)|#$");
  private static final Pattern TAG = Pattern.compile("(?i)<(?!br ?/?>|https?://)[a-z/!?]");
  private static final Pattern IMAGE_OR_ODD_LINK =
      Pattern.compile(
          "(?i)!(?=\\[)|(?<=])[(:](?=[\\s>]{0,80}+<?+(?!https?://)(?:[\\w+.\\\\-]{0,40}+[:&]|[/\\\\]{2}))");
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private SafeMarkdown() {}

  /** One line that shows just this text. */
  public static String literal(String text) {
    return SPECIAL.matcher(Text.oneLine(text)).replaceAll("\\\\$0");
  }

  /** The words, linked if the URL is a web address. */
  public static String link(String words, String url) {
    return Address.isWeb(url) ? "[" + literal(words) + "](" + target(url) + ")" : literal(words);
  }

  /** The URL without a character that could end a link or a table's cell. */
  private static String target(String url) {
    StringBuilder target = new StringBuilder();
    for (byte part : url.getBytes(UTF_8)) {
      boolean safe = part > ' ' && part < 127 && "()<>\\|\"`".indexOf(part) < 0;
      target.append(
          safe ? Character.toString(part) : "%" + HexFormat.of().withUpperCase().toHexDigits(part));
    }
    return target.toString();
  }

  /** The web address of each index that names exactly one page. */
  static Map<Integer, Citation> linkable(Answer answer) {
    Map<Integer, Citation> sources = new HashMap<>();
    answer.citations().forEach(source -> sources.put(source.index(), source));
    for (Citation source : answer.citations()) {
      if (!Address.isWeb(source.url()) || !source.equals(sources.get(source.index()))) {
        sources.remove(source.index());
      }
    }
    return sources;
  }

  /** The answer's text with its markers linked, and its tags and images made plain. */
  static String linked(Answer answer) {
    String linked = linked(answer, true);
    // A viewer may pair backticks otherwise than we did. Then safety outranks the look of code.
    return isInert(
            Parser.builder()
                .maxOpenBlockParsers(Markdown.DEEPEST)
                .maxInlineNesting(Markdown.DEEPEST)
                .build()
                .parse(linked))
        ? linked
        : linked(answer, false);
  }

  private static boolean isInert(Node node) {
    return switch (node) {
      case HtmlBlock block -> !TAG.matcher(block.getLiteral()).find();
      case HtmlInline tag -> !TAG.matcher(tag.getLiteral()).find();
      case Image _ -> false;
      case Link link
          when link.getDestination().contains(":") && !Address.isWeb(link.getDestination()) ->
          false;
      default -> Markdown.children(node).stream().allMatch(SafeMarkdown::isInert);
    };
  }

  private static String linked(Answer answer, boolean sparesCode) {
    String text = Text.printable(answer.text()).stripTrailing();
    Spans spans = new Spans(text, sparesCode);
    Node document = Markdown.parse(text);
    document.accept(spans);
    for (Matcher tag = TAG.matcher(text); tag.find(); ) {
      // A viewer that knows no TeX would read a tag in a formula, but a<b alone is none.
      int formulaEnd = spans.maths.nextClearBit(tag.start());
      if (!sparesCode
          || formulaEnd == tag.start()
          || text.indexOf('>', tag.start(), formulaEnd) >= 0) {
        spans.escape(tag.start());
      }
    }
    for (Matcher link = IMAGE_OR_ODD_LINK.matcher(text); link.find(); ) {
      spans.escape(link.start());
    }
    Map<Integer, Citation> sources = linkable(answer);
    Map<Integer, Marker> markers = new HashMap<>();
    Marker.in(text).forEach(marker -> markers.put(marker.start(), marker));
    StringBuilder linked = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      Marker marker = markers.get(at);
      if (marker == null
          || spans.code.get(at)
          || spans.maths.get(at)
          || spans.links.get(at)
          || spans.escaped.get(at)) {
        linked.append(spans.escaped.get(at) ? "\\" : "").append(text.charAt(at));
      } else {
        linked.append(marker(text.substring(at, marker.end()), marker.numbers(), sources));
        at = marker.end() - 1;
      }
    }
    // A fence that is left open would swallow the rest of the report.
    if (document.getLastChild() instanceof FencedCodeBlock open
        && open.getFenceCharacter() != null
        && open.getClosingFenceLength() == null) {
      linked.append('\n').append(open.getFenceCharacter().repeat(open.getOpeningFenceLength()));
    }
    return linked.toString();
  }

  /** A marker of one source is a link as a whole; in a list each number is one. */
  private static String marker(
      String written, List<Integer> numbers, Map<Integer, Citation> sources) {
    if (numbers.size() == 1) {
      Citation source = sources.get(numbers.getFirst());
      return source == null ? written : "[" + written + "](" + target(source.url()) + ")";
    }
    return NUMBER
        .matcher(written)
        .replaceAll(number -> {
          int index = Integer.parseInt(number.group());
          Citation source = numbers.contains(index) ? sources.get(index) : null;
          return Matcher.quoteReplacement(
              source == null ? number.group() : link(number.group(), source.url()));
        });
  }

  /** Which characters of a text are code, maths or links, and which need a backslash. */
  private static final class Spans extends AbstractVisitor {
    final BitSet code = new BitSet();
    final BitSet maths = new BitSet();
    final BitSet links = new BitSet();
    final BitSet escaped = new BitSet();
    private final String text;

    private final boolean sparesCode;

    Spans(String text, boolean sparesCode) {
      this.sparesCode = sparesCode;
      this.text = text;
    }

    void escape(int at) {
      int slashes = 0;
      while (at > slashes && text.charAt(at - slashes - 1) == '\\') {
        slashes++;
      }
      escaped.set(at, !(sparesCode && code.get(at)) && slashes % 2 == 0);
    }

    @Override
    public void visit(Code node) {
      cover(node, text.startsWith("`", start(node)) ? code : maths);
    }

    @Override
    public void visit(FencedCodeBlock node) {
      cover(node, node.getFenceCharacter() == null ? maths : code);
    }

    @Override
    public void visit(IndentedCodeBlock node) {
      cover(node, code);
    }

    @Override
    public void visit(LinkReferenceDefinition node) {
      if (Markdown.isMarkerLabel(node.getLabel())) {
        // Or a viewer would lead every such marker to this address.
        escape(text.indexOf(':', start(node)));
      }
      link(node, node.getDestination());
    }

    @Override
    public void visit(Image node) {
      link(node, node.getDestination());
    }

    @Override
    public void visit(Link node) {
      link(node, node.getDestination());
    }

    private void link(Node node, String url) {
      if (Address.isWeb(url)) {
        cover(node, links);
      }
      visitChildren(node);
    }

    private static int start(Node node) {
      return node.getSourceSpans().isEmpty()
          ? -1
          : node.getSourceSpans().getFirst().getInputIndex();
    }

    private static void cover(Node node, BitSet set) {
      for (SourceSpan span : node.getSourceSpans()) {
        set.set(span.getInputIndex(), span.getInputIndex() + span.getLength());
      }
    }
  }
}
