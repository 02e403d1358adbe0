package lib.cli.api;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.core.Answer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** An answer apart from the {@code <think>} blocks that some models put in it. */
record Thinking(String answer, @Nullable String thinking) {
  /** Code is matched too, only to step over it: there a tag is what the answer is about. */
  private static final Pattern CODE_OR_TAG =
      Pattern.compile("(?is)```.*?```|`[^`\\n]*+`|<(think(?:ing)?)>");

  /** {@code --strip-thinking}. */
  static final class Flag {
    @Option(
        names = "--strip-thinking",
        fallbackValue = "true",
        description = "Move <think> blocks out of the answer. On unless --strip-thinking=false.")
    boolean strip = true;
  }

  /** A block that is never closed runs to the end. */
  static Thinking of(Answer whole, boolean split) {
    String text = whole.reasoning() + whole.text();
    StringBuilder answer = new StringBuilder();
    List<String> thoughts = new ArrayList<>();
    Matcher open = CODE_OR_TAG.matcher(text);
    int kept = 0;
    for (int at = 0; split && open.find(at); ) {
      at = open.end();
      if (open.group(1) != null) {
        Matcher close = Pattern.compile("(?i)</think(?:ing)?>").matcher(text);
        boolean closed = close.find(at);
        answer.append(text, kept, open.start());
        thoughts.add(text.substring(at, closed ? close.start() : text.length()).strip());
        at = closed ? close.end() : text.length();
        kept = at;
      }
    }
    String thinking = String.join("\n\n", thoughts).strip();
    return thoughts.isEmpty()
        ? new Thinking(text, null)
        : new Thinking(
            (answer + text.substring(kept)).strip(), thinking.isEmpty() ? null : thinking);
  }
}
