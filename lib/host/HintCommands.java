package lib.host;

import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the commands that a hint tells the user to run.
 *
 * <p>A hint is our own sentence. Where it repeats a user's words, they are the arguments of such a
 * command, as in {@code To ask it anyway: pplx -- WORDS}. So only a command's first word is ever
 * replaced, and nothing is looked for among its arguments.
 */
public final class HintCommands {
  /** These tell {@code pplx history lists the ids} from {@code pplx will not overwrite it}. */
  private static final String COMMANDS =
      "api|ask|batch|caffeinate|chat|completion|config|doctor|dump|fetch|help|history|install|jobs"
          + "|login|logout|mcp|models|reason|research|schema|search|setup-caffeinate|remove-caffeinate|sources|status|ui|uninstall"
          + "|update|usage|verify|version";

  private static final String BEFORE =
      "(?<=^|`|[:.;] |[Rr]un \"|\\b(?:[Ss]ee|[Rr]un|[Uu]se|with|from|or|to) )";

  private static final Pattern END_OF_CLAUSE = Pattern.compile("[.,;] ");

  /** Quotation marks, {@code --} and options of the question itself all lead to a user's words. */
  private static final Pattern BEFORE_USERS_WORDS = Pattern.compile("[\"']| -- |^\\S+ -");

  private HintCommands() {}

  /**
   * The hint with each command's first word replaced.
   *
   * @param ownName a first word besides {@code pplx}: the running script's name for itself
   * @param spelling gets a command's first and second words, and gives the new first
   */
  public static String respell(String hint, String ownName, BinaryOperator<String> spelling) {
    Matcher found =
        Pattern.compile(
                BEFORE
                    + "(pplx|"
                    + Pattern.quote(ownName)
                    + ") (?=[-\"]|("
                    + COMMANDS
                    + "|add|setup|remove)(?:$|[ `\".,;)]))")
            .matcher(hint);
    StringBuilder spelled = new StringBuilder();
    int done = 0;
    while (done < hint.length() && found.find(done)) {
      int end = endOfCommand(hint, found.start());
      spelled
          .append(hint, done, found.start())
          .append(spelling.apply(found.group(1), found.group(2) == null ? "" : found.group(2)))
          .append(hint, found.end(1), end);
      done = end;
    }
    return spelled.append(hint, done, hint.length()).toString();
  }

  /** A command ends at its closing mark or with its clause, unless it may hold a user's words. */
  private static int endOfCommand(String hint, int start) {
    char before = start == 0 ? ' ' : hint.charAt(start - 1);
    Matcher clause = END_OF_CLAUSE.matcher(hint);
    int end =
        before != ' ' ? hint.indexOf(before, start) : clause.find(start) ? clause.start() : -1;
    return end < 0 || BEFORE_USERS_WORDS.matcher(hint.substring(start, end)).find()
        ? hint.length()
        : end;
  }
}
