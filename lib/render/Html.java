package lib.render;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Answer;
import lib.core.Citation;
import lib.core.Marker;
import lib.host.Address;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** A report as one web page, which loads nothing and runs nothing. */
final class Html {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final Pattern MARKER = Pattern.compile("[\\[【]\\^?\\d+[\\]】]");
  private static final HtmlRenderer RENDERER =
      HtmlRenderer.builder()
          .extensions(List.of(TablesExtension.create()))
          .escapeHtml(true)
          .sanitizeUrls(true)
          .softbreak("<br>\n")
          .attributeProviderFactory(_ ->
              (node, tag, attributes) -> {
                if (node instanceof Link
                    && node.getFirstChild() instanceof Text words
                    && MARKER.matcher(words.getLiteral()).matches()) {
                  attributes.put("class", "marker");
                } else if (tag.matches("p|h\\d|ul|ol|table")) {
                  attributes.put("dir", "auto");
                }
              })
          .build();

  /** The policy is a second line of defence: all that came from the web is escaped already. */
  private static final String HEAD =
      """
      <!doctype html>
      <html>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="referrer" content="no-referrer">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <style>
      :root { color-scheme: light dark; --ink: #1d2427; --soft: #5a666b; --link: #0b6b78;
        --line: #d9dfe1; --tint: #f3f6f6; --warn: #9a4a00; --paper: #fff }
      @media screen and (prefers-color-scheme: dark) { :root { --ink: #e3e8e9; --soft: #9caaaf;
        --link: #62c6d4; --line: #364145; --tint: #20282b; --warn: #ffb46b; --paper: #161c1e } }
      body { max-width: 46rem; margin: 0 auto; padding: 1.5rem 1.1rem 4rem; color: var(--ink);
        background: var(--paper); font: 1.0625rem/1.6 system-ui, sans-serif; overflow-wrap: break-word }
      h1, h2, h3, h4 { line-height: 1.25; break-after: avoid }
      .question h1 { font-size: 1.7rem; margin-bottom: .4rem }
      .answer h1, h2 { font-size: 1.3rem; margin-top: 1.8rem }
      h3 { font-size: 1.1rem }
      a { color: var(--link) }
      .marker { font-size: .75em; vertical-align: .25em; text-decoration: none; font-weight: 400 }
      .question > p { margin-top: 0; color: var(--soft); font-size: .9rem }
      .question em { font-style: normal }
      .sources + .question, .check { margin-top: 2.5rem; border-top: 1px solid var(--line) }
      .sources, .check li { font-size: .92rem; color: var(--soft) }
      .sources h2, .check blockquote { color: var(--ink) }
      .sources ul, .check ul { list-style: none; padding: 0 }
      .sources li { margin: .35rem 0 }
      .check h4 { font-weight: 600; line-height: 1.45; margin: 1.6rem 0 .4rem }
      .check p, .check ul { margin: .4rem 0 }
      .check strong { color: var(--warn) }
      blockquote { margin: .6rem 0; padding: 0 .9rem; border-inline-start: 3px solid var(--line) }
      code, pre { font: .92em/1.45 ui-monospace, monospace; background: var(--tint); border-radius: 4px }
      code { padding: .1em .25em }
      pre { padding: .8rem; overflow-x: auto }
      pre code { padding: 0; font-size: inherit }
      table { display: block; overflow-x: auto; border-collapse: collapse; font-size: .95rem }
      th, td { padding: .4rem .7rem; border-bottom: 1px solid var(--line); vertical-align: top }
      th:not([align]) { text-align: start }
      thead { background: var(--tint) }
      hr { border: 0; border-top: 1px solid var(--line) }
      @media print { :root { color-scheme: light } body { max-width: none; padding: 0; font-size: 11pt }
        pre { white-space: pre-wrap } table { display: table } td { overflow-wrap: anywhere }
        tr, li { break-inside: avoid } }
      </style>
      """;

  private Html() {}

  static String page(String title, String body) {
    return HEAD
        + "<title>"
        + RENDERER.render(new Text(title))
        + "</title>\n<body>\n"
        + body
        + "</body>\n</html>\n";
  }

  /** Markdown that pplx wrote, around text that {@link SafeMarkdown#literal} has escaped. */
  static String section(String kind, String markdown) {
    return section(kind, Parser.builder().build().parse(markdown));
  }

  static String answer(Answer answer) {
    String text = lib.core.Text.printable(answer.text());
    Node document = Table.keepSurplus(Markdown.parse(text), text);
    document.accept(new Linker(SafeMarkdown.linkable(answer)));
    return section("answer", document);
  }

  private static String section(String kind, Node document) {
    return "<section class=\"" + kind + "\">\n" + RENDERER.render(document) + "</section>\n";
  }

  /** Links the markers, and leaves no image and no link that is not to the web. */
  private static final class Linker extends AbstractVisitor {
    private final Map<Integer, Citation> sources;

    Linker(Map<Integer, Citation> sources) {
      this.sources = sources;
    }

    @Override
    public void visit(Text node) {
      String text = node.getLiteral();
      int kept = 0;
      for (Marker marker : insideLink(node) ? List.<Marker>of() : Marker.in(text)) {
        Matcher number = NUMBER.matcher(text).region(marker.start(), marker.end());
        while (number.find()) {
          int index = Integer.parseInt(number.group());
          Citation source = marker.numbers().contains(index) ? sources.get(index) : null;
          boolean whole = marker.numbers().size() == 1;
          if (source != null && kept <= (whole ? marker.start() : number.start())) {
            node.insertBefore(
                new Text(text.substring(kept, whole ? marker.start() : number.start())));
            Link link = new Link(source.url(), source.title());
            link.appendChild(
                new Text(whole ? text.substring(marker.start(), marker.end()) : number.group()));
            node.insertBefore(link);
            kept = whole ? marker.end() : number.end();
          }
        }
      }
      node.setLiteral(text.substring(kept));
    }

    private static boolean insideLink(Node node) {
      return node instanceof Link || (node.getParent() != null && insideLink(node.getParent()));
    }

    @Override
    public void visit(LinkReferenceDefinition node) {
      if (Markdown.isMarkerLabel(node.getLabel())) {
        Paragraph written = new Paragraph();
        written.appendChild(new Text("[" + node.getLabel() + "]: " + node.getDestination()));
        node.insertBefore(written);
      }
    }

    @Override
    public void visit(HtmlInline node) {
      if (node.getLiteral().matches("(?i)<br ?/?>")) {
        node.insertBefore(new HardLineBreak());
        node.unlink();
      }
    }

    @Override
    public void visit(Image image) {
      Link link = new Link(image.getDestination(), null);
      Markdown.children(image).forEach(link::appendChild);
      // In "It works![1](2024)" the mark ends the sentence.
      image.insertBefore(new Text(Address.isWeb(image.getDestination()) ? "" : "!"));
      image.insertBefore(link);
      image.unlink();
      visit(link);
    }

    @Override
    public void visit(Link link) {
      if (Address.isWeb(link.getDestination())) {
        if (link.getFirstChild() == null) {
          link.appendChild(new Text(link.getDestination()));
        }
        visitChildren(link);
        return;
      }
      // Such as the marker and remark in [1](2024), which are shown as they were written.
      Text written =
          new Text(
              "["
                  + Markdown.inline(link, Style.PLAIN).paint(false)
                  + "]("
                  + link.getDestination()
                  + ")");
      link.insertBefore(written);
      link.unlink();
      visit(written);
    }
  }
}
