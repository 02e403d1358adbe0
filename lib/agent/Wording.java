package lib.agent;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import lib.agent.Folder.VisiblePath;
import lib.core.Tool;

/**
 * What is said to a model that has no function calls. It speaks as the user and says what really
 * happens, since the web app's models refuse imitation system prompts.
 */
final class Wording {
  static final String TOOL_NAME = "read_local";
  static final String ARGUMENT = "command";
  static final String LAST_ROUND =
      "That was the last round of reading. Answer my question now, from what you have.";

  static final Tool TOOL =
      new Tool(
          TOOL_NAME,
          "Reads the user's project folder, for questions about their files or code. Runs one of: "
              + LocalCommand.USAGE
              + ". Paths are relative and may have globs. There is no shell: no pipes, redirection"
              + " or other flags. Credentials in files are blanked. You have at most "
              + Agent.ROUNDS
              + " rounds of calls, so make several calls at once.",
          ARGUMENT);

  /** Keeps the first message short enough for the models to follow it. */
  private static final int LIST_CHARS = 4000;

  private static final String FORM =
      "{\"name\": \"read_local\", \"arguments\": {\"command\": \"cat README.md\"}}";

  static final String REMINDER =
      "To read more of my files, reply with nothing but a JSON object like "
          + FORM
          + " (several, one a line, if you need several). Otherwise answer my question.";

  private Wording() {}

  static String briefing(Folder folder) {
    return "This is about a project on my computer, whose files are not on the web. A program of"
        + " mine reads your reply. If the reply is a command, the program runs it in the project's"
        + " folder and sends you the result as my next message, up to "
        + Agent.ROUNDS
        + " times. The commands are: "
        + LocalCommand.USAGE
        + ". Globs work; pipes do not.\n\nThe project's files:\n"
        + fenced(fileList(folder, folder.top()))
        + "\n\n"
        + REMINDER;
  }

  /** Level by level, so that a list which is cut still shows the shape of the project. */
  static String fileList(Folder folder, VisiblePath top) {
    StringBuilder list = new StringBuilder();
    Deque<VisiblePath> waiting = new ArrayDeque<>(List.of(top));
    while (!waiting.isEmpty()) {
      List<VisiblePath> entries;
      try {
        entries = folder.list(waiting.remove());
      } catch (Refused unreadable) {
        continue;
      }
      for (VisiblePath entry : entries) {
        if (list.length() + entry.path().length() > LIST_CHARS) {
          return list + "[and more]";
        }
        list.append(entry.marked(entry.path())).append('\n');
        if (entry.isFolder() && !entry.isLink()) {
          waiting.add(entry);
        }
      }
    }
    return list.toString();
  }

  /** In a code fence that nothing inside it can close. */
  static String fenced(String text) {
    int longest = 2;
    int run = 0;
    for (int i = 0; i < text.length(); i++) {
      run = text.charAt(i) == '`' ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    String fence = "`".repeat(longest + 1);
    return fence + "\n" + text.stripTrailing() + "\n" + fence;
  }
}
