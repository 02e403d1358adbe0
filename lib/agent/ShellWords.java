package lib.agent;

import java.util.ArrayList;
import java.util.List;

/** Splits a command as a shell would, and refuses all that a shell would do beyond that. */
final class ShellWords {
  private static final int MAX_CHARS = 2000;

  /**
   * One word without its quotes.
   *
   * @param pattern the same for a {@link Glob}, with what was quoted escaped
   */
  record Word(String text, String pattern) {}

  private final List<Word> words = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder pattern = new StringBuilder();
  private boolean begun;

  private ShellWords() {}

  static List<Word> split(String command) {
    if (command.length() > MAX_CHARS) {
      throw new Refused("the command is over " + MAX_CHARS + " characters");
    }
    if (command.strip().chars().anyMatch(c -> c != '\t' && Character.isISOControl(c))) {
      throw new Refused("a command is one line");
    }
    return new ShellWords().read(command.strip());
  }

  private List<Word> read(String command) {
    char quote = 0;
    for (int i = 0; i < command.length(); i++) {
      char c = command.charAt(i);
      if (c == '\\'
          && i + 1 < command.length()
          && (quote == 0 || (quote == '"' && "\"\\$`".indexOf(command.charAt(i + 1)) >= 0))) {
        add(command.charAt(++i), true);
      } else if (quote != 0 ? c == quote : c == '\'' || c == '"') {
        quote = quote == 0 ? c : 0;
        begun = true;
      } else if (quote != 0) {
        add(c, true);
      } else if (c == ' ' || c == '\t') {
        end();
      } else if ("|&;<>()`$".indexOf(c) >= 0) {
        throw new Refused(
            "there is no shell, so " + c + " means nothing; send one plain command, or quote it");
      } else {
        add(c, false);
      }
    }
    if (quote != 0) {
      throw new Refused("a quote is not closed");
    }
    end();
    return words;
  }

  private void add(char c, boolean quoted) {
    text.append(c);
    pattern.append(quoted && "*?[\\".indexOf(c) >= 0 ? "\\" : "").append(c);
    begun = true;
  }

  private void end() {
    if (begun) {
      words.add(new Word(text.toString(), pattern.toString()));
    }
    text.setLength(0);
    pattern.setLength(0);
    begun = false;
  }
}
