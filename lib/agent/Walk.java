package lib.agent;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import lib.agent.Folder.VisiblePath;
import lib.agent.ShellWords.Word;

/** Finds the entries that a command's operands mean, by name, glob or recursion. */
final class Walk {
  private static final int MAX_DEPTH = 100;

  private final Folder folder;
  private final Output out;

  Walk(Folder folder, Output out) {
    this.folder = folder;
    this.out = out;
  }

  /** The start folder where there is no operand. One that is refused does not stop the rest. */
  void each(List<Word> operands, Consumer<VisiblePath> action) {
    if (operands.isEmpty()) {
      action.accept(folder.top());
    }
    for (Word operand : operands) {
      reporting(() -> expand(operand).forEach(entry -> visit(entry, action)));
    }
  }

  /** Whether the operands name this entry and no other, so that it needs no heading. */
  static boolean isJust(VisiblePath entry, List<Word> operands) {
    return operands.isEmpty()
        || (operands.size() == 1
            && Path.of(operands.getFirst().text())
                .normalize()
                .equals(Path.of(entry.path()).normalize()));
  }

  /** The entry and all below it, each with its depth. Links to folders are not entered. */
  void below(VisiblePath start, int maxDepth, BiConsumer<VisiblePath, Integer> action) {
    below(start, 0, maxDepth, action);
  }

  private void below(
      VisiblePath entry, int depth, int maxDepth, BiConsumer<VisiblePath, Integer> action) {
    visit(
        entry,
        _ -> {
          action.accept(entry, depth);
          if (entry.isFolder() && depth < maxDepth && (depth == 0 || !entry.isLink())) {
            if (depth == MAX_DEPTH) {
              throw new Refused(entry.path() + " is too deep to enter");
            }
            folder.list(entry).forEach(child -> below(child, depth + 1, maxDepth, action));
          }
        });
  }

  private void visit(VisiblePath entry, Consumer<VisiblePath> action) {
    out.checkTime();
    reporting(() -> action.accept(entry));
  }

  private void reporting(Runnable work) {
    try {
      work.run();
    } catch (Refused refused) {
      out.line(LocalCommand.REFUSED + refused.getMessage());
    }
  }

  private Collection<VisiblePath> expand(Word operand) {
    String[] parts = operand.pattern().split("/", -1);
    StringBuilder plain = new StringBuilder();
    int first = 0;
    while (first < parts.length && new Glob(parts[first]).literal() != null) {
      plain.append(new Glob(parts[first++]).literal()).append('/');
    }
    Collection<VisiblePath> found = List.of();
    if (first < parts.length) {
      found = List.of(folder.find(plain.toString()));
      for (int i = first; i < parts.length; i++) {
        found = matching(found, parts[i], i == parts.length - 1);
      }
    }
    // As in a shell, so that a file such as [id].tsx can be named without quotes.
    return found.isEmpty() ? List.of(folder.find(operand.text())) : found;
  }

  private Collection<VisiblePath> matching(
      Collection<VisiblePath> parents, String part, boolean isLast) {
    Glob glob = new Glob(part);
    Map<String, VisiblePath> found = new TreeMap<>();
    for (VisiblePath parent : parents) {
      if (!parent.isFolder()) {
        continue;
      }
      boolean stays = part.isEmpty() || part.equals(".");
      below(
          parent,
          stays ? 0 : glob.isAnyDepth() ? Integer.MAX_VALUE : 1,
          (entry, depth) -> {
            if (depth == 0
                ? stays || (glob.isAnyDepth() && !isLast)
                : glob.matches(entry.name())
                    && (glob.isAnyDepth()
                        || part.startsWith(".")
                        || !entry.name().startsWith("."))) {
              found.put(entry.path(), entry);
            }
          });
    }
    return found.values();
  }
}
