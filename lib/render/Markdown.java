package lib.render;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.InlineParserContext;
import org.commonmark.parser.Parser;
import org.commonmark.parser.beta.LinkInfo;
import org.commonmark.parser.beta.LinkResult;
import org.commonmark.parser.beta.Scanner;
import org.jspecify.annotations.Nullable;

/** Lays Markdown out as lines for a terminal. */
public final class Markdown {
  /** Layout takes some hundred bytes a character, so a longer text is printed as it is. */
  static final int LONGEST = 600_000;

  /** Each level costs a copy of all within it, so what lies deeper is read as plain text. */
  static final int DEEPEST = 24;

  private static final int NARROWEST = 8;
  private static final Pattern MARKER = Pattern.compile("\\[\\d{1,5}]");
  private static final Parser PARSER = parser(IncludeSourceSpans.BLOCKS, true);

  private Markdown() {}

  private static Parser parser(IncludeSourceSpans spans, boolean tables) {
    return Parser.builder()
        .extensions(tables ? List.of(TablesExtension.create()) : List.of())
        // No HTML blocks: a terminal shows tags as text, and the Markdown inside them still
        // counts.
        .enabledBlockTypes(
            Set.of(
                Heading.class,
                ThematicBreak.class,
                FencedCodeBlock.class,
                IndentedCodeBlock.class,
                BlockQuote.class,
                ListBlock.class))
        .customInlineContentParserFactory(new Maths())
        .customBlockParserFactory(new Maths())
        .linkProcessor(Markdown::keepMarker)
        .maxOpenBlockParsers(DEEPEST)
        .maxInlineNesting(DEEPEST)
        .includeSourceSpans(spans)
        .build();
  }

  /** A line such as {@code [3]: URL} must not turn each marker into a link to another page. */
  private static @Nullable LinkResult keepMarker(
      LinkInfo link, Scanner scanner, InlineParserContext context) {
    String words = link.text(scanner);
    String label = link.label() == null || link.label().isEmpty() ? words : link.label();
    return link.destination() == null
            && isMarkerLabel(words)
            && context.getDefinition(LinkReferenceDefinition.class, label) != null
        ? LinkResult.replaceWith(new Text("[" + words + "]"), link.afterTextBracket())
        : LinkResult.none();
  }

  static boolean isMarkerLabel(String label) {
    return label.matches("\\^?\\d{1,5}");
  }

  /** The document, in which every node knows its place in the text. */
  static Node parse(String text) {
    try {
      return parser(IncludeSourceSpans.BLOCKS_AND_INLINES, true).parse(text);
    } catch (IllegalArgumentException tooManyCells) {
      return parser(IncludeSourceSpans.BLOCKS_AND_INLINES, false).parse(text);
    }
  }

  /** Code is left unwrapped, so that it can be copied; all else fits the columns. */
  public static List<Line> render(String text, int columns) {
    try {
      return text.length() > LONGEST
          ? List.of(Line.verbatim(text))
          : blocks(Table.keepSurplus(PARSER.parse(text), text), columns, true);
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError tooMuch) {
      // A table of too many cells, for one. The answer still has to be shown.
      return List.of(Line.verbatim(text));
    }
  }

  /**
   * How much of a growing text no later text can change: up to its last block with a whole line.
   */
  static int settled(String text) {
    if (text.length() > LONGEST) {
      return 0;
    }
    try {
      Node last = PARSER.parse(text.substring(0, text.lastIndexOf('\n') + 1)).getLastChild();
      return last == null || last.getPrevious() == null || last.getSourceSpans().isEmpty()
          ? 0
          : text.lastIndexOf('\n', last.getSourceSpans().getFirst().getInputIndex()) + 1;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError tooMuch) {
      return 0;
    }
  }

