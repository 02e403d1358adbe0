package lib.core;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows Markdown line by line, and knows which lines belong to a fenced or indented block. */
final class CodeBlocks {
  private static final Pattern OPENING =
      Pattern.compile("([ \\t>]*+)((?:[-*+]|\\d{1,9}[.)]) ++)?+(`{3,}+|~{3,}+)?+");

  private @Nullable String fence;
  private int fenceIndent;
  private int listIndent;
  private boolean mayIndent = true;

  /** Whether the unfinished line at {@code start} is prose however it goes on. */
  @SuppressWarnings("JdkObsolete") // hitEnd is made for just this: input that is still arriving.
  boolean isSurelyProse(CharSequence text, int start) {
    if (fence != null) {
      return false;
    }
    Matcher opening = OPENING.matcher(text).region(start, text.length());
    return opening.lookingAt()
        && !opening.hitEnd()
        && opening.group(3) == null
        && !isIndented(indent(opening));
  }

  /** Takes the next line, or enough of it for {@link #isSurelyProse}. */
  boolean isCode(String line) {
    Matcher opening = OPENING.matcher(line);
    if (line.isBlank() || !opening.lookingAt()) {
      mayIndent = true;
      return fence != null;
    }
    int indent = indent(opening);
    String bullet = opening.group(2);
    String mark = opening.group(3);
    String rest = line.substring(opening.end());
    if (fence != null) {
      if (mark != null
          && bullet == null
          && mark.startsWith(fence)
          && rest.isBlank()
          && indent < fenceIndent + 4) {
        fence = null;
        mayIndent = true;
      }
      return true;
    }
    if (isIndented(indent)) {
      return true;
    }
    if (bullet != null) {
      listIndent = indent + bullet.length();
    } else if (mayIndent) {
      listIndent = Math.min(listIndent, indent);
    }
    mayIndent = line.startsWith("#");
    if (mark != null && (mark.charAt(0) == '~' || rest.indexOf('`') < 0)) {
      fence = mark;
      fenceIndent = Math.max(indent, listIndent);
    }
    return fence != null;
  }

  private boolean isIndented(int indent) {
    return mayIndent && indent >= listIndent + 4;
  }

  private static int indent(Matcher opening) {
    String margin = opening.group(1);
    return margin.substring(margin.lastIndexOf('>') + 1).replace("\t", "    ").length();
  }
}
