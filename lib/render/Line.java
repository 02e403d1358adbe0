package lib.render;

import java.util.ArrayList;
import java.util.List;
import lib.core.Text;

/** Styled text, measured in terminal cells, so that it wraps right for CJK and emoji too. */
public final class Line {
  private static final int JOINER = 0x200D;
  private static final int AS_EMOJI = 0xFE0F;
  private static final String NEVER_FIRST = "、。，．：；！？）」』】》ー,.;:!?)]";
  private static final String NEVER_LAST = "（「『【《([";

  /** What a reader sees as one character. */
  private record Glyph(String text, int width, Style style) {
    boolean isSpace() {
      return text.equals(" ");
    }
  }

  private final List<Glyph> glyphs;

  public Line() {
    this(new ArrayList<>());
  }

  private Line(List<Glyph> glyphs) {
    this.glyphs = glyphs;
  }

  public static Line of(String text, Style style) {
    return new Line().add(text, style);
  }

  /** Any number of lines as one piece, which is not measured: the terminal wraps it. */
  static Line verbatim(String text) {
    return new Line(new ArrayList<>(List.of(new Glyph(text.stripTrailing(), 0, Style.PLAIN))));
  }

  /** Appends text, without its control characters. A newline forces a break when wrapped. */
  public Line add(String more, Style style) {
    String text = Text.printable(more).replace("\t", "    ");
    for (int at = 0; at < text.length(); ) {
      int first = text.codePointAt(at);
      int width = cells(first);
      int end = at + Character.charCount(first);
      for (int previous = first; end < text.length() && first != '\n'; ) {
        int next = text.codePointAt(end);
        boolean flag = isFlagHalf(first) && isFlagHalf(next) && end - at == 2;
        boolean joined = previous == JOINER && Character.isExtendedPictographic(next);
        if (!flag
            && !joined
            && cells(next) > 0
            && !(Character.isEmojiModifier(next) && width == 2)) {
          break;
        }
        width = next == AS_EMOJI ? 2 : width;
        end += Character.charCount(next);
        previous = next;
      }
      glyphs.add(new Glyph(text.substring(at, end), width, style));
      at = end;
    }
    return this;
  }

  public Line add(Line other) {
    glyphs.addAll(other.glyphs);
    return this;
  }

  public int width() {
    int width = 0;
    for (Glyph glyph : glyphs) {
      width += glyph.width();
    }
    return width;
  }

  /** False for what {@link #verbatim} made, whose rows could not be counted to erase them. */
  boolean isMeasured() {
    return glyphs.size() != 1 || glyphs.getFirst().width() > 0;
  }

  /** The widest piece that {@link #wrap} would rather not split. */
  int widestWord() {
    int widest = 0;
    int word = 0;
    for (int i = 0; i < glyphs.size(); i++) {
      word = glyphs.get(i).isSpace() ? 0 : (mayBreakBefore(i) ? 0 : word) + glyphs.get(i).width();
      widest = Math.max(widest, word);
    }
    return widest;
  }

  /** Breaks at spaces and between wide characters, and inside a word only when it is too long. */
  public List<Line> wrap(int columns) {
    List<Line> lines = new ArrayList<>();
    int start = 0;
    do {
      int end = start;
      int lastBreak = start;
      for (int width = 0; end < glyphs.size() && !glyphs.get(end).text().equals("\n"); end++) {
        lastBreak = mayBreakBefore(end) ? end : lastBreak;
        width += glyphs.get(end).width();
        if (width > columns && end > start) {
          end = lastBreak > start ? lastBreak : end;
          break;
        }
      }
      lines.add(new Line(new ArrayList<>(glyphs.subList(start, end))));
      start = end;
      while (start < glyphs.size() && glyphs.get(start).isSpace()) {
        start++;
      }
      if (start < glyphs.size() && glyphs.get(start).text().equals("\n")) {
        start++;
      }
    } while (start < glyphs.size());
    return lines;
  }

  /** Cut to fit, with an ellipsis if anything was lost. */
  public Line fit(int columns) {
    if (width() <= columns) {
      return this;
    }
    int end = 0;
    for (int width = glyphs.getFirst().width(); width < columns; width += glyphs.get(end).width()) {
      end++;
    }
    return new Line(new ArrayList<>(glyphs.subList(0, end))).add("…", glyphs.get(end).style());
  }

  /** With escapes if there is colour. */
  public String paint(boolean colour) {
    if (glyphs.size() == 1) {
      return glyphs.getFirst().style().apply(glyphs.getFirst().text(), colour);
    }
    StringBuilder painted = new StringBuilder();
    StringBuilder run = new StringBuilder();
    for (int i = 0; i < glyphs.size(); i++) {
      Style style = glyphs.get(i).style();
      run.append(glyphs.get(i).text());
      if (i + 1 == glyphs.size() || !glyphs.get(i + 1).style().equals(style)) {
        painted.append(style.apply(run.toString(), colour));
        run.setLength(0);
      }
    }
    return painted.toString();
  }

  private boolean mayBreakBefore(int index) {
    Glyph glyph = glyphs.get(index);
    if (index == 0 || glyphs.get(index - 1).isSpace()) {
      return false;
    }
    Glyph before = glyphs.get(index - 1);
    return glyph.isSpace()
        || ((glyph.width() == 2 || before.width() == 2)
            && !glyph.text().equals("[")
            && !NEVER_FIRST.contains(glyph.text())
            && !NEVER_LAST.contains(before.text()));
  }

  private static boolean isFlagHalf(int c) {
    return c >= 0x1F1E6 && c <= 0x1F1FF;
  }

  private static int cells(int c) {
    if (c < 0x300) {
      return 1;
    }
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK
        || type == Character.ENCLOSING_MARK
        || type == Character.FORMAT
        || (c >= 0x1160 && c <= 0x11FF)) {
      return 0;
    }
    boolean eastAsian =
        (c >= 0x1100 && c <= 0x115F)
            || (c >= 0x2E80 && c <= 0xA4CF)
            || (c >= 0xAC00 && c <= 0xD7A3)
            || (c >= 0xF900 && c <= 0xFAFF)
            || (c >= 0xFE30 && c <= 0xFE6F)
            || (c >= 0xFF00 && c <= 0xFF60)
            || (c >= 0xFFE0 && c <= 0xFFE6)
            || (c >= 0x20000 && c <= 0x3FFFD);
    return eastAsian || Character.isEmojiPresentation(c) ? 2 : 1;
  }
}