  static List<Node> children(Node parent) {
    List<Node> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      children.add(child);
    }
    return children;
  }

  private static List<Line> blocks(Node parent, int columns, boolean spaced) {
    List<Line> lines = new ArrayList<>();
    for (Node block : children(parent)) {
      if (spaced && !lines.isEmpty()) {
        lines.add(new Line());
      }
      lines.addAll(block(block, Math.max(NARROWEST, columns)));
    }
    return lines;
  }

  private static List<Line> block(Node node, int columns) {
    return switch (node) {
      case Heading heading ->
          inline(heading, heading.getLevel() <= 2 ? Style.BOLD.and(Style.ACCENT) : Style.BOLD)
              .wrap(columns);
      case FencedCodeBlock code -> code(code.getLiteral());
      case IndentedCodeBlock code -> code(code.getLiteral());
      case ThematicBreak _ -> List.of(Line.of("─".repeat(columns), Style.DIM));
      case BlockQuote _ ->
          indent(
              blocks(node, columns - 2, true), Line.of("│ ", Style.DIM), Line.of("│ ", Style.DIM));
      case ListBlock list -> list(list, columns);
      case TableBlock table -> new Table(table).render(columns);
      case LinkReferenceDefinition link ->
          Line.of("[" + link.getLabel() + "]: " + link.getDestination(), Style.DIM).wrap(columns);
      default -> inline(node, Style.PLAIN).wrap(columns);
    };
  }

  private static List<Line> code(String text) {
    return text.lines().map(line -> Line.of("  ", Style.PLAIN).add(line, Style.CODE)).toList();
  }

  private static List<Line> list(ListBlock list, int columns) {
    List<Line> lines = new ArrayList<>();
    int number =
        list instanceof OrderedList ordered
            ? Objects.requireNonNullElse(ordered.getMarkerStartNumber(), 1)
            : 0;
    for (Node item : children(list)) {
      if (!list.isTight() && !lines.isEmpty()) {
        lines.add(new Line());
      }
      String bullet = list instanceof OrderedList ? number++ + ". " : "• ";
      List<Line> body = blocks(item, columns - bullet.length(), !list.isTight());
      lines.addAll(
          indent(
              body.isEmpty() ? List.of(new Line()) : body,
              Line.of(bullet, Style.ACCENT),
              Line.of(" ".repeat(bullet.length()), Style.PLAIN)));
    }
    return lines;
  }

  static List<Line> indent(List<Line> lines, Line first, Line rest) {
    List<Line> indented = new ArrayList<>();
    for (Line line : lines) {
      indented.add(new Line().add(indented.isEmpty() ? first : rest).add(line));
    }
    return indented;
  }

  static Line inline(Node parent, Style style) {
    Line line = new Line();
    for (Node node : children(parent)) {
      switch (node) {
        case Text text -> prose(line, text.getLiteral(), style);
        case Code code -> line.add(code.getLiteral(), style.and(Style.CODE));
        case Emphasis _ -> line.add(inline(node, style.and(Style.ITALIC)));
        case StrongEmphasis _ -> line.add(inline(node, style.and(Style.BOLD)));
        case Link link -> link(line, link, link.getDestination(), style);
        case Image image -> link(line, image, image.getDestination(), style);
        case SoftLineBreak _, HardLineBreak _ -> line.add("\n", style);
        case HtmlInline html ->
            line.add(html.getLiteral().matches("(?i)<br ?/?>") ? "\n" : html.getLiteral(), style);
        default -> line.add(inline(node, style));
      }
    }
    return line;
  }

  private static void prose(Line line, String text, Style style) {
    int at = 0;
    for (Matcher marker = MARKER.matcher(text); marker.find(); at = marker.end()) {
      line.add(text.substring(at, marker.start()), style)
          .add(marker.group(), style.and(Style.ACCENT));
    }
    line.add(text.substring(at), style);
  }

  /** Whether what follows a marker in round brackets is no address, as in {@code [1](2024)}. */
  static boolean isRemark(String target) {
    return target.matches("[^/.#:]*");
  }

  /** The address is shown too: not every terminal has links, and a link's words can lie. */
  private static void link(Line line, Node link, String url, Style style) {
    Line words = inline(link, style.and(Style.UNDERLINE).linkedTo(url));
    String marker = "[" + words.paint(false) + "]";
    if (MARKER.matcher(marker).matches() && isRemark(url)) {
      prose(line, marker + "(" + url + ")", style);
      return;
    }
    line.add(words);
    if (!words.paint(false).equals(url)) {
      line.add(" (" + url + ")", Style.DIM.linkedTo(url));
    }
  }
}
