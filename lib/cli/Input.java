package lib.cli;

import java.io.InputStream;
import java.util.List;
import lib.core.Failure;
import lib.core.Question;
import lib.host.Disk;
import lib.host.Host;
import lib.host.Json;

/** Reading what users hand a command. */
public final class Input {
  private Input() {}

  /**
   * All of stdin. An empty one is an error, since the command that was to fill it probably failed.
   */
  public static String stdin(Host host) {
    String text = text(host.in(), "Standard input");
    if (text.isEmpty()) {
      throw Failure.usage(
          "There is no question: standard input is empty.", "Ask one: pplx \"what is MCP?\"");
    }
    return text;
  }

  static String text(InputStream in, String name) {
    String text = Disk.text(Disk.read(in, Question.MAX_BYTES, name), name).replace("\r\n", "\n");
    // The first line keeps its indent, which in code or a table has a meaning.
    return text.isBlank() ? "" : text.stripTrailing().replaceFirst("^\\s*\n", "");
  }

  /** The JSON in a file given as {@code path} or {@code @path}, or on stdin for {@code -}. */
  public static Json json(Host host, String flag, String place) {
    String name = place.startsWith("@") ? place.substring(1) : place;
    try {
      return Json.parse(
          name.equals("-")
              ? Disk.read(host.in(), Question.MAX_BYTES, "Standard input")
              : Disk.read(host.path(name), Question.MAX_BYTES));
    } catch (Json.Malformed e) {
      throw Failure.usage(
          "Cannot use " + flag + " " + name + ": " + e.getMessage() + ".",
          "Mend the JSON, and save it as UTF-8.");
    }
  }

  /** JBang replaces {@code @file} with the words in the file before we see it. */
  public static void refuseExpanded(List<String> arguments, String flag) {
    int at = arguments.indexOf(flag);
    if (at >= 0
        && at + 1 < arguments.size()
        && arguments.get(at + 1).matches("(?s)[^\\w\\[{]{0,3}[\\[{].*")
        && !arguments.get(at + 1).endsWith(".json")) {
      throw Failure.usage(
          flag + " got a file's contents instead of its name; JBang expands @file by itself.",
          "Write it with an equals sign: " + flag + "=@file.json");
    }
  }
}
