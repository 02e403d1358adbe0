package lib.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lib.host.Json;

/** Finds the commands in a reply of a model that has no function calls. */
public final class CommandRequests {
  /** With more prose than this around it, a request that does not end the reply is a quotation. */
  private static final int MAX_PROSE = 400;

  private static final int MAX_CHARS = 4000;
  private static final Pattern OPENING =
      Pattern.compile("<TOOL>|\\{\\s{0,20}\"(?:name|arguments)\"", Pattern.CASE_INSENSITIVE);
  private static final Pattern CLOSING = Pattern.compile("</TOOL>", Pattern.CASE_INSENSITIVE);

  /** The site may put a fence or citation markers after it. */
  private static final Pattern NOTHING_MORE = Pattern.compile("[\\s`\\[\\]\\d]*");

  private CommandRequests() {}

  /** None when the reply is an answer. A request that cannot be read is an empty command. */
  public static List<String> in(String reply) {
    String text = reply.replace("read\\_local", Wording.TOOL_NAME);
    List<String> commands = new ArrayList<>();
    Matcher opening = OPENING.matcher(text);
    int prose = text.length();
    int lastEnd = 0;
    int from = 0;
    while (opening.find(from)) {
      int start = opening.start();
      int limit = Math.min(text.length(), start + MAX_CHARS);
      String command = null;
      int end;
      if (text.charAt(start) == '<') {
        Matcher closing = CLOSING.matcher(text).region(start, limit);
        end = closing.find() ? closing.end() : -1;
        command = end < 0 ? null : text.substring(opening.end(), closing.start()).strip();
      } else {
        end = endOfObject(text, start, limit);
        String object = text.substring(start, end);
        if (object.contains("\"" + Wording.TOOL_NAME + "\"") && object.contains("\"arguments\"")) {
          Json arguments = Json.parseOrAbsent(object.getBytes(UTF_8)).get("arguments");
          command = arguments.isObject() ? command(arguments) : command(arguments.text());
        }
      }
      from = command == null ? opening.end() : end;
      if (command != null && !isQuoted(text, start)) {
        commands.add(command);
        prose -= end - start;
        lastEnd = end;
      }
    }
    boolean endsReply = NOTHING_MORE.matcher(text).region(lastEnd, text.length()).matches();
    return prose <= MAX_PROSE || endsReply ? commands : List.of();
  }

  /** The command in a call's arguments, which are JSON text. */
  static String command(String arguments) {
    return command(Json.parseOrAbsent(arguments.getBytes(UTF_8)));
  }

  private static String command(Json arguments) {
    return arguments.get(Wording.ARGUMENT).text();
  }

  /** What to show of a reply that is still growing: the part before any request. */
  static String before(String reply) {
    Matcher opening = OPENING.matcher(reply);
    return opening.find() && opening.start() <= MAX_PROSE
        ? reply.substring(0, opening.start())
        : reply;
  }

  /** Inline code in the middle of a sentence talks about a request without making it. */
  private static boolean isQuoted(String text, int start) {
    return start >= 3
        && text.startsWith(" `", start - 2)
        && Character.isLetter(text.charAt(start - 3));
  }

  private static int endOfObject(String text, int start, int limit) {
    int depth = 0;
    boolean inString = false;
    for (int i = start; i < limit; i++) {
      char c = text.charAt(i);
      if (inString && c == '\\') {
        i++;
      } else if (c == '"') {
        inString = !inString;
      } else if (!inString && c == '{') {
        depth++;
      } else if (!inString && c == '}' && --depth == 0) {
        return i + 1;
      }
    }
    return limit;
  }
}
