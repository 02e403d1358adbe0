package lib.agent;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out, as a pattern is read, some plain texts of which every match holds one. Looking for
 * those is many times faster than the matcher, and rules out most files.
 */
final class Needles {
  private final @Nullable Needles outer;
  private final List<List<String>> branches = new ArrayList<>();

  /** What the current branch needs so far: at least one text out of each list. */
  private final List<List<String>> needs = new ArrayList<>();

  private final StringBuilder run = new StringBuilder();

  Needles(@Nullable Needles outer) {
    this.outer = outer;
  }

  /** Only ASCII, whose letter case is simple. */
  void literal(int c) {
    if (c < 128) {
      run.append((char) c);
    } else {
      other();
    }
  }

  void other() {
    endRun();
    needs.add(List.of());
  }

  /** The last character or group may be missing, or be there more than once. */
  void repeated() {
    if (!run.isEmpty()) {
      run.setLength(run.length() - 1);
    } else if (!needs.isEmpty()) {
      needs.removeLast();
    }
    other();
  }

  void or() {
    endRun();
    branches.add(needs.stream().max(Comparator.comparingInt(Needles::shortest)).orElse(List.of()));
    needs.clear();
  }

  Needles open() {
    endRun();
    return new Needles(this);
  }

  Needles close() {
    if (outer == null) {
      throw new Refused("the pattern has a ) that was never opened");
    }
    outer.needs.add(finish());
    return outer;
  }

  /** Empty when some match may hold none. */
  List<String> finish() {
    or();
    return branches.contains(List.of())
        ? List.of()
        : branches.stream().flatMap(List::stream).toList();
  }

  private void endRun() {
    if (!run.isEmpty()) {
      needs.add(List.of(run.toString()));
      run.setLength(0);
    }
  }

  private static int shortest(List<String> texts) {
    return texts.stream().mapToInt(String::length).min().orElse(0);
  }
}
