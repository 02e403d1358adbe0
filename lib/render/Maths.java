package lib.render;

import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.node.Block;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.parser.SourceLine;
import org.commonmark.parser.beta.InlineContentParser;
import org.commonmark.parser.beta.InlineContentParserFactory;
import org.commonmark.parser.beta.InlineParserState;
import org.commonmark.parser.beta.ParsedInline;
import org.commonmark.parser.beta.Scanner;
import org.commonmark.parser.block.AbstractBlockParser;
import org.commonmark.parser.block.BlockContinue;
import org.commonmark.parser.block.BlockParserFactory;
import org.commonmark.parser.block.BlockStart;
import org.commonmark.parser.block.MatchedBlockParser;
import org.commonmark.parser.block.ParserState;

/**
 * Has commonmark read TeX as code. As prose it would lose its backslashes, stars and underscores.
 */
final class Maths implements InlineContentParserFactory, BlockParserFactory {
  private static final int REACH = 1000;
  private static final Pattern WORDS =
      Pattern.compile(
          "^[$),;:/]|^\\[\\d+]|^ *\\| |^\\d[\\d.,]*+\\[|\\*\\*|"
              + "[A-Za-z]{3} [a-z]{2,20} |[\\u3001-\\u9fff\\uac00-\\ud7a3，；]");

  @Override
  public Set<Character> getTriggerCharacters() {
    return Set.of('\\', '$');
  }

  @Override
  public InlineContentParser create() {
    return Maths::inline;
  }

  private static ParsedInline inline(InlineParserState state) {
    Scanner scanner = state.scanner();
    var start = scanner.position();
    String closer =
        scanner.next("\\(")
            ? "\\)"
            : scanner.next("\\[")
                ? "\\]"
                : scanner.next("$$") ? "$$" : scanner.next("$") ? "$" : "";
    for (int read = 0; !closer.isEmpty() && read < REACH && scanner.hasNext(); read++) {
      if (scanner.next(closer)) {
        String tex = scanner.getSource(start, scanner.position()).getContent();
        boolean prices =
            (closer.startsWith("$")
                    && isProse(tex.substring(closer.length(), tex.length() - closer.length())))
                || (closer.equals("$")
                    && (Character.isDigit(scanner.peek())
                        || tex.matches("(?s)\\$\\s.*|.*\\s\\$|\\$\\d.*[A-Z]\\$")));
        return prices
            ? ParsedInline.none()
            : ParsedInline.of(new Code(tex.replace('\n', ' ')), scanner.position());
      }
      scanner.next();
    }
    return ParsedInline.none();
  }

  /** Whether this stands between two prices, tickers or ratings such as $$, and is not TeX. */
  private static boolean isProse(String between) {
    return between.indexOf('\\') < 0 && WORDS.matcher(between).find();
  }

  @Override
  public BlockStart tryStart(ParserState state, MatchedBlockParser matched) {
    String line = state.getLine().getContent().toString().substring(state.getIndex()).strip();
    return line.equals("$$") || line.equals("\\[")
        ? BlockStart.of(new Display()).atIndex(state.getIndex())
        : BlockStart.none();
  }

  /** From a line that only opens maths to the one that closes it, or a blank one. */
  private static final class Display extends AbstractBlockParser {
    private final FencedCodeBlock block = new FencedCodeBlock();
    private final StringBuilder tex = new StringBuilder();
    private boolean closed;

    @Override
    public Block getBlock() {
      return block;
    }

    @Override
    public BlockContinue tryContinue(ParserState state) {
      return closed || state.isBlank()
          ? BlockContinue.none()
          : BlockContinue.atIndex(state.getIndex());
    }

    @Override
    public void addLine(SourceLine line) {
      String text = line.getContent().toString();
      closed = !tex.isEmpty() && (text.contains("$$") || text.contains("\\]"));
      tex.append(text).append('\n');
    }

    @Override
    public void closeBlock() {
      block.setLiteral(tex.toString());
    }
  }
}
