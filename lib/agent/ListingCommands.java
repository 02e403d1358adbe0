package lib.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import lib.agent.Folder.VisiblePath;
import lib.agent.ShellWords.Word;

/** The commands that show names: {@code ls}, {@code find} and {@code tree}. */
final class ListingCommands {
  private final Folder folder;
  private final Output out;
  private final Walk walk;

  ListingCommands(Folder folder, Output out, Walk walk) {
    this.folder = folder;
    this.out = out;
    this.walk = walk;
  }

  void list(CommandFlags arguments) {
    walk.each(
        arguments.operands(),
        start -> {
          if (start.isFolder() && !Walk.isJust(start, arguments.operands())) {
            out.line(start.path() + ":");
          }
          for (VisiblePath entry : start.isFolder() ? folder.list(start) : List.of(start)) {
            if (arguments.has('a') || !start.isFolder() || !entry.name().startsWith(".")) {
              String size = entry.isFolder() ? "-" : Long.toString(entry.size());
              out.line(
                  (arguments.has('l')
                          ? " ".repeat(Math.max(0, 9 - size.length())) + size + " "
                          : "")
                      + entry.marked(start.isFolder() ? entry.name() : entry.path()));
            }
          }
        });
  }

  void find(List<Word> words) {
    int at = 1;
    while (at < words.size() && !words.get(at).text().startsWith("-")) {
      at++;
    }
    List<Word> starts = words.subList(1, at);
    List<Predicate<VisiblePath>> tests = new ArrayList<>();
    int depth = Integer.MAX_VALUE;
    for (; at < words.size(); at += 2) {
      String flag = words.get(at).text();
      String value = at + 1 < words.size() ? words.get(at + 1).text() : "";
      if (flag.equals("-name") && !value.isEmpty()) {
        Glob glob = new Glob(value);
        tests.add(entry -> glob.matches(entry.name()));
      } else if (flag.equals("-type") && value.matches("[fd]")) {
        tests.add(entry -> entry.isFolder() == value.equals("d"));
      } else if (flag.equals("-maxdepth")) {
        depth = CommandFlags.number(value);
      } else {
        throw new Refused(
            "find does not take " + flag + " there; it takes -name GLOB, -type f|d, -maxdepth N");
      }
    }
    int maxDepth = depth;
    walk.each(
        starts,
        start ->
            walk.below(
                start,
                maxDepth,
                (entry, _) -> {
                  if (tests.stream().allMatch(test -> test.test(entry))) {
                    out.line(entry.path());
                  }
                }));
  }

  void tree(CommandFlags arguments) {
    int maxDepth = CommandFlags.number(arguments.value('L', "999999"));
    walk.each(
        arguments.operands(),
        start ->
            walk.below(
                start,
                maxDepth,
                (entry, depth) ->
                    out.line(
                        "  ".repeat(depth)
                            + entry.marked(depth == 0 ? entry.path() : entry.name()))));
  }
}
