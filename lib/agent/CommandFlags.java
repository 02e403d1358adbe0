package lib.agent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lib.agent.ShellWords.Word;

/** A command's flags and operands. A flag that the command does not have is refused. */
final class CommandFlags {
  private final Map<Character, String> flags = new HashMap<>();
  private final List<Word> operands = new ArrayList<>();

  /** {@code switches} are the letters that stand alone, and {@code valued} those with a value. */
  CommandFlags(List<Word> words, String switches, String valued) {
    boolean ended = false;
    for (int i = 1; i < words.size(); i++) {
      String word = words.get(i).text();
      if (ended || !word.startsWith("-") || word.equals("-")) {
        operands.add(words.get(i));
      } else if (word.equals("--")) {
        ended = true;
      } else if (valued.equals("n") && word.matches("-\\d+")) {
        flags.put('n', word.substring(1));
      } else if (valued.indexOf(word.charAt(1)) >= 0) {
        boolean apart = word.length() == 2 && i + 1 < words.size();
        flags.put(word.charAt(1), apart ? words.get(++i).text() : word.substring(2));
      } else if (word.chars().skip(1).allMatch(letter -> switches.indexOf(letter) >= 0)) {
        word.chars().skip(1).forEach(letter -> flags.put((char) letter, ""));
      } else {
        throw new Refused(
            words.getFirst().text()
                + " does not take "
                + word
                + ((switches + valued).isEmpty() ? "" : "; it takes -" + switches + valued));
      }
    }
  }

  boolean has(char flag) {
    return flags.containsKey(flag);
  }

  String value(char flag, String otherwise) {
    return flags.getOrDefault(flag, otherwise);
  }

  List<Word> operands() {
    return operands;
  }

  static int number(String typed) {
    if (!typed.matches("\\+?\\d{1,9}")) {
      throw new Refused("\"" + typed + "\" is not a count");
    }
    return Integer.parseInt(typed);
  }
}
