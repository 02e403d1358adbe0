package lib.agent;

import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringTokenizer;
import java.util.function.Function;
import java.util.stream.Stream;
import lib.agent.Folder.VisiblePath;
import lib.agent.ShellWords.Word;
import lib.core.StopSignal;
import lib.core.Text;
import lib.host.Host;

/** Runs one of the model's commands inside this JVM. None can write or start a program. */
public final class LocalCommand {
  /** What a model is told that it can run. */
  static final String USAGE =
      "cat FILE..., ls [-la], head [-n N], tail [-n N or -n +N], grep [-rinlE] PATTERN [PATH...],"
          + " find [PATH] [-name GLOB] [-type f|d] [-maxdepth N], wc [-l], pwd, file, tree [-L N]";

  static final String REFUSED = "refused: ";
  static final int MAX_CHARS = 16_000;
  static final Duration MAX_TIME = Duration.ofSeconds(5);
  private static final int WIDEST_MATCH = 400;

  private final Folder folder;
  private final Output out;
  private final Walk walk;
  private final ListingCommands listing;

  private LocalCommand(Folder folder, Output out) {
    this.folder = folder;
    this.out = out;
    walk = new Walk(folder, out);
    listing = new ListingCommands(folder, out, walk);
  }

  /** What the command prints, or why it was refused. Throws only when {@code stop} is requested. */
  public static String run(
      Host host, String command, int maxChars, Duration maxTime, StopSignal stop) {
    Output out = new Output(maxChars, host.ticker().in(maxTime), stop);
    String ending = "";
    try {
      new LocalCommand(new Folder(host, out::checkTime), out).run(ShellWords.split(command));
    } catch (Refused refused) {
      ending = REFUSED + Text.brief(String.valueOf(refused.getMessage()), 400);
    } catch (InvalidPathException e) {
      ending = REFUSED + "a path cannot be used: " + e.getReason();
    } catch (Output.Full full) {
      ending = String.valueOf(full.getMessage());
    }
    String printed = Text.printable(out + ending).stripTrailing();
    return printed.isEmpty() ? "[no output]" : printed;
  }

  private void run(List<Word> words) {
    String name = words.isEmpty() ? "" : words.getFirst().text();
    switch (name) {
      case "cat" -> print(new CommandFlags(words, "", ""), String::lines);
      case "head" -> head(new CommandFlags(words, "", "n"));
      case "tail" -> tail(new CommandFlags(words, "", "n"));
      case "grep" -> grep(new CommandFlags(words, "rinlE", ""));
      case "ls" -> listing.list(new CommandFlags(words, "la", ""));
      case "find" -> listing.find(words);
      case "tree" -> listing.tree(new CommandFlags(words, "", "L"));
      case "wc" -> count(new CommandFlags(words, "l", ""));
      case "file" -> walk.each(files(new CommandFlags(words, "", "")), this::describe);
      // The real path would give away the user's name, and no command needs it.
      case "pwd" -> out.line(folder.top().path());
      default -> throw new Refused("\"" + Text.brief(name, 40) + "\" is not one of: " + USAGE);
    }
  }

  private static List<Word> files(CommandFlags arguments) {
    if (arguments.operands().isEmpty()) {
      throw new Refused("name a file");
    }
    return arguments.operands();
  }

  private String text(VisiblePath file) {
    String text = folder.read(file);
    if (text == null) {
      throw new Refused(file.path() + " is not UTF-8 text");
    }
    return text;
  }

  private void print(CommandFlags arguments, Function<String, Stream<String>> part) {
    walk.each(
        files(arguments),
        file -> {
          String text = text(file);
          if (!Walk.isJust(file, arguments.operands())) {
            out.line("==> " + file.path() + " <==");
          }
          part.apply(text).forEach(out::line);
        });
  }

  private void head(CommandFlags arguments) {
    int count = CommandFlags.number(arguments.value('n', "10"));
    print(arguments, text -> text.lines().limit(count));
  }

  private void tail(CommandFlags arguments) {
    String typed = arguments.value('n', "10");
    int count = CommandFlags.number(typed);
    print(
        arguments,
        text ->
            text.lines()
                .skip(
                    Math.max(0, typed.startsWith("+") ? count - 1 : text.lines().count() - count)));
  }

  private void grep(CommandFlags arguments) {
    List<Word> operands = arguments.operands();
    if (operands.size() < (arguments.has('r') ? 1 : 2)) {
      throw new Refused("grep needs a pattern, and files or -r");
    }
    GrepPattern pattern =
        new GrepPattern(operands.getFirst().text(), arguments.has('E'), arguments.has('i'), out);
    List<Word> paths = operands.subList(1, operands.size());
    walk.each(
        paths,
        start -> {
          if (start.isFolder() && arguments.has('r')) {
            walk.below(
                start,
                Integer.MAX_VALUE,
                (entry, _) -> {
                  String text = entry.isFolder() || entry.isLink() ? null : folder.read(entry);
                  search(pattern, arguments, entry, text == null ? "" : text, true);
                });
          } else {
            search(pattern, arguments, start, text(start), !Walk.isJust(start, paths));
          }
        });
  }

  private void search(
      GrepPattern pattern, CommandFlags arguments, VisiblePath file, String text, boolean named) {
    pattern.search(
        file.path(),
        text,
        (number, line) -> {
          out.line(
              arguments.has('l')
                  ? file.path()
                  : (named ? file.path() + ":" : "")
                      + (arguments.has('n') ? number + ":" : "")
                      + (line.length() > WIDEST_MATCH ? Text.brief(line, WIDEST_MATCH) : line));
          return !arguments.has('l');
        });
  }

  private void count(CommandFlags arguments) {
    List<long[]> counted = new ArrayList<>();
    Function<long[], String> shown =
        counts -> counts[0] + (arguments.has('l') ? " " : " " + counts[1] + " " + counts[2] + " ");
    walk.each(
        files(arguments),
        file -> {
          String text = text(file);
          long lines = text.chars().filter(c -> c == '\n').count();
          counted.add(new long[] {lines, new StringTokenizer(text).countTokens(), file.size()});
          out.line(shown.apply(counted.getLast()) + file.path());
        });
    if (counted.size() > 1) {
      long[] total = new long[3];
      Arrays.setAll(total, i -> counted.stream().mapToLong(counts -> counts[i]).sum());
      out.line(shown.apply(total) + "total");
    }
  }

  private void describe(VisiblePath entry) {
    String kind = "directory";
    if (!entry.isFolder()) {
      boolean large = entry.size() > Folder.MAX_FILE_BYTES;
      kind = large ? "too large to read" : folder.read(entry) == null ? "binary data" : "text";
      kind += ", " + entry.size() + " bytes";
    }
    out.line(entry.path() + ": " + kind);
  }
}
